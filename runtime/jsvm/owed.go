package jsvm

import (
	"cmp"
	"context"

	"github.com/sennit/sennit/runtime/script"
)

// owedTurns is enough for a file's stream to be constructed, open, write its first chunk, and write all the others. More
// would keep a call waiting for a pipeline that it has left to run in the background.
const owedTurns = 4

// runOwed serves realm.Machine.OnCallEnd.
func (m *machine) runOwed() error {
	for i := 0; i < owedTurns && m.onCallEnd != nil && m.aborted == nil; i++ {
		owed := m.onCallEnd
		m.onCallEnd = nil
		if err := m.turn(func() error {
			_, err := owed(nil)
			return m.offerException(err)
		}); err != nil {
			return err
		}
	}
	return nil
}

// runOwedAfter is runOwed for a call that has failed and dropped its work. A whole script ends there, as a Node process
// does, and a call that was stopped has no time left, so those leave the work to the next call.
func (m *machine) runOwedAfter(ctx context.Context, failure *script.Error) {
	if m.onCallEnd == nil || m.wholeScript || failure.Code == script.Exit || ctx.Err() != nil {
		return
	}
	m.vm.ClearInterrupt()
	err := m.leaveJob(m.try(m.runOwed))
	second := cmp.Or(m.aborted, err)
	m.dropWork()
	if second != nil && ctx.Err() == nil {
		m.config.OnError(m.failure(ctx, second))
	}
}
