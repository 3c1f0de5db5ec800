package luabind

import (
	"slices"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
)

// sequenceStep adds to the step function of a host's sequence what other iterators lack.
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
		key := pair.RawGetInt(1)
		if key == lua.LNil {
			key = luaValue(b.frame(L).Null()) // nil would end the loop early
		}
		L.Push(key)
		L.Push(pair.RawGetInt(2))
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

// stopLeftLoops spares the loops of coroutines that are suspended.
func (b *Binding) stopLeftLoops() {
	loops := b.loops
	b.loops = nil
	for _, l := range loops {
		switch sequence := l.sequence.Value(); {
		case sequence == nil:
		case isSuspended(l.thread.Value()):
			b.loops = append(b.loops, l)
		default:
			_ = sequence.Close() // nobody is left to tell
		}
	}
}

func isSuspended(thread *lua.LState) bool {
	if thread == nil || thread.Dead {
		return false
	}
	_, hasFrames := thread.GetStack(0)
	return hasFrames
}
