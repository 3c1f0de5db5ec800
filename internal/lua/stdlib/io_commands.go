package stdlib

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

// cleanUpTime is how long a command may go on after its call was canceled. If Ctrl-C was the cause, the command has
// received the signal too, and may be cleaning up.
const cleanUpTime = 2 * time.Second

var errAbandoned = errors.New("the script was stopped while it waited for the command")

// command is a process that a script has started.
type command struct {
	*exec.Cmd
	// number is the command's position, from 1, among all that the VM has started. It tells the commands of a callback
	// from those of the call around it.
	number int
	// pipe is nil for os.execute, and once it has been closed.
	pipe *file
	// abandoned says that the script was stopped while it waited for the command, or that a stop has killed it.
	abandoned bool
	// holdsOutput says that what it prints is passed on only when its pipe is closed.
	holdsOutput bool
}

// launch starts a command, which belongs to the running call until that ends. The commands of earlier calls that
// succeeded are left alone, since they may still be writing what those calls gave them.
func (l *IO) launch(c *command) error {
	if err := c.Start(); err != nil {
		return err
	}
	l.started++
	c.number, l.commands = l.started, append(l.commands, c)
	return nil
}

// Started counts the commands that have been started so far.
func (l *IO) Started() int { return l.started }

// wait waits for a command to end, or returns errAbandoned if the script is stopped first.
func (l *IO) wait(c *command) error {
	switch {
	case l.closing: // no call is running that could be stopped, and Lua also waits when it closes a pipe
		return c.Wait()
	case c.abandoned:
		l.waits.Go(func() { _ = c.Wait() }) // this only reaps it
	default:
		l.waits.Add(1)
		ended, err := blocking.Call(l.stop, func() (bool, error) {
			defer l.waits.Done()
			return true, c.Wait()
		})
		if ended {
			l.commands = slices.DeleteFunc(l.commands, func(other *command) bool { return other == c })
			return err
		}
	}
	c.abandoned, l.hasAbandoned = true, true
	return errAbandoned
}

// EndCall is told that a call or a callback has ended. earlier is what Started returned when that began. It kills the
// commands that the call has abandoned and, if the call was stopped, all that it has started. They are killed at once
// if a deadline has passed, and otherwise after cleanUpTime. With the stock library they would outlive the script.
func (l *IO) EndCall(ctx context.Context, earlier int, stopped bool) {
	first := 0
	for ; first < len(l.commands) && l.commands[first].number <= earlier; first++ {
		l.commands[first].abandoned = false // it belongs to the call around this callback, which goes on
	}
	if first == len(l.commands) {
		return
	}
	deadline, bounded := ctx.Deadline()
	isOverdue := bounded && !deadline.After(time.Now())
	for _, c := range l.commands[first:] {
		switch {
		case !stopped && !c.abandoned:
		case !isOverdue:
			time.AfterFunc(cleanUpTime, func() { cleanup.KillTree(c.Process) })
		default:
			cleanup.KillTree(c.Process)
			if c.pipe == nil {
				continue
			}
			c.pipe.writer = nil // drop the buffered text, since no process is left to read it
			if !c.holdsOutput {
				c.abandoned = true
				_ = l.files.close(c.pipe) // with nothing to flush or wait for, this cannot fail
			}
		}
	}
	l.commands = slices.Delete(l.commands, first, len(l.commands))
}

// awaitAbandoned lets abandoned commands finish cleaning up, since the host may exit next, and they could then get a
// hangup signal. The wait is bounded, since a child that has escaped the kill may hold a command's output open.
func (l *IO) awaitAbandoned() {
	if !l.hasAbandoned {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpTime+time.Second)
	defer cancel()
	_, _ = blocking.Call(ctx, func() (none struct{}, _ error) { l.waits.Wait(); return none, nil })
}

// execute is os.execute, with the shell that popen has. Its result is that of C's system, and so -1 if the
// shell could not be started. Without a command it reports whether there is a shell, by 1 or 0.
func (l *IO) execute(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		available := 0
		if shell("exit 0").Run() == nil {
			available = 1
		}
		return pushNumber(L, float64(available))
	}
	c := &command{Cmd: l.folder.shell(Text(L, 1))}
	c.Stdin, c.Stdout, c.Stderr = os.Stdin, os.Stdout, os.Stderr
	l.files.flush()
	if l.launch(c) != nil || l.wait(c) == errAbandoned || c.ProcessState == nil {
		return pushNumber(L, -1)
	}
	return pushNumber(L, float64(systemStatus(c.ProcessState)))
}

func (l *IO) popen(L *lua.LState) int {
	line, mode := Text(L, 1), TextOr(L, 2, "r")
	if mode != "r" && mode != "w" {
		return pushFailure(L, line+": ", syscall.EINVAL)
	}
	l.files.flush()
	f, err := l.start(l.folder.shell(line), mode == "w")
	if err != nil {
		return pushFailure(L, line+": ", err)
	}
	L.Push(l.handle(L, f))
	return 1
}

// start runs the command with a pipe to its input, or else from its output.
func (l *IO) start(shell *exec.Cmd, writing bool) (*file, error) {
	f := &file{needsClose: true, textMode: hasTextMode}
	c := &command{Cmd: shell, pipe: f}
	var pipe io.Closer
	var heldOutput, heldErrors bytes.Buffer
	c.Stderr = fileOr(l.stderr, &heldErrors)
	if writing {
		c.Stdout = fileOr(l.stdout, &heldOutput)
		sink, err := c.StdinPipe()
		if err != nil {
			return nil, err
		}
		f.sink, pipe = sink, sink
	} else {
		if stdin, ok := l.stdin.(*os.File); ok {
			c.Stdin = stdin
		}
		source, err := c.StdoutPipe()
		if err != nil {
			return nil, err
		}
		f.source, pipe = source, source
	}
	c.holdsOutput = c.Stdout == &heldOutput || c.Stderr == &heldErrors
	f.release = func() error {
		c.pipe = nil
		blocking.FlushOutput()
		closeErr, waitErr := pipe.Close(), l.wait(c)
		if waitErr == errAbandoned { // the command may still be writing to the buffers
			return nil
		}
		if _, exited := errors.AsType[*exec.ExitError](waitErr); exited {
			waitErr = nil // Lua 5.1 does not report the status
		}
		_, outputErr := heldOutput.WriteTo(l.stdout)
		_, errorsErr := heldErrors.WriteTo(l.stderr)
		return errors.Join(closeErr, waitErr, outputErr, errorsErr)
	}
	if err := l.launch(c); err != nil {
		return nil, err
	}
	return f, nil
}

// fileOr chooses where a command's output goes. A real file is given to it directly. Output for any other writer is
// collected in held until the pipe is closed, since the script may be using that writer meanwhile.
func fileOr(stream io.Writer, held *bytes.Buffer) io.Writer {
	if real, ok := stream.(*os.File); ok {
		return real
	}
	if stream == io.Discard {
		return nil // the null device, since a program in the background would keep a pipe open
	}
	return held
}

func (w WorkingFolder) shell(line string) *exec.Cmd {
	command := shell(line)
	command.Dir = w()
	return command
}
