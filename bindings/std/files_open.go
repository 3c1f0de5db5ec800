package std

import (
	"cmp"
	"io"

	b "github.com/sennit/sennit/bindings"
)

// open gives a file that reports progress, and stops reading once the running call's context has ended.
func (g *grants) open(caller *b.Instance, path string) (io.ReadCloser, error) {
	file, err := withDescriptor(caller, func() (io.ReadCloser, error) { return g.Open(path) })
	if err != nil {
		return nil, err
	}
	watched := &watchedFile{file: file, caller: caller}
	if g.watch != nil {
		watched.progress = g.watch(path, sizeOf(file))
	}
	if seeker, ok := file.(io.Seeker); ok {
		return struct {
			io.ReadCloser
			io.Seeker
		}{watched, seeker}, nil
	}
	return watched, nil
}

// sizeOf is -1 for a pipe. It takes a file that has not been read.
func sizeOf(file io.Reader) int64 {
	if seeker, ok := file.(io.Seeker); ok {
		size, err := seeker.Seek(0, io.SeekEnd)
		if _, rewindErr := seeker.Seek(0, io.SeekStart); err == nil && rewindErr == nil {
			return size
		}
	}
	return -1
}

type watchedFile struct {
	file     io.ReadCloser
	caller   *b.Instance
	progress io.WriteCloser
}

func (w *watchedFile) Read(p []byte) (int, error) {
	if err := w.caller.Err(); err != nil {
		return 0, err
	}
	p = p[:min(len(p), 16*stride)]
	if w.progress != nil {
		return io.TeeReader(w.file, w.progress).Read(p)
	}
	return w.file.Read(p)
}

func (w *watchedFile) Close() error {
	if w.progress != nil {
		return cmp.Or(w.progress.Close(), w.file.Close())
	}
	return w.file.Close()
}
