package adapter

import (
	"math/big"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// null is what json.null holds.
type null struct{}

func (f *frame) Nothing() bridge.Value                 { return nil }
func (f *frame) NoAnswer() bridge.Value                { return lua.LNil }
func (f *frame) NewBool(truth bool) bridge.Value       { return lua.LBool(truth) }
func (f *frame) NewNumber(number float64) bridge.Value { return interp.Number(f.thread, number) }
func (f *frame) NewBigInt(wide *big.Int) bridge.Value  { return lua.LString(bridge.FormatWide(wide)) }
func (f *frame) NewBytes(data []byte) bridge.Value     { return lua.LString(data) }

func (f *frame) NewText(text string) (bridge.Value, error) {
	return lua.LString(f.binding.detached(text)), nil
}

func (f *frame) NewUnits16(units []uint16) bridge.Value { return unitList(f.thread, units) }
func (f *frame) NewUnits32(units []uint32) bridge.Value { return unitList(f.thread, units) }

func (f *frame) NewFunction(function *bridge.Function) bridge.Value {
	return f.binding.function(f.thread, function)
}

func (f *frame) Null() bridge.Value {
	if f.binding.null == nil {
		metatable := sealedMetatable(f.thread, "null")
		interp.SetField(f.thread, metatable, "__tostring", constantFunction(f.thread, lua.LString("null")))
		f.binding.null = &lua.LUserData{Value: null{}, Env: f.thread.Env, Metatable: metatable}
	}
	return f.binding.null
}

func unitList[U uint16 | uint32](L *lua.LState, units []U) *lua.LTable {
	return interp.MakeNumbers(L, len(units), func(i int) float64 { return float64(units[i]) })
}

func (f *frame) NewList(items []bridge.Value) bridge.Value {
	return interp.MakeList(f.thread, len(items), func(i int) lua.LValue { return luaValue(items[i]) })
}

func (f *frame) NewShortList(items [bridge.ShortList]bridge.Value, count int) bridge.Value {
	return f.NewList(items[:count])
}

func (f *frame) NewTextList(texts []string) bridge.Value {
	if f.binding.instance.CountsMemory {
		return interp.MakeList(f.thread, len(texts), func(i int) lua.LValue {
			return lua.LString(f.binding.detached(texts[i]))
		})
	}
	return interp.NewTextList(f.thread, texts)
}

// NewMap marks the table as a map, since an empty one could otherwise not be told from a list when it is read back.
func (f *frame) NewMap(keys []string, values []bridge.Value) (bridge.Value, error) {
	if shape := f.binding.shapeOfMap(keys); shape != nil {
		table := interp.NewRecord(f.thread, shape, values, 2) // scripts often add a field or two
		interp.MarkAsMap(table)
		return table, nil
	}
	table := interp.NewTable(f.thread, 0, len(keys))
	interp.MarkAsMap(table)
	for i, key := range keys {
		if value := luaValue(values[i]); value != lua.LNil {
			interp.SetField(f.thread, table, f.binding.detached(key), value)
		}
	}
	return table, nil
}

// sealedMetatable makes a metatable that getmetatable does not reveal, so that a script cannot call a metamethod on the
// wrong value.
func sealedMetatable(L *lua.LState, typeName string) *lua.LTable {
	metatable := interp.NewTable(L, 0, 6)
	interp.SetField(L, metatable, "__metatable", lua.LString(typeName))
	return metatable
}

func constantFunction(L *lua.LState, result lua.LValue) *lua.LFunction {
	return L.NewFunction(func(L *lua.LState) int {
		L.Push(result)
		return 1
	})
}
