package std

import (
	"cmp"
	"context"
	"io"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/proc"
	"github.com/sennit/sennit/internal/blocking"
	"github.com/sennit/sennit/internal/bridge"
)

// Files is what the files module opens paths through. Its methods are those of files.Access.
// With a host's own Files, the calls that need more than these, such as stat, append and remove, are refused.
type Files interface {
	Open(path string) (io.ReadCloser, error)
	Create(path string, o files.WriteOptions) (Writer, error)
	Glob(ctx context.Context, pattern string) ([]string, error)
}

// Writer is a file that takes effect on Close, unless it is discarded.
type Writer interface {
	io.WriteCloser
	Discard()
}

// WithFiles puts f in the place of all other grants. A worker reaches its host's files so.
func WithFiles(f Files) Option { return func(g *grants) { g.backend = f } }

// FilesOf returns what a module from Modules was granted, or nil for a module that takes no grants.
func FilesOf(module b.Module) Files {
	if granted, ok := bridge.ModuleRef(module).Module().Grants.(*grants); ok {
		return granted.backend
	}
	return nil
}

type localFiles struct {
	files.Access
	programs proc.Grant
	watch    func(path string, size int64) io.WriteCloser
}

// Until gives the same grants, with waits for pipes and devices that end when stop gives an error.
func (l *localFiles) Until(stop blocking.Stop) Files {
	bound := *l
	bound.Stop = stop
	return &bound
}

// filesFor gives the files, with waits that end with whichever call of the caller's is running.
func (g *grants) filesFor(caller *b.Instance) Files {
	if local, ok := g.backend.(*localFiles); ok {
		return local.Until(caller)
	}
	return g.backend
}

func (l *localFiles) Create(path string, o files.WriteOptions) (Writer, error) {
	writer, err := l.Access.Create(path, o)
	if err != nil {
		return nil, err
	}
	return writer, nil
}

func (l *localFiles) Open(path string) (io.ReadCloser, error) {
	file, err := l.Access.Open(path)
	if err != nil || l.watch == nil {
		return file, err
	}
	if progress := l.watch(path, files.Size(file)); progress != nil {
		return seekingAs(file, reportingFile{io.TeeReader(file, progress), file, progress}), nil
	}
	return file, nil
}

type reportingFile struct {
	io.Reader
	file, progress io.Closer
}

func (r reportingFile) Close() error { return cmp.Or(r.progress.Close(), r.file.Close()) }

// seekingAs lets a wrapper seek if the file under it can.
func seekingAs(file, wrapper io.ReadCloser) io.ReadCloser {
	if seeker, ok := file.(io.Seeker); ok {
		return struct {
			io.ReadCloser
			io.Seeker
		}{wrapper, seeker}
	}
	return wrapper
}

// open gives a file that stops reading once the running call's context has ended.
func (g *grants) open(caller *b.Instance, path string) (io.ReadCloser, error) {
	if err := standardInputAt(caller, path).checkWhole(); err != nil {
		return nil, err
	}
	resolved := workingFolderOf(caller).resolve(path)
	file, err := withDescriptor(caller, func() (io.ReadCloser, error) { return g.filesFor(caller).Open(resolved) })
	if err != nil {
		return nil, respell(err, resolved, path)
	}
	return seekingAs(file, &watchedFile{file, caller}), nil
}

type watchedFile struct {
	io.ReadCloser
	caller *b.Instance
}

func (w *watchedFile) Read(p []byte) (int, error) {
	if err := w.caller.Err(); err != nil {
		return 0, err
	}
	p = p[:min(len(p), 16*stride)]
	return w.ReadCloser.Read(p)
}
