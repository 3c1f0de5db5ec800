// Package proc runs the programs that a host has granted. There is no shell: each word reaches the program as it is.
package proc

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// Grant says which programs may run. The zero value allows none.
type Grant struct {
	// Names are the programs that may run, each as the first word of a command must spell it. They are
	// found on this process's PATH, and see none of its environment but for that and a few like it.
	Names []string
	// All allows any program, with this process's environment and, if asked for, its standard streams.
	All bool
}

// Command is one run of a program.
type Command struct {
	// Words are the program and its arguments.
	Words []string
	// Dir is the working folder, or empty for this process's.
	Dir string
	// Env adds to the environment, or with ClearEnv, is all of it.
	Env      map[string]string
	ClearEnv bool
	Input    []byte
	// LiveInput makes standard input a pipe even without Input, for [Process.Input].
	LiveInput bool
	// Inherit says which of standard input, output and error are this process's own.
	Inherit [3]bool
	// Discard says which of standard output and error, unless it is inherited, goes to the null device.
	Discard [2]bool
	// MaxOutput bounds each of the two outputs, in bytes. Zero means no limit.
	MaxOutput int
	// Name, if set, is what the program is told that it is called, in place of the first word.
	Name *string
	// HideWindow keeps the program from showing a console window on Windows.
	HideWindow bool
	// Detached gives the program a session of its own, and lets it outlive the context and [Process.Close].
	Detached bool
	// Cutoff ends the program early, without an error.
	Cutoff Cutoff
}

// Cutoff says when a program and its children are sent Signal. Run then reads no more, and waits for the program.
// On Windows any signal kills.
type Cutoff struct {
	Signal int
	// After is a time, and Output a count of bytes for standard output and error. Zero means never.
	After  time.Duration
	Output [2]int
}

// Result is how a program ended.
type Result struct {
	Pid int
	// Status is the exit status. For a program that a signal has ended, it is 128 plus Signal, as in a shell.
	Status, Signal int
	Stdout, Stderr []byte
	// CutOff is "timeout", "stdout" or "stderr" if Command.Cutoff was reached.
	CutOff string
}

// Run runs a program to its end. A status other than 0 is no error. When ctx
// ends, the program and its children are killed, and the error is the context's.
func (g Grant) Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	p, err := g.Start(c, [3]*os.File{})
	if err != nil {
		return Result{}, err
	}
	return p.Finish(ctx)
}

// Start starts a program. Each of files that is not nil becomes that standard stream of the program.
func (g Grant) Start(c Command, files [3]*os.File) (_ *Process, err error) {
	if err := g.allow(c); err != nil {
		return nil, err
	}
	if c.Dir != "" {
		if c.Dir, err = realFolder(c.Dir); err != nil {
			return nil, err
		}
	}
	program, err := g.find(c)
	if err != nil {
		return nil, cannotRun(c.Words[0], err)
	}
	if err := checkWords(program, c.Words); err != nil {
		return nil, err
	}
	command := &exec.Cmd{Path: program, Args: c.Words, Dir: c.Dir}
	if c.Name != nil {
		command.Args = append([]string{*c.Name}, c.Words[1:]...)
	}
	command.Env = g.environment(command, c)
	return launch(command, c, files, g.All)
}

func (g Grant) allow(c Command) error {
	switch {
	case len(c.Words) == 0 || c.Words[0] == "":
		return fault.New(fault.Argument, `no program is named; give a list such as ["git", "status"]`)
	case slices.ContainsFunc(c.Words, hasZeroByte):
		return fault.New(fault.Argument,
			"a word of the command has a zero byte, which no program can be given; pass it as `input`")
	case !g.All && !slices.Contains(g.Names, c.Words[0]):
		return fault.New(fault.Denied, "running %s is not granted", fault.Quote(c.Words[0])).
			Advise(fault.Grant, "; the host can grant it with std.RunPrograms")
	case !g.All && c.Inherit != [3]bool{}:
		return fault.New(fault.Denied, "giving a program the standard streams is not granted").
			Advise(fault.Grant, "; the host can grant it with std.AllPrograms")
	case !g.All && c.Name != nil: // one file may be many programs, which it tells apart by that name
		return fault.New(fault.Denied, "giving a program another name is not granted").
			Advise(fault.Grant, "; the host can grant it with std.AllPrograms")
	case !g.All && c.Detached:
		return fault.New(fault.Denied, "letting a program outlive the script is not granted").
			Advise(fault.Grant, "; the host can grant it with std.AllPrograms")
	case c.Inherit[0] && c.Input != nil:
		return fault.New(fault.Argument, "the program cannot both inherit standard input and get `input`; give one of them")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if name == "" || strings.Contains(name, "=") || hasZeroByte(name+c.Env[name]) {
			return fault.New(fault.Argument,
				`the variable %s cannot be set; a name has no "=", and neither it nor its value a zero byte`, fault.Quote(name))
		}
		if !g.All && isLoaderVariable(name) {
			return fault.New(fault.Denied, "setting %s would let the script choose what code runs; leave it out of `env`",
				fault.Quote(name))
		}
	}
	return nil
}

func hasZeroByte(text string) bool { return strings.ContainsRune(text, 0) }

// isLoaderVariable reports whether an environment variable tells the system's loader or a shell where to find code.
func isLoaderVariable(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_") || strings.HasPrefix(name, "BASH_") ||
		slices.Contains([]string{"PATH", "PATHEXT", "COMSPEC", "ENV", "GCONV_PATH"}, name)
}

// realFolder resolves links, since exec.Cmd makes $PWD from the path's text.
func realFolder(dir string) (string, error) {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		err = syscall.ENOTDIR
	}
	if err == nil {
		whole, err := absolute("", dir)
		resolved, _ := filepath.EvalSymlinks(whole) // some folders can be entered but not named
		return cmp.Or(resolved, whole), err
	}
	failure := fault.New(fault.IO, "the program cannot run there, as it is no folder; give another `cwd`").Because(err)
	failure.Path = dir
	return "", failure
}

// absolute starts path from dir, or from this process's folder if dir is empty. It cleans nothing, since ".." after a
// link is not the folder before it.
func absolute(dir, path string) (_ string, err error) {
	switch {
	case filepath.IsAbs(path):
		return path, nil
	case pathname.IsRooted(path) || filepath.VolumeName(path) != "": // on Windows, with no drive or only a drive
		return filepath.Abs(path)
	case dir == "":
		dir, err = os.Getwd()
	}
	return dir + string(filepath.Separator) + path, err
}

// find locates the program. A granted relative path starts from this process's folder and not from the command's, where
// the script may be able to write a program of its own.
func (g Grant) find(c Command) (name string, err error) {
	name = c.Words[0]
	search, hasOwnSearch := c.Env["PATH"]
	switch {
	case !g.All:
	case filepath.Base(name) != name:
		if name, err = absolute(c.Dir, name); err != nil {
			return "", err
		}
	case hasOwnSearch:
		for _, dir := range filepath.SplitList(search) {
			if dir, err = absolute(c.Dir, dir); err != nil {
				return "", err
			}
			if found, err := exec.LookPath(dir + string(filepath.Separator) + name); err == nil {
				return found, nil
			}
		}
		return "", exec.ErrNotFound
	}
	found, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return absolute("", found)
}

// inheritedVariables lists the variables of this process's environment that a granted program sees.
var inheritedVariables = []string{"PATH", "LANG", "LC_ALL", "TZ", "TMPDIR", "SystemRoot", "PATHEXT", "TEMP"}

func (g Grant) environment(command *exec.Cmd, c Command) []string {
	env := []string{}
	if g.All && !c.ClearEnv {
		env = command.Environ()
	} else if !c.ClearEnv {
		for _, name := range inheritedVariables {
			if value, set := os.LookupEnv(name); set {
				env = append(env, name+"="+value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		env = append(env, name+"="+c.Env[name]) // the last value for a name wins
	}
	return env
}

func cannotRun(name string, err error) error {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		fix := "install it, or give its path"
		if strings.Contains(name, " ") {
			fix = "there is no shell, so give each argument as a word of its own"
		}
		return fault.New(fault.IO, "cannot run %s, as there is no such program; %s", fault.Quote(name),
			fix).Because(errNoProgram)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fault.New(fault.IO, "cannot run %s: %v", fault.Quote(name), err).Because(err)
}
