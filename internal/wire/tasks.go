package wire

import (
	"time"

	"github.com/sennit/sennit/internal/bridge"
)

// A host's async function runs in the host. A Lua task is one of the host's objects like any other.
// A promise lives in the guest, which asks which tasks are ready, and then for the result of each.

func (f *hostFrame) NewPromise(task *bridge.Task) bridge.Value {
	return &node{kind: kindTask, ref: task.ID}
}

// awaitTasks waits for up to the given nanoseconds, or without end if they are negative, and lists the ready tasks.
func awaitTasks(f *hostFrame, nanoseconds float64) (bridge.Value, error) {
	var until time.Time
	if nanoseconds >= 0 {
		until = time.Now().Add(time.Duration(nanoseconds))
	}
	if nanoseconds != 0 {
		if err := f.instance.AwaitTasks(until); err != nil {
			return nil, err
		}
	}
	var ready []uint64
	for _, task := range f.instance.TakeFinished() {
		ready = append(ready, task.ID)
	}
	return &node{kind: bridge.KindBytes, data: bytesOf(ready)}, nil
}

func collectTask(f *hostFrame, id uint64) (bridge.Value, error) {
	task := f.instance.Task(id)
	if task == nil || !task.Ready() {
		return nil, ErrGarbled
	}
	return task.Collect(f)
}

func (g *Guest) promise(f bridge.Frame, id uint64) (bridge.Value, error) {
	in := f.Instance()
	task, err := in.AdoptTask(func(f bridge.Frame) (bridge.Value, error) {
		result, err := g.send(f, request{Op: takeResult, Ref: id})
		if result == nil && err == nil {
			result = f.Nothing()
		}
		return result, err
	})
	if err != nil {
		return nil, err
	}
	if g.tasks == nil {
		g.tasks = map[uint64]*bridge.Task{}
		in.AwaitRemote = func(until time.Time) error { return g.awaitTasks(in, until) }
	}
	g.tasks[id] = task
	return bridge.WriteTask(f, task), nil
}

func (g *Guest) awaitTasks(in *bridge.Instance, until time.Time) error {
	wait := &node{kind: bridge.KindNumber, number: -1}
	if !until.IsZero() {
		wait.number = float64(max(time.Until(until), 0))
	}
	message, err := g.pack(wait)
	if err == nil {
		message, err = bridge.RunGo(in, func() (*Message, error) { return g.ask(request{Op: awaitAny}, message) })
	}
	if err != nil {
		return err
	}
	ready, err := first(g.unpack(message))
	if err != nil {
		return err
	}
	for _, id := range itemsOf[uint64](ready.data) {
		if task := g.tasks[id]; task != nil {
			delete(g.tasks, id)
			in.FinishTask(task)
		}
	}
	return nil
}
