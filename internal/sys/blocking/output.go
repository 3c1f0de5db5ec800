package blocking

import (
	"io"
	"io/fs"
	"os"
	"sync"
)

// Output wraps a pipe or socket that others write to as well, so that stop can cancel a write that nobody reads.
// Unlike those of a Writer, the writes stay whole. It returns any other sink unchanged, but for a Stoppable.
func Output(stop Stop, sink io.Writer) io.Writer {
	switch sink := sink.(type) {
	case Stoppable:
		return sink.Until(stop)
	case *os.File:
		if info, err := sink.Stat(); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
			return output{sink, pipeIdentity(sink, info), stop}
		}
	}
	return sink
}

// Stoppable is a wrapper around a file, which can put an Output beneath itself.
type Stoppable interface {
	Until(Stop) io.Writer
}

type output struct {
	file     *os.File
	identity any
	stop     Stop
}

func (o output) Write(data []byte) (int, error) {
	// Without turns, several writers would see the same room, and all but one would then wait for good.
	leave, err := takeTurn(o.stop, o.identity)
	if err != nil {
		return 0, err
	}
	sure, err := awaitRoom(o.stop, o.file)
	if err != nil {
		leave()
		return 0, err
	}
	if len(data) <= sure {
		defer leave()
		return o.file.Write(data)
	}
	text := string(data) // a canceled write goes on after the caller has its buffer back
	return Call(o.stop, func() (int, error) {
		defer leave()
		return io.WriteString(o.file, text)
	})
}

// pipeTurn holds a token while nobody writes. It is forgotten when its last user has left.
type pipeTurn struct {
	token chan struct{}
	users int
}

var (
	turnsMutex sync.Mutex
	turns      = map[any]*pipeTurn{}
)

func takeTurn(stop Stop, pipe any) (leave func(), err error) {
	turnsMutex.Lock()
	turn := turns[pipe]
	if turn == nil {
		turn = &pipeTurn{token: make(chan struct{}, 1)}
		turn.token <- struct{}{}
		turns[pipe] = turn
	}
	turn.users++
	turnsMutex.Unlock()
	forget := func() {
		turnsMutex.Lock()
		defer turnsMutex.Unlock()
		turn.users--
		if turn.users == 0 {
			delete(turns, pipe)
		}
	}
	if _, err := receive(stop, turn.token); err != nil {
		forget()
		return nil, err
	}
	return func() { turn.token <- struct{}{}; forget() }, nil
}
