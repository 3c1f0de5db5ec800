package bridge

import (
	"reflect"
	"runtime"
	"slices"

	"github.com/sennit/sennit/core/floats"
)

// An async function runs in three steps. Function.Prepare reads the arguments on the script's goroutine. The
// Work that it returns runs on a new goroutine. That Work's Outcome converts the result on the script's
// goroutine again.

// Work calls a Go function whose arguments have been read. size estimates the bytes of the result.
type Work func() (_ Outcome, size int, _ error)

// Outcome converts a Go function's result.
type Outcome func(Frame) (Value, error)

// PromiseFrame is the frame of a language whose Dialect has Promises.
type PromiseFrame interface {
	NewPromise(*Task) Value
}

// SizedFrame is a frame whose arguments are copies, of which it knows the size.
type SizedFrame interface {
	ArgumentBytes() int
}

// taskFrame reads the arguments of a task, and counts their bytes. The script goes on while the task runs, so
// nothing is borrowed from it.
type taskFrame struct {
	Frame
	task *Task
}

func copyFor[T any](t *Task, shared []T) []T {
	t.argumentBytes += len(shared) * int(reflect.TypeFor[T]().Size())
	return slices.Clone(shared)
}

func (f taskFrame) Text(v Value) (text string, ok bool, encodingErr error) {
	text, ok, encodingErr = f.Frame.Text(v)
	f.task.argumentBytes += len(text)
	return text, ok, encodingErr
}

func (f taskFrame) Item(list Value, index int) Value {
	f.task.argumentBytes += ItemSize
	return f.Frame.Item(list, index)
}

func (f taskFrame) Get(table Value, key string) Value {
	f.task.argumentBytes += 2*ItemSize + len(key)
	return f.Frame.Get(table, key)
}

func (f taskFrame) Entries(v Value) ([]Entry, error) {
	entries, err := f.Frame.Entries(v)
	f.task.argumentBytes += 2 * ItemSize * len(entries)
	return entries, err
}

func (f taskFrame) Bytes(v Value) ([]byte, bool) {
	data, ok := f.Frame.Bytes(v)
	return copyFor(f.task, data), ok
}

func (f taskFrame) Units16(v Value) ([]uint16, bool) {
	units, ok := f.Frame.Units16(v)
	return copyFor(f.task, units), ok
}

func (f taskFrame) Units32(v Value) ([]uint32, bool) {
	units, ok := f.Frame.Units32(v)
	return copyFor(f.task, units), ok
}

func (f taskFrame) Vector(v Value) (floats.Vector, bool) {
	vector, ok := f.Frame.Vector(v)
	return floats.Vector{F64: copyFor(f.task, vector.F64), F32: copyFor(f.task, vector.F32)}, ok
}

// MarkWaits sets WaitsForEvent on the named async functions of a module.
func MarkWaits(module *Module, names ...string) {
	for _, function := range module.Functions {
		function.WaitsForEvent = function.WaitsForEvent || slices.Contains(names, function.Name.Snake)
	}
}

// start reads the arguments of an async function, and queues it as a task.
func (fn *Function) start(f Frame) (Value, error) {
	in := f.Instance()
	t, err := in.newTask(fn)
	if err != nil {
		return nil, err
	}
	t.work, err = fn.Prepare(taskFrame{f, t})
	if sized, ok := f.(SizedFrame); ok {
		t.argumentBytes = sized.ArgumentBytes()
	}
	if err == nil {
		err = in.awaitRoom(t.argumentBytes)
	}
	if err != nil {
		t.cancel()
		return nil, err
	}
	in.launch(t)
	return WriteTask(f, t), nil
}

// WriteTask gives the script a promise, or else a handle with the methods wait and done.
func WriteTask(f Frame, t *Task) Value {
	if f.Instance().Dialect.Promises {
		return f.(PromiseFrame).NewPromise(t)
	}
	return f.NewObject(&Object{Class: taskClass, Self: t})
}

var taskClass = &Class{Name: "Task"}

func init() {
	taskClass.Methods = []*Function{taskMethod("wait", waitForTask), taskMethod("done", isTaskDone)}
}

func taskMethod(name string, call func(Frame, *Task) (Value, error)) *Function {
	invoke := func(f Frame) (Value, error) {
		object := f.Object(f.Arg(0))
		if object == nil || object.Class != taskClass {
			return nil, &BadValue{Index: 0}
		}
		return call(f, object.Self.(*Task))
	}
	return &Function{Name: NameOf(name), Owner: taskClass.Name, Method: true, Params: make([]Field, 1), Invoke: invoke}
}

func waitForTask(f Frame, t *Task) (Value, error) {
	if err := t.Wait(f.Instance()); err != nil {
		return nil, err
	}
	return t.Collect(f)
}

// isTaskDone gives way for a moment, since the task that a script polls may be waiting to run a callback.
func isTaskDone(f Frame, t *Task) (Value, error) {
	in := f.Instance()
	ready, err := RunGo(in, func() (bool, error) {
		if in.CallbackIsWaiting() {
			runtime.Gosched()
		}
		return t.Ready(), in.poll(t)
	})
	return f.NewBool(ready), err
}

// Wait returns when a task of this process is ready, or fails when the current context ends.
func (t *Task) Wait(in *Instance) error {
	ctx := in.Context()
	in.changeQueue(func() { t.awaited = true })
	_, err := RunGo(in, func() (None, error) {
		select {
		case <-t.done:
			return None{}, nil
		case <-ctx.Done():
			return None{}, ctx.Err()
		}
	})
	if !in.Dialect.Promises {
		in.forgetCollected()
	}
	return err
}

// forgetCollected lets go of the results in a call that waits for many tasks, one after another.
func (in *Instance) forgetCollected() {
	in.taskMutex.Lock()
	defer in.taskMutex.Unlock()
	if len(in.finished) > 2*len(in.unfinished) {
		in.finished = slices.DeleteFunc(in.finished, func(t *Task) bool { return in.unfinished[t.ID] == nil })
	}
}
