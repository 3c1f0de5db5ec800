package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sennit/sennit/internal/sys/cleanup"
)

// stopTimeout is how long an interrupted script has to stop by itself. One that waits
// for input, or is deep inside the engine, cannot.
const stopTimeout = 500 * time.Millisecond

var stopSignals = map[os.Signal]int32{
	os.Interrupt: statusInterrupted, syscall.SIGTERM: statusTerminated, syscall.SIGHUP: statusHungUp,
}

// signalStatus is the exit status for the signal that has stopped the script, if one has.
var signalStatus atomic.Int32

func stopStatus() int { return int(cmp.Or(signalStatus.Load(), statusInterrupted)) }

// interruptibly runs work with a context that Ctrl-C, or a request to end, cancels.
func interruptibly(work func(context.Context) error) error {
	signals := make(chan os.Signal, 1)
	for stop := range stopSignals {
		if stop == os.Interrupt || !signal.Ignored(stop) { // nohup must keep its effect
			signal.Notify(signals, stop)
		}
	}
	defer signal.Stop(signals)
	ctx, cancel := context.WithCancel(stdout.open)
	defer cancel()
	finished := make(chan struct{})
	defer close(finished)
	go func() {
		select {
		case <-finished:
			return
		case received := <-signals:
			signalStatus.Store(stopSignals[received])
			cancel()
		}
		select {
		case <-finished:
		case <-time.After(stopTimeout):
			abandon("the script was interrupted", stopStatus())
		}
	}()
	return work(ctx)
}

// abandon ends the process when its script cannot be stopped.
func abandon(reason string, status int) {
	fmt.Fprintln(os.Stderr, "sennit:", reason)
	reportDropped(cleanup.RemoveFiles())
	if finish := finishProfile.Load(); finish != nil {
		(*finish)()
	}
	os.Exit(status)
}
