package blocking

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// OpenFile opens a file of dir, which is to be used through a Reader or a Writer. It does not wait for a named pipe to
// get a writer. Reader does that waiting, whereas a plain read of the file would report EOF at once.
func OpenFile(stop Stop, dir Folder, name string, flag int, perm fs.FileMode) (*os.File, error) {
	FlushOutput() // the file may be the one that output goes to
	for {
		file, err := dir.OpenFile(name, flag|unix.O_NONBLOCK, perm)
		// EWOULDBLOCK means that a file server must first give up its lease on the file, and ENXIO that a pipe which is
		// opened for writing has no reader yet.
		mustWait := errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.ENXIO) && isPipe(dir.Stat(name))
		if !mustWait {
			return file, err
		}
		if errors.Is(err, unix.ENXIO) { // a file that takes the pipe's place meanwhile must not be made or emptied
			flag &^= os.O_CREATE | os.O_TRUNC
		}
		if err := stopped(stop); err != nil {
			return nil, err
		}
		time.Sleep(interval)
	}
}

func isPipe(info fs.FileInfo, err error) bool { return err == nil && info.Mode()&fs.ModeNamedPipe != 0 }

// whenReady waits for one of events and calls transfer. It retries if another process took the data or the
// room first.
func whenReady(stop Stop, file *os.File, verb string, events int16, transfer func(fd int) (int, error)) (int, error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return 0, err
	}
	for {
		count, failure := 0, error(unix.EAGAIN)
		closed := raw.Control(func(fd uintptr) {
			ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, int(interval.Milliseconds()))
			if err != nil {
				failure = err
			} else if ready > 0 {
				count, failure = transfer(int(fd))
			}
		})
		switch {
		case closed != nil:
			return 0, &fs.PathError{Op: verb, Path: file.Name(), Err: fs.ErrClosed}
		case failure == nil:
			return count, nil
		case !errors.Is(failure, unix.EAGAIN) && !errors.Is(failure, unix.EINTR):
			return 0, &fs.PathError{Op: verb, Path: file.Name(), Err: failure}
		}
		if err := stopped(stop); err != nil {
			return 0, err
		}
	}
}

func (*Reader) readFile(stop Stop, file *os.File, into []byte) (int, error) {
	count, err := whenReady(stop, file, "read", unix.POLLIN, func(fd int) (int, error) { return unix.Read(fd, into) })
	if count == 0 && err == nil {
		return 0, io.EOF
	}
	return count, err
}

// pipeBuf is how much a pipe that polls as writable is sure to take without waiting.
const pipeBuf = 4096

func writeFile(stop Stop, file *os.File, data []byte) (written int, err error) {
	transfer := func(fd int) (int, error) {
		rest := data[written:]
		// An inherited descriptor must stay in blocking mode, since other processes share that setting.
		if flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0); flags&unix.O_NONBLOCK == 0 {
			rest = rest[:min(len(rest), pipeBuf)]
		}
		return unix.Write(fd, rest)
	}
	for written < len(data) && err == nil {
		var count int
		count, err = whenReady(stop, file, "write", unix.POLLOUT, transfer)
		written += count
		if written < len(data) && err == nil {
			err = stopped(stop)
		}
	}
	return written, err
}

// awaitRoom returns how much the file is sure to take without waiting.
func awaitRoom(stop Stop, file *os.File) (int, error) {
	return whenReady(stop, file, "write", unix.POLLOUT, func(int) (int, error) { return pipeBuf, nil })
}

// pipeIdentity is equal for all the descriptors of one pipe, as after 2>&1.
func pipeIdentity(file *os.File, info fs.FileInfo) any {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return [2]any{stat.Dev, stat.Ino}
	}
	return file
}
