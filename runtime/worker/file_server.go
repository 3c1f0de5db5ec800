package worker

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/wirebind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
)

// These bound what one worker can make the host hold.
const (
	mostOpenFiles = 256
	mostRequests  = 64
)

// fileServer opens files for a worker, under the host's own grants.
type fileServer struct {
	granted std.Files
	imports fs.FS
	stdin   io.Reader
	host    *wirebind.Host

	mutex sync.Mutex
	last  uint64
	open  map[uint64]*servedFile
	ended bool
}

// servedFile takes one write at a time. A read may block, so it must not keep the file from closing.
type servedFile struct {
	reader  io.ReadCloser
	writer  std.Writer
	writing sync.Mutex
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

// serve returns when the link breaks, having dropped whatever the worker left unfinished.
func (s *fileServer) serve(l *link) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer s.dropAll()
	defer cancel()
	running := make(chan struct{}, mostRequests)
	for {
		request := new(sideMessage)
		if err := l.receive(request); err != nil {
			return err
		}
		select {
		case running <- struct{}{}:
		default:
			return fmt.Errorf("%w: too many requests at once", wirebind.ErrGarbled)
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

func (s *fileServer) dropAll() {
	s.mutex.Lock()
	open := s.open
	s.open, s.ended = nil, true
	s.mutex.Unlock()
	for _, file := range open {
		_ = file.close(false) // nobody is left to tell
	}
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

func (s *fileServer) keep(file *servedFile) (handle uint64, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ended || len(s.open) >= mostOpenFiles {
		_ = file.close(false) // nothing was read or written
		return 0, fault.New(fault.Limit, "a worker may have at most %d files open; close some", mostOpenFiles).Because(syscall.EMFILE)
	}
	if s.last++; s.open == nil {
		s.open = map[uint64]*servedFile{}
	}
	s.open[s.last] = file
	return s.last, nil
}

func (s *fileServer) find(request *sideMessage) *servedFile {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	file := s.open[request.Handle]
	if request.Verb == closeFile || request.Verb == discardFile {
		delete(s.open, request.Handle)
	}
	return file
}

func (s *fileServer) handle(ctx context.Context, request, answer *sideMessage) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fault.New(fault.Panic, "a Go function panicked: %v", recovered)
		}
	}()
	switch verb := request.Verb; {
	case verb == collectCallbacks:
		answer.Dropped = s.host.Collect()
		return nil
	case verb == openImport && s.imports != nil:
		return s.readImport(request.Path, answer)
	case verb == readFile && request.Handle == stdinHandle && s.stdin != nil:
		return read(s.stdin, request.Number, answer)
	case s.granted == nil:
	case verb == openFile:
		return s.openReader(request.Path, answer)
	case verb == createFile && request.Writing != nil:
		writer, err := s.granted.Create(request.Path, *request.Writing)
		if err == nil {
			answer.Handle, err = s.keep(&servedFile{writer: writer})
		}
		return err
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

func read(from io.Reader, count int64, answer *sideMessage) error {
	answer.Data = make([]byte, min(max(count, 0), chunkSize))
	got, err := from.Read(answer.Data)
	if answer.Data, answer.Flag = answer.Data[:got], err == io.EOF; answer.Flag {
		return nil
	}
	return err
}

func (s *fileServer) openReader(path string, answer *sideMessage) error {
	reader, err := s.granted.Open(path)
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
	if answer.Flag = err == nil && !info.Mode().IsRegular(); err != nil || answer.Flag {
		return err
	}
	answer.Data, err = files.Access{Read: s.imports}.ReadBytes("./"+name, maxMessage/2)
	return err
}
