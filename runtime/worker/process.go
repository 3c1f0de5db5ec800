package worker

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/wirebind"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/script"
)

// process is one child, as the host sees it.
type process struct {
	limits  Limits
	command *exec.Cmd
	ended   chan struct{}
	// lastWords is the start of what the Go runtime printed, which tells why it died.
	lastWords head
	// killedFor is why the host killed it, if it did.
	killedFor atomic.Pointer[script.Error]

	main, side *link
	host       *wirebind.Host
	files      *fileServer
	outputs    [2]io.Writer
	// lateFailure is from output that the worker did not wait for.
	lateFailure error

	// waiting is set while the worker waits for the host; entered, by each Go function that it calls.
	waiting, entered atomic.Bool

	turn     atomic.Uint64
	alarm    *alarm.Alarm
	finished chan struct{}
	memory   *poller
	stop     func()
}

// The places of a child's own files, among those that it is passed.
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
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			return nil, err
		} else if i == mainIn || i == sideIn {
			ours[i], theirs[i] = theirs[i], ours[i]
		}
	}
	p := &process{
		limits: m.engine.limits, ended: make(chan struct{}), finished: make(chan struct{}, 1), outputs: [2]io.Writer{c.Stdout, c.Stderr},
		main: newLink(ours[mainOut], ours[mainIn]), side: newLink(ours[sideOut], ours[sideIn]),
	}
	if err := p.launch(c.Trusted, direct, theirs[:]); err != nil {
		return nil, err
	}
	p.alarm = alarm.New(p.interrupt)
	p.memory = newPoller(p.checkMemory)
	p.host = wirebind.NewHost(m.instance, p.invoke)
	p.files = &fileServer{host: p.host, granted: granted, imports: c.Imports, stdin: c.Stdin}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := p.files.serve(p.side); isGarbled(err) {
			p.kill(garbled(err))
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

func (p *process) launch(trusted bool, direct [3]*os.File, passed []*os.File) error {
	self, err := executable()
	if err != nil {
		return err
	}
	command := &exec.Cmd{Path: self, Args: []string{self}, Env: []string{}, Stderr: &p.lastWords, WaitDelay: grace}
	var runtimeSettings string
	if trusted {
		command.Env, runtimeSettings = os.Environ(), os.Getenv("GODEBUG")
	}
	if p.limits.Memory > 0 {
		command.Env = append(command.Env, "GODEBUG="+runtimeSettings+","+pauseToCollect)
	}
	if direct[0] != nil {
		command.Stdin = direct[0]
	}
	if direct[1] != nil {
		command.Stdout = direct[1]
	}
	if direct[2] != nil {
		passed = append(passed[:realStderr:realStderr], direct[2])
	}
	marker, err := passFiles(command, passed)
	if err != nil {
		return err
	}
	command.Env = append(command.Env, childMarker+"="+marker)
	p.command = command
	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so this one stays.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		release, err := startConfined(command, p.limits)
		if started <- err; err == nil {
			_ = command.Wait() // death reads the outcome
			release()
			close(p.ended)
		}
	}()
	return <-started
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

// head keeps the first few kilobytes written to it.
type head struct{ text []byte }

func (h *head) Write(data []byte) (int, error) {
	const most = 4096
	h.text = append(h.text, data[:min(len(data), most-len(h.text))]...)
	return len(data), nil
}
