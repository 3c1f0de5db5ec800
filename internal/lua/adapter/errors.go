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
		if metatable, ok := interp.Metatable(table).(*lua.LTable); ok {
			return payload[cause](metatable.RawGetString(causeKey)).err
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
	table := L.CreateTable(0, 4)
	table.RawSetString("code", lua.LString(report.Code))
	table.RawSetString("message", lua.LString(report.Message))
	if report.Position.Path != "" {
		table.RawSetString("path", lua.LString(report.Position.Path))
	}
	for name, number := range report.Numbers {
		table.RawSetString(name, lua.LNumber(number))
	}
	metatable := L.CreateTable(0, 4)
	metatable.RawSetString(causeKey, &lua.LUserData{Value: cause{err}, Env: L.Env, Metatable: lua.LNil})
	metatable.RawSetString("__tostring", L.NewFunction(errorText))
	metatable.RawSetString("__concat", L.NewFunction(concatError))
	metatable.RawSetString("__index", L.NewFunction(stringMethod))
	table.Metatable = metatable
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
		return lua.LString(value.(*lua.LTable).RawGetString("message").String())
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
	if library, ok := L.GetMetaField(lua.LString(""), "__index").(*lua.LTable); ok {
		method = library.RawGet(L.Get(2))
	}
	if method.Type() != lua.LTFunction {
		return 0
	}
	L.Push(L.NewFunction(func(L *lua.LState) int {
		L.Replace(1, messageOf(L.Get(1)))
		L.Insert(method, 1)
		L.Call(L.GetTop()-1, lua.MultRet)
		return L.GetTop()
	}))
	return 1
}
