package std

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/blocking"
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

// WithFiles makes the files module use f, in place of all other grants.
func WithFiles(f Files) Option { return func(g *grants) { g.backend = f } }

// Backend returns the files that the modules were granted. A worker's host finds it through the module's declaration,
// to serve the worker's calls.
func (g *grants) Backend() Files { return g.backend }

// localFiles makes a fileop.Local a Files, by adding the methods whose results are types of this package.
type localFiles struct{ fileop.Local }

// Until returns the same grants, with waits for pipes and devices that end when stop gives an error.
func (l *localFiles) Until(stop blocking.Stop) Files {
	bound := *l
	bound.Stop = stop
	return &bound
}

func (l *localFiles) Create(path string, o files.WriteOptions) (Writer, error) {
	writer, err := l.Access.Create(path, o)
	if err != nil {
		return nil, err
	}
	return writer, nil
}

// filesFor returns the granted files, bound so that a wait for a pipe or a device ends when the caller's running call
// does.
func (g *grants) filesFor(caller *b.Instance) Files {
	if local, ok := g.backend.(*localFiles); ok {
		return local.Until(caller)
	}
	return g.backend
}

// open gives a file that stops reading once the running call's context has ended.
func (g *grants) open(caller *b.Instance, path string) (io.ReadCloser, error) {
	return g.openInto(&watchedFile{caller: caller}, path)
}

func (g *grants) openInto(watched *watchedFile, path string) (io.ReadCloser, error) {
	caller := watched.caller
	resolved := workingFolderOf(caller).resolve(path)
	file, err := withDescriptor(g, caller, func() (io.ReadCloser, error) { return g.filesFor(caller).Open(resolved) })
	if err != nil {
		return nil, respell(err, resolved, path)
	}
	file = g.unpinnedFile(caller, file)
	watched.ReadCloser = file
	if path == "-" {
		return g.claimInput(caller, watched)
	}
	return fileop.KeepSeeker(file, watched), nil
}

type watchedFile struct {
	io.ReadCloser
	caller *b.Instance
	// read counts bytes, on whichever goroutine reads ahead.
	read atomic.Int64
}

func (w *watchedFile) Read(p []byte) (int, error) {
	if err := w.caller.Err(); err != nil {
		return 0, err
	}
	p = p[:min(len(p), 16*chunked.Size)]
	n, err := w.ReadCloser.Read(p)
	read := w.read.Add(int64(n))
	bridge.Of(w.caller).Grown.Add(buffersAfter(read, tableBuffers) - buffersAfter(read-int64(n), tableBuffers))
	return n, err
}

// standardInput is the path "-", opened for one reader.
type standardInput struct {
	*stdio.Reader
	file io.Closer
	// holdsRows says that the reader of a table has read ahead. It has parsed those bytes, so it cannot give them back
	// for another reader of standard input.
	holdsRows bool
}

// inputSharer is a Files that can tell whether "-" is the stream that the engine reads.
type inputSharer interface {
	SharesInput(engines io.Reader) bool
}

var separateInputKey bridge.StateKey

// sharedInput returns what the VM's readers of "-" share.
func (g *grants) sharedInput(caller *b.Instance) *stdio.Input {
	instance := bridge.Of(caller)
	input := stdio.InputOf(instance)
	if sharer, ok := g.backend.(inputSharer); input.Source != nil && (!ok || !sharer.SharesInput(input.Source)) {
		input = bridge.StateOf[stdio.Input](instance, &separateInputKey)
	}
	return input
}

func (g *grants) claimInput(caller *b.Instance, file io.ReadCloser) (io.ReadCloser, error) {
	in := &standardInput{Reader: g.sharedInput(caller).NewReader(file), file: file}
	in.Unread = func() ([]byte, bool, bool) { return nil, false, !in.holdsRows }
	if err := in.Claim(); err != nil {
		_ = file.Close() // nothing was read
		return nil, err
	}
	return in, nil
}

// asStandardInput gives nil for any other file.
func asStandardInput(file io.Reader) *standardInput {
	in, _ := file.(*standardInput)
	return in
}

func (in *standardInput) note(holdsRows bool) {
	if in != nil {
		in.holdsRows = holdsRows
	}
}

func (in *standardInput) Close() error {
	in.Release()
	return in.file.Close()
}

// readOpened opens a file, calls read with it, and closes it.
func readOpened[R any](g *grants, caller *b.Instance, path string, read func(io.Reader) (R, error)) (R, error) {
	file, err := g.open(caller, path)
	if err != nil {
		var none R
		return none, err
	}
	result, err := read(file)
	return result, cmp.Or(err, file.Close())
}
