//go:build !linux

package blocking

import (
	"io"
	"io/fs"
	"os"
)

// OpenFile opens a file of dir, which is to be used through a Reader or a Writer.
func OpenFile(stop Stop, dir Folder, name string, flag int, perm fs.FileMode) (*os.File, error) {
	FlushOutput() // the file may be the one that output goes to
	open := func() (*os.File, error) { return dir.OpenFile(name, flag, perm) }
	if stop == nil || !mayBlock(dir.Stat(name)) {
		return open()
	}
	return openInBackground(stop, open)
}

func (r *Reader) readFile(stop Stop, _ *os.File, into []byte) (int, error) {
	return r.readInBackground(stop, into)
}

// writeFile writes a copy of the data, since a canceled write continues after the caller has its buffer back.
func writeFile(stop Stop, file *os.File, data []byte) (written int, err error) {
	const maxCopySize = 64 << 10
	for written < len(data) && err == nil {
		piece := string(data[written:min(written+maxCopySize, len(data))])
		var count int
		count, err = Call(stop, func() (int, error) { return io.WriteString(file, piece) })
		written += count
	}
	return written, err
}

// awaitRoom cannot tell how much a file would take without waiting.
func awaitRoom(Stop, *os.File) (int, error) { return 0, nil }

func pipeIdentity(file *os.File, _ fs.FileInfo) any { return file }
