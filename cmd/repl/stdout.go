package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// output is standard output. When its reader has gone, as after `| head`, it stops
// the script, even one that catches the error.
type output struct {
	open      context.Context
	hangUp    context.CancelFunc
	lastWrite atomic.Int64
}

var stdout = newOutput()

func newOutput() *output {
	o := new(output)
	o.open, o.hangUp = context.WithCancel(context.Background())
	return o
}

// surviveClosedPipe makes a closed pipe an error, so that temporary files are still removed.
func surviveClosedPipe() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func (o *output) Write(data []byte) (int, error) { return o.writeTo(os.Stdout, data) }

func (o *output) writeTo(sink io.Writer, data []byte) (int, error) {
	o.lastWrite.Store(time.Now().UnixNano())
	count, err := sink.Write(data)
	if isClosedPipe(err) {
		o.hangUp()
	}
	return count, err
}

// timedOutput is standard output for a script with a timeout, which must end a write that nobody reads. That costs
// each write a system call.
type timedOutput struct {
	*output
	sink io.Writer
}

func (t timedOutput) Write(data []byte) (int, error) { return t.writeTo(t.sink, data) }

func (t timedOutput) Until(stop blocking.Stop) io.Writer {
	return timedOutput{t.output, blocking.Output(stop, os.Stdout)}
}

// heldOutput is standard output for a script that prints to a file or a pipe.
type heldOutput struct{ *blocking.Held }

func (heldOutput) SyscallConn() (syscall.RawConn, error) { return stdout.SyscallConn() }

// releaseOutput writes what is held. A closed pipe is no error here, since report looks for that itself.
func releaseOutput() error {
	if err := blocking.ReleaseOutput(); err != nil && !isClosedPipe(err) {
		return stdio.CannotPrint(err)
	}
	return nil
}

// SyscallConn lets a script see whether its output is a terminal.
func (*output) SyscallConn() (syscall.RawConn, error) { return os.Stdout.SyscallConn() }

func (o *output) shownSince(moment time.Time) bool {
	return o.lastWrite.Load() > moment.UnixNano() && isTerminal(os.Stdout)
}

// readsOnlyStdin reports whether paths stand for standard input alone, and that is the whole of the given file.
func readsOnlyStdin(paths []string, file string) bool {
	if len(paths) > 1 || len(paths) == 1 && paths[0] != "-" {
		return false
	}
	in, _ := os.Stdin.Stat() // nil is the same as no file
	named, _ := os.Stat(file)
	if !os.SameFile(in, named) || !in.Mode().IsRegular() {
		return false
	}
	offset, err := os.Stdin.Seek(0, io.SeekCurrent)
	return err == nil && offset == 0
}

// refuseOwnOutput keeps `convert f >> f` from filling the disk.
func refuseOwnOutput(paths []string) error {
	out, err := os.Stdout.Stat()
	if err != nil || !out.Mode().IsRegular() {
		return nil
	}
	for _, path := range paths {
		if in, err := os.Stat(path); err == nil && os.SameFile(in, out) {
			return usagef("%s is both an input and the output; use --in-place to replace a file", fault.Quote(path))
		}
	}
	return nil
}
