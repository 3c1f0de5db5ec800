package iolib

import (
	"context"
	"errors"
	"os/exec"
	"time"

	"github.com/sennit/sennit/internal/blocking"
	"github.com/sennit/sennit/internal/proctree"
)

// cleanUpTime is how long a command may outlast a call that was canceled. After Ctrl-C it has had the signal too, and
// may be cleaning up.
const cleanUpTime = 2 * time.Second

var errAbandoned = errors.New("the script was stopped while it waited for the command")

// commands holds those that end with the running call. The commands of earlier calls that succeeded are left alone,
// since they may still be writing what those calls gave them.
type commands struct {
	// started has the pipes that the call has opened and not closed.
	started map[*file]*exec.Cmd
	// abandoned has the commands for which a stop has cut the wait short.
	abandoned []*exec.Cmd
}

func (l *library) wait(command *exec.Cmd) error {
	if l.closing { // no call is running, and Lua waits for its commands too
		return command.Wait()
	}
	l.waits.Add(1)
	ended, err := blocking.Call(l.stop, func() (bool, error) {
		defer l.waits.Done()
		return true, command.Wait()
	})
	if !ended {
		l.commands.abandoned = append(l.commands.abandoned, command)
		l.hasAbandoned = true
		return errAbandoned
	}
	return err
}

// EndCall kills the commands that the call has abandoned and, if its context has stopped it, those that it has started.
func (l *library) EndCall(ctx context.Context, stopped bool) {
	c := &l.commands
	if len(c.started) == 0 && len(c.abandoned) == 0 {
		return
	}
	deadline, bounded := ctx.Deadline()
	isOverdue := bounded && !deadline.After(time.Now())
	kill := func(command *exec.Cmd) {
		if isOverdue {
			proctree.Kill(command.Process)
		} else {
			time.AfterFunc(cleanUpTime, func() { proctree.Kill(command.Process) })
		}
	}
	for _, command := range c.abandoned {
		kill(command)
	}
	for pipe, command := range c.started {
		if stopped {
			kill(command)
		}
		if stopped && isOverdue {
			pipe.writer = nil // its text has no reader left
		}
	}
	*c = commands{}
}

// awaitAbandoned lets the commands finish cleaning up before the host exits, which could hang up on them. The wait
// is bounded, since a child that has escaped the kill may hold a command's output open.
func (l *library) awaitAbandoned() {
	if !l.hasAbandoned {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpTime+time.Second)
	defer cancel()
	_, _ = blocking.Call(ctx, func() (none struct{}, _ error) { l.waits.Wait(); return none, nil })
}
