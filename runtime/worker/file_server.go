package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
	"github.com/sennit/sennit/internal/wire"
)

// These bound what one worker can make the host hold.
const (
	maxOpenFiles = 256
	maxRequests  = 128
)

// fileServer opens files for a worker, under the host's own grants.
type fileServer struct {
	granted std.Files
	imports fs.FS
	stdin   io.Reader
	host    *wire.Host
	// passedCPU takes the one request on the side link that is about no file.
	passedCPU func()

	mutex sync.Mutex
	last  uint64
	open  map[uint64]*servedFile
	ended bool
	// cleanups remove the temporary folders, which must go even if the worker is killed.
	cleanups []func() error
	// copying is read-locked by each request that may have a partial copy to remove.
	copying  sync.RWMutex
	programs fileop.Programs
}

// servedFile takes one write at a time. A read may block, so it must not keep the file from closing.
type servedFile struct {
	reader  io.ReadCloser
	writer  std.Writer
	writing sync.Mutex
	// path names a writer that holds its output back. touched, under the server's mutex, says that the running call has
	// used it.
	path    string
	touched bool
}

func (f *servedFile) close(keep bool) error {
	if f.reader != nil {
		return f.reader.Close()
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	if keep {
		return f.writer.Close()
	}
	f.writer.Discard()
	return nil
}

// serve answers requests until the link breaks. Files that the worker has left open stay open until settle.
func (s *fileServer) serve(l *link) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer func() {
		cancel()
		_ = s.programs.Close() // that cannot fail, and they are killed before the call of a worker that has ended returns
		s.copying.Lock()
		defer s.copying.Unlock()
	}()
	forFiles, forPrograms := make(chan struct{}, maxRequests), make(chan struct{}, maxProgramRequests)
	for {
		request := new(sideMessage)
		if err := l.receive(request); err != nil {
			return err
		}
		running := forFiles
		if request.Verb == controlProgram {
			running = forPrograms
		}
		select {
		case running <- struct{}{}:
		default:
			return fmt.Errorf("%w: too many requests at once", wire.ErrGarbled)
		}
		go func() {
			answer := &sideMessage{ID: request.ID}
			answer.Failure = s.host.Encode(s.handle(ctx, request, answer))
			<-running
			if refusal, ok := l.send(answer).(*fault.Error); ok {
				_ = l.send(&sideMessage{ID: request.ID, Failure: s.host.Encode(refusal)}) // a broken pipe ends serve
			}
		}()
	}
}

// endCall marks the writers that are still open as intact, since the call that used them has succeeded.
func (s *fileServer) endCall() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, file := range s.open {
		file.touched = false
	}
}

// settle closes all that an ended worker has left open, and names the writers that it drops.
// With completeIntact, those that the last call did not touch are completed.
func (s *fileServer) settle(completeIntact bool) (dropped []string, err error) {
	s.mutex.Lock()
	open, cleanups := s.open, s.cleanups
	s.open, s.cleanups, s.ended = nil, nil, true
	s.mutex.Unlock()
	for _, handle := range slices.Sorted(maps.Keys(open)) {
		switch file := open[handle]; {
		case file.writer != nil && completeIntact && !file.touched:
			err = errors.Join(err, file.close(true))
		case file.writer != nil && file.path == "":
			go file.close(false) //nolint:errcheck // a write to a pipe may still be blocked, and nothing is held back
		default:
			_ = file.close(false) // neither dropping nor closing a reader can lose anything
			if file.path != "" {
				dropped = append(dropped, file.path)
			}
		}
	}
	for _, cleanup := range cleanups {
		err = errors.Join(err, cleanup())
	}
	return dropped, err
}

func (s *fileServer) hasWriters() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, file := range s.open {
		if file.writer != nil {
			return true
		}
	}
	return false
}

// checkRoom refuses one more open file. The caller must hold the mutex.
func (s *fileServer) checkRoom() error {
	if s.ended || len(s.open) >= maxOpenFiles {
		return fault.New(fault.Limit, "a worker may have at most %d files open; close some",
			maxOpenFiles).Because(syscall.EMFILE)
	}
	return nil
}

func (s *fileServer) keep(file *servedFile) (handle uint64, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.checkRoom(); err != nil {
		_ = file.close(false) // nothing was read or written
		return 0, err
	}
	s.last++
	if s.open == nil {
		s.open = map[uint64]*servedFile{}
	}
	s.open[s.last] = file
	return s.last, nil
}

func (s *fileServer) find(request *sideMessage) *servedFile {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	file := s.open[request.Handle]
	if file != nil {
		file.touched = true
	}
	if request.Verb == closeFile || request.Verb == discardFile {
		delete(s.open, request.Handle)
	}
	return file
}

func (s *fileServer) handle(ctx context.Context, request, answer *sideMessage) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = bridge.Panicked(recovered)
		}
	}()
	switch verb := request.Verb; {
	case verb == passedCPU:
		s.passedCPU()
		return nil
	case verb == collectCallbacks:
		answer.Dropped = s.host.Collect()
		return nil
	case verb == followImport && s.imports != nil && fs.ValidPath(request.Path):
		answer.Path, answer.Flag = pathname.FollowLinks(s.imports, request.Path)
		return nil
	case verb == openImport && s.imports != nil:
		return s.readImport(request.Path, answer)
	case verb == readFile && request.Handle == stdinHandle && s.stdin != nil:
		return read(s.stdin, request.Number, answer)
	case verb == compareInputs:
		sharer, ok := s.granted.(interface{ SharesInput(io.Reader) bool })
		answer.Flag = ok && sharer.SharesInput(s.stdin)
		return nil
	case verb == homeFolder:
		return s.home(answer)
	case verb == controlProgram && request.Program != nil:
		return s.controlProgram(request, answer)
	case s.granted == nil:
	case verb == openFile:
		return s.openReader(ctx, request.Path, answer)
	case verb == openDescriptor && request.Opening != nil:
		return s.openDescriptor(ctx, request.Path, *request.Opening, answer)
	case verb == readDescriptor || verb == writeDescriptor || verb == performOnDescriptor:
		return s.useDescriptor(ctx, request, answer)
	case verb == createFile && request.Writing != nil:
		return s.create(ctx, request.Path, *request.Writing, answer)
	case verb == performFileOp && request.FileOp != nil:
		return s.perform(ctx, request.FileOp.unpack().Request, answer)
	case verb == globFiles:
		answer.Paths, err = s.granted.Glob(ctx, request.Path)
		return err
	}
	return s.find(request).handle(request, answer)
}

func (f *servedFile) handle(request, answer *sideMessage) (err error) {
	switch verb := request.Verb; {
	case f == nil && (verb == closeFile || verb == discardFile):
		return nil
	case f == nil:
	case verb == closeFile || verb == discardFile:
		return f.close(verb == closeFile)
	case verb == readFile && f.reader != nil:
		return read(f.reader, request.Number, answer)
	case verb == writeFile && f.writer != nil:
		f.writing.Lock()
		defer f.writing.Unlock()
		_, err = f.writer.Write(request.Data)
		return err
	case verb == seekFile:
		if seeker, ok := f.reader.(io.Seeker); ok {
			answer.Number, err = seeker.Seek(request.Number, request.Whence)
			return err
		}
	}
	return fault.New(fault.IO, "the file is already closed").Because(fs.ErrClosed)
}

// until keeps the host from waiting at a pipe on behalf of a worker that has ended.
func until(ctx context.Context, granted std.Files) std.Files {
	if local, ok := granted.(interface{ Until(blocking.Stop) std.Files }); ok {
		return local.Until(ctx)
	}
	return granted
}

func read(from io.Reader, count int64, answer *sideMessage) error {
	answer.Data = make([]byte, min(max(count, 0), chunkSize))
	got, err := from.Read(answer.Data)
	answer.Data, answer.Flag = answer.Data[:got], err == io.EOF
	if answer.Flag {
		return nil
	}
	return err
}

func (s *fileServer) create(ctx context.Context, path string, o files.WriteOptions, answer *sideMessage) error {
	if err := fileop.CheckOptions(s.granted, path, o); err != nil {
		return err
	}
	writer, err := until(ctx, s.granted).Create(path, o)
	if err != nil {
		return err
	}
	file := &servedFile{writer: writer, path: path, touched: true}
	if directWriter, ok := writer.(interface{ Direct() bool }); ok && directWriter.Direct() {
		file.path, answer.Flag = "", true
	}
	answer.Handle, err = s.keep(file)
	return err
}

func (s *fileServer) openReader(ctx context.Context, path string, answer *sideMessage) error {
	reader, err := until(ctx, s.granted).Open(path)
	if err != nil {
		return err
	}
	_, answer.Flag = reader.(io.Seeker)
	if file, ok := reader.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			answer.Path, answer.Identity = file.Name(), identify(info)
		}
	}
	answer.Handle, err = s.keep(&servedFile{reader: reader})
	return err
}

func (s *fileServer) readImport(name string, answer *sideMessage) error {
	if !fs.ValidPath(name) {
		return fs.ErrInvalid
	}
	info, err := fs.Stat(s.imports, name)
	answer.Flag = err == nil && !blocking.IsStored(info.Mode())
	if err != nil || answer.Flag {
		return err
	}
	answer.Data, err = files.Access{Read: s.imports}.ReadBytes("./"+name, maxMessage/2)
	return err
}
