// Package blocking opens, reads and writes pipes, devices and terminals in ways that can be canceled, so that a script
// which waits for one still ends at its deadline.
//
// On Linux an os.File is polled, so canceling leaves nothing behind. Any other open or read runs on a goroutine, which
// is left to end when the system answers. Regular files never make a caller wait, and are used directly.
package blocking

import (
	"io/fs"
	"time"
)

// Stop cancels a wait once Err returns an error. Any goroutine may call Err. A nil Stop never cancels.
//
// It is not a context, because an open file outlasts the call that opened it: each later call has a context of its own,
// and a Stop can answer for whichever is running. That is also why it is polled.
type Stop interface{ Err() error }

// interval is how often a wait polls its Stop.
const interval = 10 * time.Millisecond

func stopped(stop Stop) error {
	if stop == nil {
		return nil
	}
	return stop.Err()
}

// IsStored reports whether mode is that of a file with stored content, which never makes a reader wait.
// Go calls some such files irregular on Windows, among them those of a cloud drive.
func IsStored(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// receive takes a value from channel, unless stop ends the wait first.
func receive[T any](stop Stop, channel <-chan T) (value T, err error) {
	select {
	case value = <-channel:
		return value, nil
	default:
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for err == nil {
		select {
		case value = <-channel:
			return value, nil
		case <-ticker.C:
			err = stopped(stop)
		}
	}
	return value, err
}

// outcome is the result, error or panic of work that ran on another goroutine.
type outcome[T any] struct {
	value    T
	err      error
	panicked any
}

// get raises the work's panic again, on a goroutine that can recover from it.
func (o outcome[T]) get() (T, error) {
	if o.panicked != nil {
		panic(o.panicked)
	}
	return o.value, o.err
}

// start runs work on a goroutine, which ends whether or not the outcome is received.
func start[T any](work func() (T, error)) <-chan outcome[T] {
	done := make(chan outcome[T], 1)
	go func() {
		var result outcome[T]
		defer func() {
			result.panicked = recover()
			done <- result
		}()
		result.value, result.err = work()
	}()
	return done
}

// Call returns the result of work, or the error of stop. In that case work is left to end by itself.
func Call[T any](stop Stop, work func() (T, error)) (T, error) {
	result, err := receive(stop, start(work))
	if err != nil {
		return result.value, err
	}
	return result.get()
}
