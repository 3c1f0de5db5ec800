package luavm

import (
	"context"

	"github.com/sennit/sennit/runtime/internal/alarm"
)

// supervisor lets a callback that its own context has stopped take its commands with it, as a call does.
type supervisor struct {
	*alarm.Interrupter
	machine *machine
}

func (s supervisor) Nest(ctx context.Context, work func(context.Context) error) error {
	library := s.machine.io
	if library == nil {
		return s.Interrupter.Nest(ctx, work)
	}
	earlier := library.Started()
	err := s.Interrupter.Nest(ctx, work)
	if err != nil && ctx.Err() != nil && s.Context().Err() == nil { // the end of the whole call sees to all commands
		library.EndCall(ctx, earlier, true)
	}
	return err
}
