package std

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/proc"
	"github.com/sennit/sennit/internal/pathname"
)

// RunPrograms lets scripts run just these programs, with any arguments. They are found on the host's
// PATH, start in the folder of WriteTo if there is one, and see almost none of the host's environment.
// A program is not confined to the granted files, so grant none that can run others, such as a shell.
func RunPrograms(names ...string) Option {
	return func(g *grants) { g.local.programs.Names = slices.Concat(g.local.programs.Names, names) }
}

// AllPrograms lets scripts run any program, with the host's environment. It is for trusted scripts.
func AllPrograms() Option { return func(g *grants) { g.local.programs.All = true } }

// errTimedOut is not the context's error, by which a host tells that the script itself has passed its deadline.
const errTimedOut = syscall.ETIMEDOUT

// programRunner is a Files that can also run programs. The folder of a command is a path as the files module takes them.
type programRunner interface {
	Run(ctx context.Context, c proc.Command) (proc.Result, error)
}

// Run runs a granted program.
func (l *localFiles) Run(ctx context.Context, c proc.Command) (_ proc.Result, err error) {
	if l.programs.All || len(c.Words) > 0 && slices.Contains(l.programs.Names, c.Words[0]) {
		c.Dir, err = l.systemFolder(c.Dir)
	}
	if err != nil {
		return proc.Result{}, err
	}
	return l.programs.Run(ctx, c)
}

// systemFolder gives the system's own path for a folder that the script has named.
func (l *localFiles) systemFolder(dir string) (string, error) {
	inside := filepath.ToSlash(dir)
	if rest, ok := strings.CutPrefix(inside+"/", pathname.Sandbox+"/"); ok && !l.All {
		inside = "./" + rest
	}
	switch {
	case l.Write == nil && filepath.Clean(inside) == "." || l.All && dir == ".":
		return "", nil
	case l.All:
		return dir, nil
	case l.Write != nil:
		// The root refuses a link that leads out of it.
		if info, err := l.Write.Stat(inside); err == nil && info.IsDir() {
			return l.Write.Name() + string(filepath.Separator) + inside, nil
		}
	}
	refusal := fault.New(fault.Denied, "a program can run only in a folder that the script may write in; give another `cwd`")
	refusal.Path = dir
	return "", refusal
}
