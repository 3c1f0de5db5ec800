package worker

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/script"
)

// process is one child, as the host sees it.
type process struct {
	limits  Limits
	command *exec.Cmd
	ended   chan struct{}
	// crashReport is the start of what the Go runtime printed, which tells why it died.
	crashReport prefixBuffer
	// killedFor is why the host killed it, if it did.
	killedFor atomic.Pointer[script.Error]

	main, side *link
	host       *wire.Host
	files      *fileServer
	outputs    [2]io.Writer
	// lateFailure is from output that the worker did not wait for.
	lateFailure error

	// waiting is set while the worker waits for the host. entered is set by each Go function that the worker
	// calls.
	waiting, entered atomic.Bool

	metering
	scopeStack
	// scope is the number of the outermost scope, for the alarm.
	scope    atomic.Uint64
	alarm    *alarm.Alarm
	finished chan struct{}
	memory   *poller
	stop     func()
}

// These are the indexes of the files that the host passes to a child.
const (
	mainIn = iota
	mainOut
	sideIn
	sideOut
	realStderr
)

func (m *machine) startProcess(direct [3]*os.File, granted std.Files) (_ *process, err error) {
	c := m.config
	var ours, theirs [realStderr]*os.File
	defer func() {
		if closeAll(theirs[:]); err != nil {
			closeAll(ours[:])
		}
	}()
	for i := range ours {
		ours[i], theirs[i], err = newPipe(i == mainIn || i == sideIn)
		if err != nil {
			return nil, err
		}
	}
	p := &process{
		limits: m.limits(), ended: make(chan struct{}), finished: make(chan struct{}, 1),
		outputs: [2]io.Writer{blocking.Output(m.Instance(), c.Stdout), blocking.Output(m.Instance(), c.Stderr)},
		main:    newLink(ours[mainOut], ours[mainIn]), side: newLink(ours[sideOut], ours[sideIn]),
	}
	if err := p.launch(c.Trusted, direct, theirs[:]); err != nil {
		return nil, err
	}
	p.alarm = alarm.New(p.interrupt)
	p.memory = newPoller(p.checkMemory)
	p.host = wire.NewHost(m.instance, p.invoke)
	p.files = &fileServer{host: p.host, granted: granted, imports: c.Imports, stdin: c.Stdin, passedCPU: p.passedCPU}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := p.files.serve(p.side); isGarbled(err) {
			p.kill(protocolError(err))
		}
	})
	p.stop = sync.OnceFunc(func() {
		p.kill(nil)
		<-p.ended
		p.memory.close()
		closeAll(ours[:])
		serving.Wait()
	})
	return p, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // pipes hold nothing to lose
	}
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return p.killedFor.Load() != nil
	}
}

func (p *process) kill(reason *script.Error) {
	p.killedFor.CompareAndSwap(nil, reason)
	_ = p.command.Process.Kill() // it may have gone already
}

// prefixBuffer keeps the first few kilobytes written to it.
type prefixBuffer struct{ text []byte }

func (b *prefixBuffer) Write(data []byte) (int, error) {
	const limit = 4096
	b.text = append(b.text, data[:min(len(data), limit-len(b.text))]...)
	return len(data), nil
}
