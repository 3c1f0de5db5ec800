package fileop

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/proc"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// A script's programs run in the process that holds the grants, so each thing that it does with one is a value too.

const (
	// MaxPrograms bounds the programs that one script has at once. maxNamedPrograms does so under a grant of names.
	MaxPrograms      = 2048
	maxNamedPrograms = 256
	// maxWrite bounds one write to a program, which is held for as long as the program does not read.
	maxWrite = 64 << 10
)

// ProgramOp says what a ProgramRequest asks for.
type ProgramOp uint8

// Those from FinishProgram to CloseProgram take the Handle that StartProgram gave, and are the methods of proc.Process.
// The last four are in signals.go.
const (
	StartProgram ProgramOp = iota
	FinishProgram
	ReadPipe
	WritePipe
	AwaitProgram
	SignalProgram
	SpareProgram
	ClosePipe
	CloseProgram
	Kill
	Listen
	NextSignal
	Identify
)

// ProgramRequest is one operation on a script's programs or signals.
type ProgramRequest struct {
	Op                          ProgramOp
	Handle, Stream, Pid, Signal int
	// Flag extends SignalProgram to the program's children, lets Kill reach any process, and turns Listen and
	// SpareProgram on.
	Flag bool
	Data []byte
	// Command and Redirects are for StartProgram.
	Command   *proc.Command
	Redirects [3]Redirect
}

// Redirect says where one of a program's streams leads in place of a pipe. The zero value is no redirect.
type Redirect struct {
	Kind   RedirectKind
	Number int
	file   *os.File
}

// Open readies a redirect to a file, whose Number is the descriptor's in this process. For a descriptor that a worker's
// host holds, Number becomes the host's, which calls Open again.
func (r *Redirect) Open(d Descriptor) {
	switch d := d.(type) {
	case LocalDescriptor:
		r.file = d.OnDisk()
	case interface{ HostHandle() int }:
		r.Number = d.HostHandle()
	}
}

// RedirectKind says what the Number of a Redirect is.
type RedirectKind uint8

// A Number is one of this process's standard streams, the Handle of a program whose input is meant, or a descriptor.
const (
	ToStandardStream RedirectKind = iota + 1
	ToProgram
	ToFile
)

// ProgramResult has the answer to each operation that gives one.
type ProgramResult struct {
	proc.Result
	Handle, Parent int
	Data           []byte
	// Flag says that Listen has had an effect, or that Kill has stopped the script.
	Flag bool
}

// Programs holds the programs that one script has started. The zero value has none.
type Programs struct {
	mutex   sync.Mutex
	last    int
	running map[int]*proc.Process
	closed  bool
}

// programGranter is a Local, or what embeds one.
type programGranter interface{ programGrant() *Local }

func (l *Local) programGrant() *Local { return l }

// Do performs a request under the grant of files, which allows no program unless it is a Local. An operation that waits
// is ended by CloseProgram.
func (ps *Programs) Do(files any, r ProgramRequest) (result ProgramResult, err error) {
	if r.Op != ReadPipe { // the program may answer on standard output, and a signal may end this process
		blocking.FlushOutput()
	}
	granted := new(Local)
	if granter, ok := files.(programGranter); ok {
		granted = granter.programGrant()
	}
	switch {
	case r.Op == StartProgram && r.Command != nil:
		return ps.start(granted, *r.Command, r.Redirects)
	case r.Op >= Kill:
		return ps.doSignals(granted, r)
	}
	p := ps.find(r.Handle)
	switch {
	case p == nil && (r.Op == CloseProgram || r.Op == ClosePipe || r.Op == SpareProgram):
	case p == nil && r.Op == SignalProgram:
		err = cannotSignal(syscall.ESRCH)
	case p == nil:
		err = fault.New(fault.IO, "the program was ended with the call that started it").Because(fs.ErrClosed)
	case r.Stream < 0 || r.Stream > 2 || len(r.Data) > maxWrite:
		err = fault.New(fault.Argument, "a program has three streams, and takes %d bytes at a time", maxWrite)
	case r.Op == FinishProgram:
		result.Result, err = p.Finish(context.Background())
		ps.forget(r.Handle)
	case r.Op == ReadPipe:
		result.Data, err = p.Read(r.Stream)
		err = pipeError(err)
	case r.Op == WritePipe:
		_, err = p.Input().Write(r.Data)
		err = pipeError(err)
	case r.Op == AwaitProgram:
		result.Result, err = p.Wait()
	case r.Op == SignalProgram:
		err = cannotSignal(p.Signal(r.Signal, r.Flag))
	case r.Op == SpareProgram: // it takes the same grant as a detached program
		p.Spare(r.Flag && granted.Programs.All)
	case r.Op == ClosePipe:
		p.ClosePipe(r.Stream)
	case r.Op == CloseProgram:
		p.Close()
		ps.forget(r.Handle)
	}
	return result, err
}

func pipeError(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.IO, "cannot use the program's pipe: %v", errors.Unwrap(err)).Because(err)
}

func (ps *Programs) start(granted *Local, c proc.Command, redirects [3]Redirect) (result ProgramResult, err error) {
	var files [3]*os.File
	for i, redirect := range redirects {
		if files[i], err = ps.fileFor(redirect); err != nil {
			return result, err
		}
		c.Inherit[i] = c.Inherit[i] || redirect.Kind == ToStandardStream // so that it takes the same grant
	}
	limit := maxNamedPrograms
	if granted.Programs.All {
		limit = MaxPrograms
	}
	ps.mutex.Lock() // for the whole start, so that Close misses no program
	defer ps.mutex.Unlock()
	if ps.closed || len(ps.running) >= limit {
		return result, fault.New(fault.Limit, "a script may run at most %d programs at once; wait for some to end",
			limit).Because(syscall.EMFILE)
	}
	p, err := granted.start(c, files)
	if err != nil {
		return result, err
	}
	if ps.running == nil {
		ps.running = map[int]*proc.Process{}
	}
	ps.last++
	ps.running[ps.last], result.Handle, result.Pid = p, ps.last, p.Pid()
	return result, nil
}

func (ps *Programs) fileFor(r Redirect) (*os.File, error) {
	switch {
	case r.Kind == 0:
		return nil, nil
	case r.Kind == ToStandardStream && r.Number >= 0 && r.Number <= 2:
		return []*os.File{os.Stdin, os.Stdout, os.Stderr}[r.Number], nil
	case r.file != nil:
		return r.file, nil
	case r.Kind == ToProgram:
		if p := ps.find(r.Number); p != nil && p.Input() != nil {
			return p.Input(), nil
		}
	}
	return nil, fault.New(fault.IO, "a stream for the program is closed, or is not one of the system's").Because(syscall.EBADF)
}

func (ps *Programs) find(handle int) *proc.Process {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	return ps.running[handle]
}

func (ps *Programs) all() []*proc.Process {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	return slices.Collect(maps.Values(ps.running))
}

func (ps *Programs) forget(handle int) {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	delete(ps.running, handle)
}

// Close ends every program that is neither detached nor spared, and lets no other start.
func (ps *Programs) Close() error {
	ps.mutex.Lock()
	ps.closed = true
	ps.mutex.Unlock()
	var closing sync.WaitGroup
	for _, p := range ps.all() {
		closing.Go(p.Close)
	}
	closing.Wait()
	return nil
}
