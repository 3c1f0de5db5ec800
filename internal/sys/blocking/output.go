package blocking

import (
	"io"
	"io/fs"
	"os"
	"sync"
)

// Output wraps a pipe or socket that several goroutines write to, so that stop can cancel a write that nobody reads.
// Unlike Writer, it never lets two writes interleave. A Stoppable wraps itself, and any other sink is returned as it
// is.
func Output(stop Stop, sink io.Writer) io.Writer {
	switch sink := sink.(type) {
	case Stoppable:
		return sink.Until(stop)
	case *os.File:
		var wrapped io.Writer = sink
		if info, err := sink.Stat(); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
			wrapped = output{sink, pipeIdentity(sink, info), stop}
		}
		if sink == os.Stderr && held.Load() != nil {
			return afterHeld{wrapped}
		}
		return wrapped
	}
	return sink
}

// Stoppable is a writer that wraps a file. Until returns the same writer with an Output between it and the file.
type Stoppable interface {
	Until(Stop) io.Writer
}

type output struct {
	file     *os.File
	identity any
	stop     Stop
}

func (o output) Write(data []byte) (int, error) {
	// Without the lock, several writers would see the same free space in the pipe, and all but one would block for
	// good.
	unlock, err := lockPipe(o.stop, o.identity)
	if err != nil {
		return 0, err
	}
	sure, err := awaitRoom(o.stop, o.file)
	if err != nil {
		unlock()
		return 0, err
	}
	if len(data) <= sure {
		defer unlock()
		return o.file.Write(data)
	}
	text := string(data) // a canceled write goes on after the caller has its buffer back
	return Call(o.stop, func() (int, error) {
		defer unlock()
		return io.WriteString(o.file, text)
	})
}

// pipeLock serializes the writes to one pipe. It is a channel so that waiting for it can be canceled: token holds a
// value while the lock is free. It leaves the map of locks when its last user has gone.
type pipeLock struct {
	token chan struct{}
	users int
}

var (
	pipeLocksMutex sync.Mutex
	pipeLocks      = map[any]*pipeLock{}
)

func lockPipe(stop Stop, pipe any) (unlock func(), err error) {
	pipeLocksMutex.Lock()
	lock := pipeLocks[pipe]
	if lock == nil {
		lock = &pipeLock{token: make(chan struct{}, 1)}
		lock.token <- struct{}{}
		pipeLocks[pipe] = lock
	}
	lock.users++
	pipeLocksMutex.Unlock()
	forget := func() {
		pipeLocksMutex.Lock()
		defer pipeLocksMutex.Unlock()
		lock.users--
		if lock.users == 0 {
			delete(pipeLocks, pipe)
		}
	}
	if _, err := receive(stop, lock.token); err != nil {
		forget()
		return nil, err
	}
	return func() { lock.token <- struct{}{}; forget() }, nil
}
