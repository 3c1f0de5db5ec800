package luavm

import (
	"cmp"
	"context"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/lua/interp"
)

// A module that a setup has added may wait on its thread's context, or derive others from it. The stopper breaks the
// rules of a context for speed: its Done is nil until a stop, and its Err goes back to nil afterwards. So in a VM with
// setups, each thread is given a context that keeps those rules whenever it starts to run.

// moduleContexts creates those contexts. It is nil in a VM without setups, and its methods then do nothing.
type moduleContexts struct {
	instance *bindings.Instance
	// running holds the threads that have been entered and not left.
	running []enteredThread
	latest  *moduleContext

	// mutex guards the replacement of untilStop against stop, which any goroutine may call.
	mutex sync.Mutex
	// untilStop outlasts calls, so that a thread which a module has made obeys later deadlines too.
	untilStop context.Context
	cancel    context.CancelFunc
}

type enteredThread struct {
	thread *lua.LState
	// before is the context that the thread gets back, since a callback runs on the thread that has called for it.
	before context.Context
}

func newModuleContexts(instance *bindings.Instance) *moduleContexts {
	c := &moduleContexts{instance: instance}
	c.untilStop, c.cancel = context.WithCancel(context.Background())
	return c
}

// enter is called before a thread runs, and leave afterwards.
func (c *moduleContexts) enter(thread *lua.LState) {
	if c != nil {
		c.running = append(c.running, enteredThread{thread, thread.Context()})
		interp.SetContext(thread, c.contextFor(c.instance.Context()))
	}
}

func (c *moduleContexts) leave() {
	if c == nil {
		return
	}
	last := len(c.running) - 1
	left := c.running[last]
	c.running[last], c.running = enteredThread{}, c.running[:last]
	if before, ok := left.before.(*moduleContext); ok && last > 0 {
		interp.SetContext(left.thread, c.contextFor(before.call))
	} else if left.before != nil && last > 0 {
		interp.SetContext(left.thread, left.before)
	}
}

func (c *moduleContexts) contextFor(call context.Context) *moduleContext {
	if c.latest == nil || c.latest.call != call {
		c.latest = &moduleContext{c.untilStop, call}
	}
	return c.latest
}

func (c *moduleContexts) stop() {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.cancel()
	}
}

// renew gives the running threads new contexts after a stop, since a context that has ended must stay ended.
func (c *moduleContexts) renew() {
	if c == nil || c.untilStop.Err() == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.untilStop, c.cancel = context.WithCancel(context.Background())
	c.latest = nil
	for _, entered := range c.running {
		if ended, ok := entered.thread.Context().(*moduleContext); ok {
			interp.SetContext(entered.thread, c.contextFor(ended.call))
		}
	}
}

// moduleContext has the deadline and the values of a call, and ends when the script is stopped.
type moduleContext struct {
	untilStop context.Context
	call      context.Context
}

func (c *moduleContext) Done() <-chan struct{}       { return c.untilStop.Done() }
func (c *moduleContext) Deadline() (time.Time, bool) { return c.call.Deadline() }

func (c *moduleContext) Err() error {
	if c.untilStop.Err() == nil {
		return nil
	}
	return cmp.Or(c.call.Err(), context.Canceled)
}

// Value asks untilStop first. Package context finds the parent of a derived context through Value, and must find the
// one that a stop cancels.
func (c *moduleContext) Value(key any) any {
	if value := c.untilStop.Value(key); value != nil {
		return value
	}
	return c.call.Value(key)
}
