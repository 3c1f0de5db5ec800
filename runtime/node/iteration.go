package node

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file makes native/iteration, which lib/stream_types.d.ts describes. It has the work that readline and streams
// do for each line or object, which in JavaScript would take longer than all the rest of a short loop.

func init() {
	natives["iteration"] = func(l *library) goja.Value {
		steps := &steps{library: l, maker: private.NewMaker(l.VM), notDone: l.VM.ToValue(false)}
		steps.spare = steps.result(goja.Undefined())
		steps.sparePromise = steps.fulfilled(steps.spare)
		return l.nativeFunctions(map[string]func(nativeCall) any{
			"yielded":  func(c nativeCall) any { return steps.yielded(c.Argument(0)) },
			"newQueue": steps.newQueue,
			"emitEach": emitEach,
		})
	}
}

// steps makes the results of async iterators.
type steps struct {
	*library
	maker   private.Maker
	notDone goja.Value
	// spare is a result that no script has seen, and sparePromise has been fulfilled with it.
	spare, sparePromise *goja.Object
}

var stepKeys = []string{"value", "done"}

func (s *steps) yielded(value goja.Value) goja.Value {
	if private.IsReadAtOnce(s.VM, s.sparePromise) {
		realm.Must(s.spare.Set("value", value))
		return s.sparePromise
	}
	return s.fulfilled(s.result(value))
}

func (s *steps) fulfilled(result *goja.Object) *goja.Object {
	promise, resolve, _ := s.VM.NewPromise()
	realm.Must(resolve(result))
	return s.VM.ToValue(promise).(*goja.Object)
}

func (s *steps) result(value goja.Value) *goja.Object {
	values := [...]goja.Value{value, s.notDone}
	return s.maker.Object(stepKeys, true, func(i int) goja.Value { return values[i] })
}

func (s *steps) newQueue(c nativeCall) any {
	whenEmpty, whenLow, low := realm.AsNative(c.Argument(0)), realm.AsNative(c.Argument(1)), c.integer(2)
	var values []goja.Value
	queue := s.nativeFunctions(map[string]func(nativeCall) any{
		"size": func(nativeCall) any { return len(values) },
		"add": func(c nativeCall) any {
			more := c.Argument(0).ToObject(s.VM)
			for i := range more.Get("length").ToInteger() {
				values = append(values, realm.OrUndefined(more.GetIdx(i)))
			}
			return goja.Undefined()
		},
	})
	realm.Must(queue.Set("next", s.Binding.Native("next", func(goja.FunctionCall) goja.Value {
		defer private.RoomForResult(s.VM)
		if len(values) == 0 {
			return whenEmpty(goja.FunctionCall{This: goja.Undefined()})
		}
		first := values[0]
		values[0], values = nil, values[1:]
		if len(values) < low {
			whenLow(goja.FunctionCall{This: goja.Undefined()})
		}
		return s.yielded(first)
	})))
	return queue
}

func emitEach(c nativeCall) any {
	emitter, name, values := c.Argument(0).ToObject(c.VM), c.text(1), c.Argument(2).ToObject(c.VM)
	next, count, mode := int64(c.integer(3)), values.Get("length").ToInteger(), c.Argument(4).ToObject(c.VM)
	listeners := emitter.Get("_events").ToObject(c.VM)
	listener := realm.OrUndefined(listeners.Get(name))
	call := realm.AsNative(listener)
	for ; call != nil && next < count && listeners.Get(name) == listener && !mode.Get("question").ToBoolean(); next++ {
		call(goja.FunctionCall{This: emitter, Arguments: []goja.Value{values.GetIdx(next)}})
	}
	return next
}
