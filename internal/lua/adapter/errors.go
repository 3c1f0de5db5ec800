package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// causeKey is where an error table's metatable keeps the Go error.
const causeKey = "__cause"

type cause struct{ err error }

// Cause returns the Go error that a raised value stands for, or nil if the script made the value.
func Cause(raised lua.LValue) error {
	if table, ok := raised.(*lua.LTable); ok {
		if metatable := interp.Metatable(table); metatable != nil {
			return payload[cause](interp.Field(metatable, causeKey)).err
		}
	}
	return nil
}

// Raise raises err in the script, as a table with its code, message and position. It does not return.
func (b *Binding) Raise(L *lua.LState, err error) {
	if thrown, ok := err.(*bridge.Thrown); ok && thrown.From == b.instance {
		L.Error(luaValue(thrown.Value), 0)
	}
	L.Error(errorTable(L, b.instance, err), 0)
}

func (f *frame) NewError(err error) bridge.Value { return errorTable(f.thread, f.Instance(), err) }

func errorTable(L *lua.LState, in *bridge.Instance, err error) *lua.LTable {
	report := in.Describe(err)
	table := interp.NewTable(L, 0, 4)
	interp.SetField(L, table, "code", lua.LString(report.Code))
	interp.SetField(L, table, "message", lua.LString(report.Message))
	if report.Position.Path != "" {
		interp.SetField(L, table, "path", lua.LString(report.Position.Path))
	}
	for name, number := range report.Numbers {
		interp.SetField(L, table, name, lua.LNumber(number))
	}
	metatable := interp.NewTable(L, 0, 4)
	interp.SetField(L, metatable, causeKey, &lua.LUserData{Value: cause{err}, Env: L.Env, Metatable: lua.LNil})
	interp.SetField(L, metatable, "__tostring", L.NewFunction(errorText))
	interp.SetField(L, metatable, "__concat", L.NewFunction(concatError))
	interp.SetField(L, metatable, "__index", L.NewFunction(stringMethod))
	interp.SetMetatableOf(L, table, metatable)
	return table
}

// raisePanic, when deferred, turns a panic into a Lua error. The engine's own errors are panics too, and pass through.
func (b *Binding) raisePanic(L *lua.LState) { b.raiseRecovered(L, recover()) }

func (b *Binding) raiseRecovered(L *lua.LState, recovered any) {
	switch recovered := recovered.(type) {
	case nil:
	case *lua.ApiError:
		panic(recovered)
	default:
		b.Raise(L, bridge.Panicked(recovered))
	}
}

// messageOf gives an error's message, and any other value as it is.
func messageOf(value lua.LValue) lua.LValue {
	if Cause(value) != nil {
		return lua.LString(interp.Field(value.(*lua.LTable), "message").String())
	}
	return value
}

func errorText(L *lua.LState) int {
	L.Push(messageOf(L.Get(1)))
	return 1
}

func concatError(L *lua.LState) int {
	left, right := messageOf(L.Get(1)), messageOf(L.Get(2))
	for _, side := range []lua.LValue{left, right} {
		if !lua.LVCanConvToString(side) {
			L.RaiseError("attempt to concatenate a %s value", side.Type())
		}
	}
	L.Push(lua.LString(lua.LVAsString(left) + lua.LVAsString(right)))
	return 1
}

// stringMethod lets code written for string errors call err:find(...) or err:match(...).
func stringMethod(L *lua.LState) int {
	method := lua.LNil
	if library, ok := interp.MetaField(L, lua.LString(""), "__index").(*lua.LTable); ok {
		method = interp.Get(library, L.Get(2))
	}
	if method.Type() != lua.LTFunction {
		return 0
	}
	L.Push(L.NewFunction(func(L *lua.LState) int {
		L.Replace(1, messageOf(L.Get(1)))
		L.Insert(method, 1)
		interp.Call(L, L.GetTop()-1, lua.MultRet)
		return L.GetTop()
	}))
	return 1
}
