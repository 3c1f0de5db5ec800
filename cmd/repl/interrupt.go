package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

// stopTimeout is how long an interrupted script has to stop by itself. One that waits
// for input, or is deep inside the engine, cannot.
const stopTimeout = 500 * time.Millisecond

var stopSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}

// stopStatus is the exit status of a script that has been stopped.
func stopStatus() int {
	const firstSignalStatus = 128
	if by := cleanup.StopSignal.Load(); by != 0 {
		return firstSignalStatus + int(by)
	}
	return statusInterrupted
}

// endBySignal ends the process by the signal that has stopped its script, since a script that runs process.execPath
// tells that from an exit status. It returns if there is none, or if Go's runtime would not end by it.
func endBySignal(dropped []string) {
	by := syscall.Signal(cleanup.StopSignal.Load())
	if self, err := os.FindProcess(os.Getpid()); err == nil && slices.Contains(stopSignals, by) {
		reportDropped(dropped)
		if signal.Reset(by); self.Signal(by) == nil {
			time.Sleep(stopTimeout) // another thread may take the signal
		}
	}
}

// signalRelay passes a signal to the script if that listens for it, and otherwise stops the script. It is a
// fileop.SignalSource.
type signalRelay struct {
	received chan os.Signal
	cancel   context.CancelFunc
	finished chan struct{}
	// ignored has the signals that were ignored at the start, since nohup must keep its effect.
	ignored []syscall.Signal
	// forScript has the signals that the script is yet to take.
	forScript chan int

	mutex    sync.Mutex
	listened map[syscall.Signal]bool
	// unhandledSince is when the script was passed a request to stop, until its listeners have returned.
	unhandledSince time.Time
}

// interruptibly runs work with a context that Ctrl-C, or a request to end, cancels.
func interruptibly(work func(context.Context) error) error {
	const backlog = 64
	ctx, cancel := context.WithCancel(stdout.open)
	defer cancel()
	r := &signalRelay{
		received: make(chan os.Signal, backlog), forScript: make(chan int, backlog), cancel: cancel,
		finished: make(chan struct{}), listened: map[syscall.Signal]bool{},
	}
	defer close(r.finished)
	for _, stop := range slices.Concat(stopSignals, droppedByGo) {
		if stop != syscall.SIGINT && signal.Ignored(stop) {
			r.ignored = append(r.ignored, stop)
		} else {
			signal.Notify(r.received, stop)
		}
	}
	defer signal.Stop(r.received)
	fileop.Signals.Store(new(fileop.SignalSource(r)))
	defer fileop.Signals.Store(nil)
	go r.relay()
	return work(ctx)
}

func (r *signalRelay) relay() {
	for {
		select {
		case <-r.finished:
			return
		case received := <-r.received:
			if number := received.(syscall.Signal); !r.pass(number) && endsProcess(number) {
				r.stop(number)
			}
		}
	}
}

// pass gives a signal to the script's listeners. A script that is stuck never calls them, so it is not given a second
// request to stop while it has left the first for stopTimeout. Programs such as npm send one twice in quick succession.
func (r *signalRelay) pass(number syscall.Signal) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case !r.listened[number]:
		return false
	case !slices.Contains(stopSignals, number):
	case r.unhandledSince.IsZero():
		r.unhandledSince = time.Now()
	case time.Since(r.unhandledSince) > stopTimeout:
		return false
	}
	select {
	case r.forScript <- int(number):
	default: // the system also merges the signals that are waiting
	}
	return true
}

func (r *signalRelay) stop(by syscall.Signal) {
	if !cleanup.StopSignal.CompareAndSwap(0, int32(by)) {
		return
	}
	r.cancel()
	go func() {
		select {
		case <-r.finished:
		case <-time.After(stopTimeout):
			abandon("the script was interrupted", stopStatus())
		}
	}()
}

func (r *signalRelay) Listen(number int, on bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	wanted := syscall.Signal(number)
	r.listened[wanted] = on
	if on && !slices.Contains(r.ignored, wanted) {
		signal.Notify(r.received, wanted)
	} else if !on && suspendsProcess(wanted) {
		signal.Reset(wanted)
	}
}

func (r *signalRelay) Next() int {
	r.mutex.Lock()
	if len(r.forScript) == 0 {
		r.unhandledSince = time.Time{}
	}
	r.mutex.Unlock()
	select {
	case number := <-r.forScript:
		return number
	case <-r.finished:
		return 0
	}
}

func (r *signalRelay) StopBy(number int) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	const lastSignal = 64
	by := syscall.Signal(number)
	stops := by > 0 && by <= lastSignal && by != syscall.SIGKILL && endsProcess(by) &&
		!r.listened[by] && !slices.Contains(r.ignored, by)
	if stops {
		r.stop(by)
	}
	return stops
}

// abandon ends the process when its script cannot be stopped.
func abandon(reason string, status int) {
	const patience = 100 * time.Millisecond // the script may be stuck because nobody reads its output
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	_, _ = blocking.Call(ctx, func() (bool, error) { return true, blocking.ReleaseOutput() })
	cancel()
	fmt.Fprintln(os.Stderr, "sennit:", reason)
	reportDropped(cleanup.RemoveFiles())
	if finish := finishProfile.Load(); finish != nil {
		(*finish)()
	}
	os.Exit(status)
}
