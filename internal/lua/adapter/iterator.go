package adapter

import (
	"slices"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// loopStep is the fast path of an iterator's __call.
func (b *Binding) loopStep(class *bridge.Class) func(*lua.LState, *lua.LUserData) lua.LValue {
	return func(L *lua.LState, handle *lua.LUserData) lua.LValue {
		object, ok := handle.Value.(*bridge.Object)
		if !ok || object.Class != class {
			return nil
		}
		returned := false
		defer func() {
			if !returned {
				b.raiseRecovered(L, recover())
			}
		}()
		item, err := b.nextItem(L, object)
		returned = true
		if err != nil {
			b.Raise(L, err)
		}
		return item
	}
}

// nextItem gives Lua's nil at the end.
func (b *Binding) nextItem(L *lua.LState, object *bridge.Object) (lua.LValue, error) {
	if object.Class.NextText != nil {
		text, more, err := object.NextText(b.instance)
		if !more {
			return lua.LNil, err
		}
		return lua.LString(b.detached(text)), nil
	}
	item, more, err := object.Next(b.frame(L))
	if more && item == lua.LNil {
		item = b.frame(L).Null() // nil would end the loop early
	}
	return luaValue(item), err
}

// sequenceStep makes the __call of a host's iter.Seq or iter.Seq2. Called with a function, it runs the sequence with
// that as its yield. Otherwise it takes one step of a for loop, and gives a pair as two values.
func (b *Binding) sequenceStep(class *bridge.Class, step, callWithYield lua.LGFunction) lua.LGFunction {
	return func(L *lua.LState) int {
		if L.Get(2).Type() == lua.LTFunction {
			return callWithYield(L)
		}
		// A for loop passes its state and its last item, which at first is nil.
		if object := payload[*bridge.Object](L.Get(1)); object != nil && L.GetTop() == 3 && L.Get(3) == lua.LNil {
			b.beginLoop(L, object)
		}
		step(L)
		pair, isPair := L.Get(-1).(*lua.LTable)
		if !class.Pairs || !isPair {
			return 1
		}
		key := interp.Item(pair, 1)
		if key == lua.LNil {
			key = luaValue(b.frame(L).Null()) // nil would end the loop early
		}
		L.Push(key)
		L.Push(interp.Item(pair, 2))
		return 2
	}
}

// loop is a for loop over a sequence. Lua does not say when a loop is left, and a sequence may hold
// a lock or a connection, so those whose loops can no longer be running are stopped after each call.
type loop struct {
	sequence weak.Pointer[bridge.Object]
	thread   weak.Pointer[lua.LState]
}

func (b *Binding) beginLoop(L *lua.LState, sequence *bridge.Object) {
	if len(b.loops) == cap(b.loops) {
		b.loops = slices.DeleteFunc(b.loops, func(l loop) bool { return l.sequence.Value() == nil })
		b.loops = slices.Grow(b.loops, len(b.loops))
	}
	b.loops = append(b.loops, loop{weak.Make(sequence), weak.Make(L)})
	b.instance.BeforeEnd = b.stopLeftLoops
}

// stopLeftLoops stops the sequences whose loops have been left. Loops in suspended coroutines go on.
func (b *Binding) stopLeftLoops() {
	loops := b.loops
	b.loops = nil
	for _, l := range loops {
		switch sequence := l.sequence.Value(); {
		case sequence == nil:
		case isSuspended(l.thread.Value()):
			b.loops = append(b.loops, l)
		default:
			_ = sequence.Close() // the call has ended, so nobody can receive the error
		}
	}
}

func isSuspended(thread *lua.LState) bool {
	if thread == nil || thread.Dead {
		return false
	}
	return interp.Running(thread).Function != nil
}
