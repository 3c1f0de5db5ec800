package fileop

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/proc"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// Local is the files and programs that a host has granted. The zero value grants nothing.
type Local struct {
	files.Access
	Programs proc.Grant
	// Watch is as std.WatchReads describes, or nil.
	Watch func(path string, size int64) io.WriteCloser
}

// Open opens a granted file, and reports its reads to Watch.
func (l *Local) Open(path string) (io.ReadCloser, error) {
	file, err := l.Access.Open(path)
	if err != nil || l.Watch == nil {
		return file, err
	}
	if progress := l.Watch(path, files.Size(file)); progress != nil {
		return KeepSeeker(file, reportingFile{io.TeeReader(file, progress), file, progress}), nil
	}
	return file, nil
}

type reportingFile struct {
	io.Reader
	file, progress io.Closer
}

func (r reportingFile) Close() error { return cmp.Or(r.progress.Close(), r.file.Close()) }

// KeepSeeker returns wrapper, with the Seek method of file if it has one.
func KeepSeeker(file, wrapper io.ReadCloser) io.ReadCloser {
	if seeker, ok := file.(io.Seeker); ok {
		return struct {
			io.ReadCloser
			io.Seeker
		}{wrapper, seeker}
	}
	return wrapper
}

// SharesInput reports whether the path "-" reads the same stream as engines, the input of an engine's own library.
func (l *Local) SharesInput(engines io.Reader) bool { return stdio.SameInput(l.Stdin, engines) }

// Home returns the absolute path from which relative paths start.
func (l *Local) Home() (string, error) {
	if l.All {
		return pathname.WorkingFolder()
	}
	return pathname.Sandbox, nil
}

// start starts a granted program. The folder of the command is a path as the files module takes them.
func (l *Local) start(c proc.Command, files [3]*os.File) (_ *proc.Process, err error) {
	if l.Programs.All || len(c.Words) > 0 && slices.Contains(l.Programs.Names, c.Words[0]) {
		c.Dir, err = l.systemFolder(c.Dir)
	}
	if err != nil {
		return nil, err
	}
	return l.Programs.Start(c, files)
}

// systemFolder gives the system's own path for a folder that the script has named.
func (l *Local) systemFolder(dir string) (string, error) {
	inside := filepath.ToSlash(dir)
	if rest, ok := strings.CutPrefix(inside+"/", pathname.Sandbox+"/"); ok && !l.All {
		inside = "./" + rest
	}
	switch {
	case dir == "." && l.All:
		return "", nil
	case l.All:
		return dir, nil
	case l.Write == nil && filepath.Clean(inside) == "." && !strings.Contains(inside, ".."):
		return "", nil
	case l.Write != nil:
		// The root refuses a link that leads out of it.
		if info, err := l.Write.Stat(inside); err == nil && info.IsDir() {
			return l.Write.Name() + string(filepath.Separator) + inside, nil
		}
	}
	refusal := fault.New(fault.Denied,
		"a program can run only in a folder that the script may write in; give another `cwd`")
	refusal.Path = dir
	return "", refusal
}
