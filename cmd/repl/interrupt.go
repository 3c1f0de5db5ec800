package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"time"
)

// patience is how long an interrupted script has to stop by itself. One that waits
// for input, or is deep inside the engine, cannot.
const patience = 500 * time.Millisecond

// interruptibly runs work with a context that Ctrl-C cancels.
func interruptibly(work func(context.Context) error) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	ctx, cancel := context.WithCancel(stdout.open)
	defer cancel()
	finished := make(chan struct{})
	defer close(finished)
	go func() {
		select {
		case <-finished:
			return
		case <-interrupts:
			cancel()
		}
		select {
		case <-finished:
		case <-time.After(patience):
			fmt.Fprintln(os.Stderr, "sennit: the script was interrupted")
			os.Exit(statusInterrupted)
		}
	}()
	return work(ctx)
}
