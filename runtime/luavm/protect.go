package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// callOnce is a protected call with one result. It catches a stop too.
func callOnce(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError) {
	L.Push(function)
	for _, arg := range args {
		L.Push(arg)
	}
	if failure := interp.Protect(L, len(args), 1, nil); failure != nil {
		return lua.LNil, failure
	}
	defer L.Pop(1)
	return L.Get(-1), nil
}

// callBack is callOnce for a callback, to which the host may have given a context of its own.
func (m *machine) callBack(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError) {
	m.contexts.enter(L)
	defer m.contexts.leave()
	return callOnce(L, function, args)
}

// callUnlessStopped is callOnce, except that it does not catch the error which stops the script.
func (m *machine) callUnlessStopped(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError) {
	result, failure := callOnce(L, function, args)
	m.vm.CheckStop(L)
	return result, failure
}

// pcall and xpcall are the forms of those functions for the engine's own loop; see interp.NewPcall.
func (m *machine) pcall(L *lua.LState) int {
	stdlib.Any(L, 1)
	failure := interp.Protect(L, L.GetTop()-1, lua.MultRet, nil)
	m.vm.CheckStop(L)
	if failure != nil {
		L.Push(failure.Object)
	}
	L.Insert(lua.LBool(failure == nil), 1)
	return L.GetTop()
}

func (m *machine) xpcall(L *lua.LState) int {
	handler := stdlib.Any(L, 2)
	L.Remove(2)
	count := m.pcall(L)
	if L.Get(1) == lua.LFalse {
		handled, failure := m.callUnlessStopped(L, handler, []lua.LValue{L.Get(2)})
		if failure != nil {
			handled = lua.LString("error in error handling")
		}
		L.Replace(2, handled)
	}
	return count
}
