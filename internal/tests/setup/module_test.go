package setup

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

type userKey struct{}

// loadKit is a module as they are published for gopher-lua: it knows nothing of Sennit.
func loadKit(L *lua.LState) int {
	counter := L.NewTypeMetatable("counter")
	L.SetField(counter, "__index", L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{"add": addToCounter}))
	L.Push(L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
		"counter": newCounter, "keys": keys, "try": try, "run": run, "spawn": spawn,
		"wait": wait, "wait_derived": waitDerived, "get": get, "context": describeContext,
		"handle": handle, "load": load, "aside": aside, "thread": newThread, "resume": resume, "renew": renew,
		"within": within, "listen": listen, "copy": copyFunction, "miscount": func(*lua.LState) int { return 5 },
	}))
	return 1
}

func newCounter(L *lua.LState) int {
	data := L.NewUserData()
	data.Value = new(int)
	L.SetMetatable(data, L.GetTypeMetatable("counter"))
	L.Push(data)
	return 1
}

func addToCounter(L *lua.LState) int {
	total, step := L.CheckUserData(1).Value.(*int), L.CheckInt(2)
	if step < 0 {
		L.ArgError(2, "negative step")
	}
	*total += step
	L.Push(lua.LNumber(*total))
	return 1
}

func keys(L *lua.LState) int {
	var names []string
	L.CheckTable(1).ForEach(func(key, _ lua.LValue) { names = append(names, key.String()) })
	slices.Sort(names)
	L.Push(lua.LString(strings.Join(names, " ")))
	return 1
}

func try(L *lua.LState) int {
	L.Push(lua.LBool(L.CallByParam(lua.P{Fn: L.CheckFunction(1), Protect: true}) == nil))
	return 1
}

func run(L *lua.LState) int {
	if err := L.DoString(L.CheckString(1)); err != nil {
		L.RaiseError("cannot run: %v", err)
	}
	return L.GetTop() - 1
}

func spawn(L *lua.LState) int {
	thread, _ := L.NewThread()
	_, _, values := L.Resume(thread, L.CheckFunction(1))
	L.Push(lua.LNumber(len(values)))
	return 1
}

func wait(L *lua.LState) int {
	<-L.Context().Done()
	return 0
}

func waitDerived(L *lua.LState) int {
	ctx, cancel := context.WithTimeout(L.Context(), time.Hour)
	defer cancel()
	<-ctx.Done()
	return 0
}

func get(L *lua.LState) int {
	request, err := http.NewRequestWithContext(L.Context(), http.MethodGet, L.CheckString(1), nil)
	if err != nil {
		L.ArgError(1, err.Error())
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	L.Push(lua.LNumber(response.StatusCode))
	return 1
}

func describeContext(L *lua.LState) int {
	user, _ := L.Context().Value(userKey{}).(string)
	_, bounded := L.Context().Deadline()
	L.Push(lua.LString(user))
	L.Push(lua.LBool(bounded && L.Context().Err() == nil))
	return 2
}

// handle returns what a handler makes of a function's error.
func handle(L *lua.LState) int {
	err := L.CallByParam(lua.P{Fn: L.Get(1), Protect: true, Handler: L.CheckFunction(2)})
	L.Push(err.(*lua.ApiError).Object)
	return 1
}

func load(L *lua.LState) int {
	function, err := L.LoadString(L.CheckString(1))
	if err != nil {
		L.ArgError(1, err.Error())
	}
	L.Push(function)
	return 1
}

// aside calls a function on a thread that it then closes, as modules do that make a Go function of a Lua one.
func aside(L *lua.LState) int {
	thread, _ := L.NewThread()
	defer thread.Close()
	thread.Push(L.Get(1))
	thread.Call(0, 1)
	L.Push(thread.Get(-1))
	return 1
}

func newThread(L *lua.LState) int {
	thread, _ := L.NewThread()
	L.Push(thread)
	return 1
}

// resume takes a thread, the function for a new one, and a value. It returns the first result, or the error.
func resume(L *lua.LState) int {
	_, err, values := L.Resume(L.CheckThread(1), L.OptFunction(2, nil), L.Get(3))
	if err != nil {
		values = []lua.LValue{err.(*lua.ApiError).Object}
	}
	L.Push(values[0])
	return 1
}

func renew(L *lua.LState) int {
	L.CheckThread(1).SetContext(L.Context())
	return 0
}

// within resumes a thread for a short time.
func within(L *lua.LState) int {
	ctx, cancel := context.WithTimeout(L.Context(), 10*time.Millisecond)
	defer cancel()
	L.CheckThread(1).SetContext(ctx)
	return resume(L)
}

// listen returns a function that calls the listener on the thread that has registered it.
func listen(L *lua.LState) int {
	listener := L.CheckFunction(1)
	L.Push(L.NewFunction(func(firing *lua.LState) int {
		L.Push(listener)
		L.Call(0, 1)
		L.XMoveTo(firing, 1)
		return 1
	}))
	return 1
}

// copyFunction runs a function's Proto in another state.
func copyFunction(L *lua.LState) int {
	other := lua.NewState()
	defer other.Close()
	other.Push(other.NewFunctionFromProto(L.CheckFunction(1).Proto))
	other.Call(0, 1)
	L.Push(other.Get(-1))
	return 1
}
