package adapter

import (
	"math/big"
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// frame implements bridge.Frame. It reads arguments straight from the thread's stack, so one frame serves all of a
// thread's calls.
type frame struct {
	binding *Binding
	thread  *lua.LState
}

func (f *frame) Instance() *bridge.Instance { return f.binding.instance }
func (f *frame) Args() int                  { return f.thread.GetTop() }
func (f *frame) Arg(index int) bridge.Value { return f.thread.Get(index + 1) }
func (f *frame) Current() bridge.Frame      { return f.binding.frame(f.thread.G.CurrentThread) }

func (f *frame) Call(function bridge.Value, args []bridge.Value) (bridge.Value, error) {
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = luaValue(arg)
	}
	result, failure := f.binding.Protect(f.thread, luaValue(function), values)
	if failure != nil {
		thrown := &bridge.Thrown{From: f.Instance(), Value: failure.Object, Message: failure.Object.String(), Cause: failure}
		if cause := Cause(failure.Object); cause != nil {
			thrown.Message, thrown.Cause = cause.Error(), cause
		}
		return nil, thrown
	}
	return result, nil
}

func (f *frame) Kind(v bridge.Value) bridge.Kind {
	switch v := v.(type) {
	case *lua.LNilType, nil:
		return bridge.KindNil
	case lua.LBool:
		return bridge.KindBool
	case lua.LNumber:
		return bridge.KindNumber
	case lua.LString:
		return bridge.KindString
	case *lua.LFunction:
		return bridge.KindFunction
	case *lua.LTable:
		return f.tableKind(v)
	case *lua.LUserData:
		switch v.Value.(type) {
		case *vector:
			return bridge.KindVector
		case *bridge.Object:
			return bridge.KindObject
		case null:
			return bridge.KindNull
		}
	}
	return bridge.KindOther
}

func (f *frame) tableKind(table *lua.LTable) bridge.Kind {
	greatest, otherKeys := interp.Indexes(table)
	if record := f.binding.asLazy(table); record != nil {
		otherKeys += len(record.keys)
	}
	switch {
	case greatest > 0 && (otherKeys > 0 || isSparse(table)):
		return bridge.KindOther
	case greatest > 0:
		return bridge.KindList
	case otherKeys > 0 || interp.IsMarkedAsMap(table):
		return bridge.KindMap
	}
	return bridge.KindEmpty
}

// isSparse tells a table keyed by ids from a list with a few nils in it.
func isSparse(table *lua.LTable) bool {
	const mostEmpty = 10
	length, _ := interp.Indexes(table)
	if length <= mostEmpty {
		return false
	}
	filled := interp.CountIndexes(table)
	return 2*filled < length && length-filled > mostEmpty
}

func (f *frame) Describe(v bridge.Value) string {
	switch kind := f.Kind(v); kind {
	case bridge.KindNil:
		return "nil"
	case bridge.KindNull:
		return "json.null"
	case bridge.KindVector:
		return "a vector"
	case bridge.KindList:
		return "a list"
	case bridge.KindObject:
		return "a " + f.Object(v).Class.Name
	default:
		if table, isTable := v.(*lua.LTable); isTable && kind == bridge.KindOther {
			if isSparse(table) {
				return "a table with scattered integer keys; make them strings with tostring"
			}
			return "a table with both list items and other keys"
		}
		return "a " + luaValue(v).Type().String()
	}
}

func (f *frame) Bool(v bridge.Value) (value, ok bool) {
	truth, ok := v.(lua.LBool)
	return bool(truth), ok
}

func (f *frame) Number(v bridge.Value) (float64, bool) {
	number, ok := v.(lua.LNumber)
	return float64(number), ok
}

func (f *frame) Text(v bridge.Value) (text string, ok bool, invalid error) {
	s, ok := v.(lua.LString)
	return string(s), ok, nil
}

func (f *frame) Bytes(v bridge.Value) ([]byte, bool) {
	s, ok := v.(lua.LString)
	return interp.Bytes(string(s)), ok
}

func (f *frame) BigInt(bridge.Value) (*big.Int, bool)  { return nil, false }
func (f *frame) Units16(bridge.Value) ([]uint16, bool) { return nil, false }
func (f *frame) Units32(bridge.Value) ([]uint32, bool) { return nil, false }

// Lua has none of the kinds of value that these methods read.
func (f *frame) Entries(bridge.Value) ([]bridge.Entry, error) { return nil, nil }
func (f *frame) UnixMilli(bridge.Value) float64               { return 0 }
func (f *frame) ElementKind(bridge.Value) reflect.Kind        { return reflect.Invalid }

func (f *frame) Vector(v bridge.Value) (floats.Vector, bool) {
	if held := payload[*vector](v); held != nil {
		return held.Vector, true
	}
	return floats.Vector{}, false
}

func (f *frame) Object(v bridge.Value) *bridge.Object { return payload[*bridge.Object](v) }

func payload[T any](v bridge.Value) (held T) {
	if data, ok := v.(*lua.LUserData); ok {
		held, _ = data.Value.(T)
	}
	return held
}

// Len goes by the greatest key, and not by #, so that no item is left out.
func (f *frame) Len(list bridge.Value) int {
	greatest, _ := interp.Indexes(list.(*lua.LTable))
	return greatest
}

func (f *frame) Item(list bridge.Value, index int) bridge.Value {
	return interp.Item(list.(*lua.LTable), index+1)
}

func (f *frame) Keys(v bridge.Value) (keys []string, err error) {
	table := v.(*lua.LTable)
	if err := f.binding.tryFill(f.thread, table); err != nil {
		return nil, err
	}
	if _, count := interp.Indexes(table); count > 0 {
		keys = make([]string, 0, count)
	}
	for key := range interp.Pairs(table) {
		name, ok := key.(lua.LString)
		if !ok {
			return nil, &bridge.WrongType{Want: "a table whose keys are strings", Got: "a key that is " + f.Describe(key)}
		}
		keys = append(keys, string(name))
	}
	return keys, nil
}

func (f *frame) Get(table bridge.Value, key string) bridge.Value {
	f.binding.Fill(f.thread, table.(*lua.LTable))
	return interp.Field(table.(*lua.LTable), key)
}
