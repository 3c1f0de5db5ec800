package jsvm

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/script"
)

// owedTurns is enough for a file's stream to be constructed, open, write its first chunk, and write all the others. More
// would keep a call waiting for a pipeline that it has left to run in the background.
const owedTurns = 4

func (m *machine) owe(call goja.FunctionCall) int64 {
	if m.owed == nil {
		m.owed = map[int64]task{}
	}
	m.lastOwed++
	m.owed[m.lastOwed] = m.task("owe", call, 1)
	return m.lastOwed
}

func (m *machine) takeOwed(id int64) bool {
	_, isOwed := m.owed[id]
	delete(m.owed, id)
	return isOwed
}

// runOwed serves realm.Machine.Owe. A step that another one owes is for the next turn.
func (m *machine) runOwed() error {
	for i := 0; i < owedTurns && len(m.owed) > 0 && m.aborted == nil; i++ {
		if err := m.turn(func() error {
			for _, id := range slices.Sorted(maps.Keys(m.owed)) {
				if step := m.owed[id]; !m.callHasEnded() && m.takeOwed(id) {
					m.runTask(step)
				}
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// runOwedAfter is runOwed for a call that has failed and dropped its work. A whole script ends there, as a Node process
// does, and a call that was stopped has no time left, so those leave the work to the next call.
func (m *machine) runOwedAfter(ctx context.Context, failure *script.Error) {
	if len(m.owed) == 0 || m.wholeScript || failure.Code == script.Exit || ctx.Err() != nil {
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
