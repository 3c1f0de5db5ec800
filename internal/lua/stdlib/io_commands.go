package stdlib

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"time"

	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/cleanup"
)

// cleanUpTime is how long a command may outlast a call that was canceled. After Ctrl-C it has had the signal too, and
// may be cleaning up.
const cleanUpTime = 2 * time.Second

var errAbandoned = errors.New("the script was stopped while it waited for the command")

// command is a process that a script has started.
type command struct {
	*exec.Cmd
	// number counts the VM's commands from 1, which tells a callback's own from those of the call around it.
	number int
	// pipe is nil for os.execute, and once it has been closed.
	pipe *file
	// abandoned says that a stop has cut the wait for it short, or has killed it.
	abandoned bool
	// holdsOutput says that what it prints is passed on only when its pipe is closed.
	holdsOutput bool
}

// launch starts a command, which belongs to the running call until that ends. The commands of earlier calls that
// succeeded are left alone, since they may still be writing what those calls gave them.
func (l *ioLibrary) launch(c *command) error {
	if err := c.Start(); err != nil {
		return err
	}
	l.started++
	c.number, l.commands = l.started, append(l.commands, c)
	return nil
}

func (l *ioLibrary) Started() int { return l.started }

func (l *ioLibrary) wait(c *command) error {
	switch {
	case l.closing: // no call is running, and Lua waits for its commands too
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

// EndCall kills the commands that the call has abandoned and, if its context has stopped it, all that it has started.
func (l *ioLibrary) EndCall(ctx context.Context, earlier int, stopped bool) {
	first := 0
	for ; first < len(l.commands) && l.commands[first].number <= earlier; first++ {
		l.commands[first].abandoned = false // a callback has only waited for this one, and the call around it goes on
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
			c.pipe.writer = nil // its text has no reader left
			if !c.holdsOutput {
				c.abandoned = true
				_ = l.files.close(c.pipe) // with nothing to flush or wait for, this cannot fail
			}
		}
	}
	l.commands = slices.Delete(l.commands, first, len(l.commands))
}

// awaitAbandoned lets the commands finish cleaning up before the host exits, which could hang up on them. The wait
// is bounded, since a child that has escaped the kill may hold a command's output open.
func (l *ioLibrary) awaitAbandoned() {
	if !l.hasAbandoned {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpTime+time.Second)
	defer cancel()
	_, _ = blocking.Call(ctx, func() (none struct{}, _ error) { l.waits.Wait(); return none, nil })
}
