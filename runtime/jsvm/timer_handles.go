package jsvm

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

// timerKey is where a handle keeps its timer. The handle must hold the timer itself, since refresh can start it again
// after it has fired and left the queue.
var timerKey = goja.NewSymbol("timer")

func (m *machine) newHandle(t *timer) *goja.Object {
	handle := m.vm.CreateObject(m.timerPrototype())
	realm.Must(handle.DefineDataPropertySymbol(timerKey, m.vm.ToValue(t), goja.FLAG_FALSE, goja.FLAG_FALSE,
		goja.FLAG_FALSE))
	return handle
}

// timerOf takes a handle or its number, and returns nil for anything else.
func (m *machine) timerOf(value goja.Value) (t *timer) {
	if handle, ok := value.(*goja.Object); ok {
		t, _ = realm.OrUndefined(handle.GetSymbol(timerKey)).Export().(*timer)
	} else if goja.IsNumber(value) || goja.IsString(value) {
		t = m.timers.byID[value.ToInteger()]
	}
	return t
}

func (ts *timers) isWaiting(t *timer) bool { return ts.byID[t.id] == t }

func (ts *timers) stop(t *timer) {
	if ts.isWaiting(t) {
		ts.remove(t)
	}
}

func (ts *timers) clear(t *timer) {
	ts.stop(t)
	t.cleared = true
}

func (ts *timers) setUnreferenced(t *timer, unreferenced bool) {
	if ts.isWaiting(t) {
		ts.count(t, -1)
		defer ts.count(t, +1)
	}
	t.unreferenced = unreferenced
}

func (m *machine) clearTimer(call goja.FunctionCall) goja.Value {
	if t := m.timerOf(call.Argument(0)); t != nil {
		m.timers.clear(t)
	}
	return goja.Undefined()
}

func (m *machine) timerPrototype() *goja.Object {
	ts := &m.timers
	if ts.prototype != nil {
		return ts.prototype
	}
	ts.prototype = m.vm.NewObject()
	method := func(name string, do func(*timer) any) goja.Value {
		return m.binding.Native(name, func(call goja.FunctionCall) goja.Value {
			t := m.timerOf(call.This)
			if t == nil {
				panic(m.vm.NewTypeError("%s must be called on a timer", name))
			}
			return m.vm.ToValue(do(t))
		})
	}
	add := func(name string, do func(*timer)) {
		realm.Must(ts.prototype.Set(name, method(name, func(t *timer) any {
			do(t)
			return t.handle
		})))
	}
	add("ref", func(t *timer) { ts.setUnreferenced(t, false) })
	add("unref", func(t *timer) { ts.setUnreferenced(t, true) })
	add("close", ts.clear)
	add("refresh", func(t *timer) {
		if ts.stop(t); !t.cleared {
			t.caller = m.instance.Caller()
			ts.add(t)
		}
	})
	realm.Must(ts.prototype.Set("hasRef", method("hasRef", func(t *timer) any { return !t.unreferenced })))
	realm.Must(ts.prototype.SetSymbol(goja.SymToPrimitive, method("toPrimitive", func(t *timer) any { return t.id })))
	return ts.prototype
}
