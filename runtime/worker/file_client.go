package worker

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/wire"
)

// chunkSize is the most that one message reads or writes.
const chunkSize = 256 << 10

// fileClient gives a worker access to the files that the host has granted. Any goroutine may read through it.
type fileClient struct {
	link        *link
	errors      *wire.Errors
	beforeWrite func()
	// pipeWaits has a token for each request that waits for a pipe or a device.
	pipeWaits chan struct{}
	// sandboxed says that the worker cannot open a file itself.
	sandboxed bool

	mutex   sync.Mutex
	last    uint64
	waiting map[uint64]chan *sideMessage
}

// listen returns when the host has gone.
func (c *fileClient) listen(onInterrupt func(scope uint64)) {
	for {
		received := new(sideMessage)
		if c.link.receive(received) != nil {
			return
		}
		if received.Verb == interrupt {
			onInterrupt(received.ID)
			continue
		}
		c.mutex.Lock()
		c.waiting[received.ID] <- received
		delete(c.waiting, received.ID)
		c.mutex.Unlock()
	}
}

func (c *fileClient) ask(request *sideMessage) (*sideMessage, error) {
	answered := make(chan *sideMessage, 1)
	c.mutex.Lock()
	c.last++
	if c.waiting == nil {
		c.waiting = map[uint64]chan *sideMessage{}
	}
	request.ID, c.waiting[c.last] = c.last, answered
	c.mutex.Unlock()
	if err := c.link.send(request); err != nil {
		return new(sideMessage), err
	}
	answer := <-answered
	return answer, c.errors.Decode(answer.Failure)
}

func (c *fileClient) Open(path string) (io.ReadCloser, error) {
	answer, err := c.ask(&sideMessage{Verb: openFile, Path: path})
	if err != nil {
		return nil, err
	}
	remote := &remoteReader{c, answer.Handle}
	if file := c.reopen(answer.Path, answer.Identity); file != nil {
		return reopenedFile{file, remote}, nil
	}
	if answer.Flag {
		return remoteSeeker{remote}, nil
	}
	return remote, nil
}

// reopen opens, in the worker, the same file that the host has opened for the script, so that its bytes need
// not cross a pipe.
func (c *fileClient) reopen(path string, identity fileIdentity) *os.File {
	if c.sandboxed || identity == (fileIdentity{}) {
		return nil
	}
	if info, err := os.Stat(path); err != nil || identify(info) != identity {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if info, err := file.Stat(); err != nil || identify(info) != identity {
		_ = file.Close() // nothing was read
		return nil
	}
	return file
}

// reopenedFile is a file that the worker reads directly. It still counts towards the host's limit on open
// files.
type reopenedFile struct {
	*os.File
	counted *remoteReader
}

func (f reopenedFile) Close() error { return cmp.Or(f.File.Close(), f.counted.Close()) }

// SharesInput asks the host whether the path "-" reads its Config.Stdin.
func (c *fileClient) SharesInput(io.Reader) bool {
	answer, _ := c.ask(&sideMessage{Verb: compareInputs}) // a broken link fails the read that follows
	return answer.Flag
}

func (c *fileClient) Glob(_ context.Context, pattern string) ([]string, error) {
	answer, err := c.ask(&sideMessage{Verb: globFiles, Path: pattern})
	return answer.Paths, err
}

func (c *fileClient) Create(path string, o files.WriteOptions) (std.Writer, error) {
	answer, err := c.ask(&sideMessage{Verb: createFile, Path: path, Writing: &o})
	if err != nil {
		return nil, err
	}
	return &remoteWriter{c, answer.Handle, answer.Flag}, nil
}

type remoteReader struct {
	client *fileClient
	handle uint64
}

func (r *remoteReader) Read(into []byte) (int, error) {
	answer, err := r.client.ask(&sideMessage{Verb: readFile, Handle: r.handle, Number: int64(len(into))})
	if answer.Flag {
		err = io.EOF
	}
	return copy(into, answer.Data), err
}

func (r *remoteReader) Close() error {
	_, err := r.client.ask(&sideMessage{Verb: closeFile, Handle: r.handle})
	return err
}

type remoteSeeker struct{ *remoteReader }

func (r remoteSeeker) Seek(offset int64, whence int) (int64, error) {
	answer, err := r.client.ask(&sideMessage{Verb: seekFile, Handle: r.handle, Number: offset, Whence: whence})
	return answer.Number, err
}

type remoteWriter struct {
	client *fileClient
	handle uint64
	direct bool
}

// Direct reports whether output is seen as it is written.
func (w *remoteWriter) Direct() bool { return w.direct }

func (w *remoteWriter) send(verb sideVerb, data []byte) error {
	w.client.beforeWrite()
	_, err := w.client.ask(&sideMessage{Verb: verb, Handle: w.handle, Data: data})
	return err
}

func (w *remoteWriter) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, chunkSize) {
		if err := w.send(writeFile, piece); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (w *remoteWriter) Close() error { return w.send(closeFile, nil) }
func (w *remoteWriter) Discard()     { _ = w.send(discardFile, nil) }

// remoteImports is the host's Config.Imports, as the worker reads it.
type remoteImports struct{ client *fileClient }

func (r remoteImports) Open(name string) (fs.File, error) {
	answer, err := r.client.ask(&sideMessage{Verb: openImport, Path: name})
	if err != nil {
		return nil, err
	}
	return &importedFile{bytes.NewReader(answer.Data), path.Base(name), answer.Flag}, nil
}

// importedFile is its own fs.FileInfo.
type importedFile struct {
	*bytes.Reader
	name  string
	isDir bool
}

func (f *importedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *importedFile) Close() error               { return nil }
func (f *importedFile) Name() string               { return f.name }
func (f *importedFile) IsDir() bool                { return f.isDir }
func (f *importedFile) ModTime() time.Time         { return time.Time{} }
func (f *importedFile) Sys() any                   { return nil }

func (f *importedFile) Mode() fs.FileMode {
	if f.isDir {
		return fs.ModeDir
	}
	return 0
}

// FollowLinks asks the host, so that a linked package finds the packages beside its real folder.
func (r remoteImports) FollowLinks(name string) (target string, inside bool) {
	answer, err := r.client.ask(&sideMessage{Verb: followImport, Path: name})
	return answer.Path, err == nil && answer.Flag && fs.ValidPath(answer.Path)
}
