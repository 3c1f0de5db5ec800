package proc

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

const (
	errNoProgram = syscall.ENOENT
	killSignal   = 9
	// A read asks for at least smallRead, and at most what a pipe holds on Linux.
	smallRead, pipeSize = 4 << 10, 64 << 10
	// signalGrace is how long Close leaves a program to act on a signal that it has just been sent.
	signalGrace = 300 * time.Millisecond
	// killPatience bounds the wait for a program that cannot be killed, such as another user's.
	killPatience = time.Second
)

// Process is a program that has started. Its methods may be called from several goroutines, and it must be closed.
// A stream is 0 for its standard input, 1 for its output, and 2 for its error output.
type Process struct {
	asked   Command
	command *exec.Cmd
	// signalTree sends a signal to the program and its children, as far as they can be found.
	signalTree func(signal int)
	// pipes are made here, and not by exec.Cmd, so that we can close them even if a child of the program has outlived
	// it, still holds them, and cannot be found to be killed.
	pipes       [3]pipe
	lastSignal  atomic.Pointer[time.Time]
	spared      atomic.Bool
	closing     sync.Once
	closed      chan struct{}
	ended       chan struct{}
	waitFailure error
}

// pipe is our end of one of a program's streams. Its file is nil if that stream leads elsewhere.
type pipe struct {
	file    *os.File
	open    atomic.Bool
	reading sync.Mutex
	// nextSize follows the last read, so that the many pipes that carry little hold little.
	nextSize int
}

func launch(command *exec.Cmd, c Command, files [3]*os.File, mayUseTerminal bool) (_ *Process, err error) {
	blocking.FlushOutput()
	p := &Process{asked: c, command: command, closed: make(chan struct{}), ended: make(chan struct{})}
	wantsPipe := [3]bool{c.LiveInput || len(c.Input) > 0, !c.Discard[0], !c.Discard[1]}
	for i, own := range []*os.File{os.Stdin, os.Stdout, os.Stderr} {
		switch {
		case files[i] != nil:
		case c.Inherit[i]:
			files[i] = own
		case wantsPipe[i] && err == nil:
			files[i], err = p.pipes[i].make(i == 0)
			defer files[i].Close() //nolint:errcheck // a pipe has nothing to flush
		}
	}
	// exec.Cmd takes a nil interface for the null device, but would close the stream for a nil file.
	if files[0] != nil {
		command.Stdin = files[0]
	}
	if files[1] != nil {
		command.Stdout = files[1]
	}
	if files[2] != nil {
		command.Stderr = files[2]
	}
	if err == nil {
		p.signalTree, err = start(command, c, mayUseTerminal)
	}
	if err != nil {
		p.closePipes()
		return nil, cannotRun(c.Words[0], err)
	}
	go func() {
		awaitExit(command.Process.Pid)
		p.waitFailure = command.Wait()
		close(p.ended)
	}()
	return p, nil
}

func (p *pipe) make(toProgram bool) (theirs *os.File, err error) {
	p.file, theirs, err = os.Pipe()
	if toProgram {
		p.file, theirs = theirs, p.file
	}
	p.open.Store(err == nil)
	return theirs, err
}

// Pid is the system's number for the program.
func (p *Process) Pid() int { return p.command.Process.Pid }

// Input returns our end of the program's standard input, or nil if that is no pipe. Close it with ClosePipe.
func (p *Process) Input() *os.File { return p.pipes[0].file }

// Read waits for some output. It returns none at the end, and once the pipe is closed.
func (p *Process) Read(stream int) ([]byte, error) {
	from := &p.pipes[stream]
	from.reading.Lock()
	defer from.reading.Unlock()
	if !from.open.Load() {
		return nil, nil
	}
	buffer := make([]byte, max(from.nextSize, smallRead))
	count, err := from.file.Read(buffer)
	from.nextSize = min(16*count, pipeSize)
	if errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		p.ClosePipe(stream)
		err = nil
	}
	if count < len(buffer)/2 {
		return bytes.Clone(buffer[:count]), err
	}
	return buffer[:count:count], err
}

// ClosePipe closes our end of a stream, which ends any wait for it.
func (p *Process) ClosePipe(stream int) {
	if p.pipes[stream].open.Swap(false) {
		_ = p.pipes[stream].file.Close() // a pipe has nothing to flush
	}
}

func (p *Process) closePipes() {
	for stream := range p.pipes {
		p.ClosePipe(stream)
	}
}

// Signal sends a signal to the program, and with tree to its children too. The signal 0 only tests that it is running.
// On Windows any other kills.
func (p *Process) Signal(signal int, tree bool) error {
	if signal != 0 {
		p.lastSignal.Store(new(time.Now()))
	}
	if tree && signal != 0 {
		p.signalTree(signal)
		return nil
	}
	err := signalOne(p.command.Process, signal)
	if errors.Is(err, os.ErrProcessDone) {
		return syscall.ESRCH
	}
	return err
}

func (p *Process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Wait returns when the program has ended, though its children may still hold its pipes. The result has no output.
func (p *Process) Wait() (Result, error) {
	select {
	case <-p.ended:
	case <-p.closed:
	}
	if !p.hasEnded() {
		return Result{}, fault.New(fault.IO, "%s is still running", fault.Quote(p.asked.Words[0])).Because(os.ErrClosed)
	}
	state := p.command.ProcessState
	if state == nil {
		return Result{}, cannotRun(p.asked.Words[0], p.waitFailure)
	}
	result := Result{Pid: p.Pid(), Status: state.ExitCode()}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		const firstSignalStatus = 128
		result.Signal = int(status.Signal())
		result.Status = firstSignalStatus + result.Signal
	}
	return result, nil
}

// Spare says whether Close leaves the program running, as it always does a detached one.
func (p *Process) Spare(spared bool) { p.spared.Store(spared) }

// Close kills the program and its children, unless it is spared, or has ended and its output has been closed.
func (p *Process) Close() {
	p.closing.Do(func() {
		spared := p.asked.Detached || p.spared.Load()
		if !spared && (!p.hasEnded() || p.pipes[1].open.Load() || p.pipes[2].open.Load()) {
			if by := cleanup.StopSignal.Load(); by != 0 { // so that it can remove its lock files and the like
				_ = p.Signal(int(by), true) // that cannot fail for a tree
			}
			if sent := p.lastSignal.Load(); sent != nil {
				p.waitAtMost(signalGrace - time.Since(*sent))
			}
			p.signalTree(killSignal)
			p.waitAtMost(killPatience)
		}
		p.closePipes()
		close(p.closed)
	})
}

func (p *Process) waitAtMost(limit time.Duration) {
	select {
	case <-p.ended:
	case <-time.After(limit):
	}
}
