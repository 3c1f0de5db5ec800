package adapter

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// vector holds its own userdata, so that making one is a single allocation.
type vector struct {
	floats.Vector
	userdata lua.LUserData
}

// Vector returns the numbers that a vector holds, without copying.
func Vector(value lua.LValue) (floats.Vector, bool) { return (*frame)(nil).Vector(value) }

func (f *frame) NewVector(numbers floats.Vector) bridge.Value {
	b := f.binding
	if b.vectors == nil {
		b.vectors = b.vectorMetatable(f.thread)
	}
	if b.instance.CountsMemory { // as with text, the numbers may be a small part of their allocation
		numbers = floats.Vector{F64: slices.Clone(numbers.F64), F32: slices.Clone(numbers.F32)}
	}
	v := &vector{Vector: numbers}
	v.userdata = lua.LUserData{Value: v, Env: f.thread.Env, Metatable: b.vectors}
	return &v.userdata
}

func (b *Binding) vectorMetatable(L *lua.LState) *lua.LTable {
	method := func(body func(L *lua.LState, v *vector) lua.LValue) *lua.LFunction {
		return L.NewFunction(func(L *lua.LState) int {
			v := payload[*vector](L.Get(1))
			if v == nil {
				b.Raise(L, fault.New(fault.Argument, "this is a method of vectors; call it as v:totable()"))
			}
			L.Push(body(L, v))
			return 1
		})
	}
	toTable := method(func(L *lua.LState, v *vector) lua.LValue {
		return interp.MakeNumbers(L, v.Len(), v.At)
	})
	metatable := sealedMetatable(L, "vector")
	interp.SetField(L, metatable, "__index", method(func(L *lua.LState, v *vector) lua.LValue {
		key := L.Get(2)
		if index, ok := v.index(key); ok {
			return lua.LNumber(v.At(index))
		}
		if key == lua.LString("totable") {
			return toTable
		}
		return lua.LNil
	}))
	interp.SetField(L, metatable, "__newindex", method(b.setElement))
	interp.SetField(L, metatable, "__len", method(func(_ *lua.LState, v *vector) lua.LValue {
		return lua.LNumber(v.Len())
	}))
	interp.SetField(L, metatable, "__tostring", method(func(_ *lua.LState, v *vector) lua.LValue {
		return lua.LString(append(floats.Format([]byte("["), v.Vector, ", ", 0), ']'))
	}))
	interp.SetFastPaths(metatable, interp.FastPaths{Element: readElement})
	return metatable
}

// readElement is the fast path of __index.
func readElement(object *lua.LUserData, position int) (float64, bool) {
	if v, ok := object.Value.(*vector); ok && position <= v.Len() {
		return v.At(position - 1), true
	}
	return 0, false
}

func (v *vector) index(key lua.LValue) (int, bool) {
	number, ok := key.(lua.LNumber)
	position := int(number)
	return position - 1, ok && lua.LNumber(position) == number && 1 <= position && position <= v.Len()
}

func (b *Binding) setElement(L *lua.LState, v *vector) lua.LValue {
	index, ok := v.index(L.Get(2))
	if !ok {
		b.Raise(L, fault.New(fault.Argument,
			"a vector has positions 1 to %d and cannot grow, so %s is none; v:totable() gives a list that can",
			v.Len(), fault.Quote(L.Get(2).String())))
	}
	number, err := bridge.ReadFloat(b.frame(L), L.Get(3))
	if err != nil {
		b.Raise(L, bridge.WithinItem(b.frame(L), err, index))
	}
	v.Set(index, number)
	return lua.LNil
}
