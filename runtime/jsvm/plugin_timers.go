package jsvm

import (
	"context"
	"slices"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// intervalPatience is how long a plugin's load waits for an interval to clear itself.
const intervalPatience = time.Second

// awaitPluginTimers waits as runToEnd does, but fails as soon as all that is left would hold a plugin's load until
// its deadline.
func (m *machine) awaitPluginTimers(ctx context.Context) error {
	own, patience := m.instance.Outermost(), time.Now().Add(intervalPatience)
	if half, bounded := halfway(ctx); bounded && half.Before(patience) {
		patience = half
	}
	deadline, bounded := ctx.Deadline()
	isAwaited := func(t *timer) bool { return t.caller == own && !t.unreferenced }
	endsInTime := func(t *timer) bool { return isAwaited(t) && !t.repeats && (!bounded || t.due.Before(deadline)) }
	err := m.runLoop(ctx, func() bool {
		queue := m.timers.queue
		return m.instance.UnfinishedOf(own) > 0 || m.timers.referenced[own] > 0 &&
			(queue[0].due.Before(patience) || slices.ContainsFunc(queue, endsInTime))
	})
	stuck := slices.IndexFunc(m.timers.queue, isAwaited)
	if err != nil || stuck < 0 {
		return err
	}
	culprit := "setTimeout waits past the load's deadline"
	if m.timers.queue[stuck].repeats {
		culprit = "setInterval would keep it loading for ever"
	}
	return script.AsError(fault.New(fault.Argument, "the plugin's %s; the host can set Script.Background to run timers "+
		"between calls, or the plugin can call the timer's unref() to have it fire during later ones", culprit))
}
