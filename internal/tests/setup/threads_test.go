package setup

import (
	"sync"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

var threadCases = []struct{ name, source, want string }{
	{"a handler leaves the failed calls' locals alone", `local get
		local function fail() local a, b, c = 1, 2, 3; get = function() return a, b, c end; return a + nil end
		return {kit.handle(function() local p, q = 7, 8; fail() end, function() return "handled" end), get()}`,
		"[handled 1 2 3]"},
	{"a handler's result arrives from any depth", `
		local function dive(n) if n == 0 then return n.field end return (dive(n - 1)) end
		pcall(dive, 5)
		return kit.handle(function() dive(5) end, function() return "handled" end)`, "handled"},
	{"a callback follows a closed thread", `kit.aside(function() end); return call(function() return 5 end)`, "5"},
	{"a failed coroutine's closures keep their values", `local get
		local co = coroutine.create(function()
			local a, b = 1, "s"; get = function() return a, b end; coroutine.yield(); return a + {}
		end)
		coroutine.resume(co); kit.resume(co)
		return {coroutine.status(co), get()}`, "[dead 1 s]"},
	{"a coroutine goes on after SetContext", `
		local co = coroutine.create(function() return coroutine.yield(coroutine.yield() + 1) + 1 end)
		coroutine.resume(co); kit.renew(co)
		return {kit.resume(co, nil, 1), kit.resume(co, nil, 5)}`, "[2 6]"},
	{"a coroutine obeys the context that it is given", `
		local co = coroutine.create(function() coroutine.yield(); while true do end end)
		coroutine.resume(co)
		return kit.within(co)`, "eval:2: context deadline exceeded"},
	{"a suspended coroutine takes a call", `
		local co = coroutine.wrap(function() return coroutine.yield(kit.listen(function() return 3 end)) end)
		return {co()(), co(8)}`, "[3 8]"},
	{"a running coroutine is not resumed", `local co
		co = coroutine.create(function() return {coroutine.wrap(function() return kit.resume(co, nil, 1) end)()} end)
		return select(2, coroutine.resume(co))`, "[cannot resume non-suspended coroutine]"},
	{"a dead coroutine is not resumed", `local thread, inner = kit.thread()
		kit.resume(thread, function() inner = coroutine.running(); coroutine.yield() end)
		coroutine.resume(inner)
		return kit.resume(thread)`, "cannot resume dead coroutine"},
	{"an error closes the stock loop's upvalues", `
		pcall(kit.aside(kit.load [[local n = 0
			return function() local v = "kept"; get = function() return v end; n = n + 1; error("x") end]]))
		return (function() local a, b, c, d, e, f = 1.5, 2.5, 3.5, 4.5, 5.5, 6.5; return (get()) end)()`, "kept"},
	{"the stock loop cannot yield past ours", `
		local pause = kit.aside(kit.load "local n = 0; return function() return 1 + coroutine.yield(n) end")
		return {coroutine.resume(coroutine.create(function() return pcall(pause) end))}`,
		"[true false attempt to yield across metamethod/C-call boundary]"},
	{"both loops run one function at once", `local thread = kit.thread()
		kit.resume(thread, kit.load [[
			function nap(x) local a = x + 1; local b = a * 2; if x > 0 then coroutine.yield() end return a + b end
			return (nap(1))]])
		return {nap(0), kit.resume(thread)}`, "[3 6]"},
	{"a stock function makes proper tail calls", `
		kit.aside(kit.load "function down(n) if n == 0 then return 'end' end return down(n - 1) end")
		return down(1e4)`, "end"},
	{"a stock function keeps its Proto", `local f = kit.load "return 42"; return {f(), kit.copy(f)}`, "[42 42]"},
	{"a wrong count of results spares the caller", `local a, b = 1.5, 2.5; kit.miscount(); return {a, b}`, "[1.5 2.5]"},
	{"a hook outlasts a module's thread", `local count = 0
		debug.sethook(function() count = count + 1 end, "", 1)
		kit.aside(function() end)
		local before = count
		for _ = 1, 100 do end
		debug.sethook()
		return count - before >= 100`, "true"},
}

func TestModulesAndScriptsShareThreads(t *testing.T) {
	c := script.Config{Trusted: true, Globals: map[string]any{"call": func(f func() int) int { return f() }}}
	for _, test := range threadCases {
		t.Run(test.name, func(t *testing.T) {
			vm := start(t, luaEngine, c)
			want(t, vm, test.source, test.want)
			want(t, vm, `coroutine.wrap(function() return call(function() return 7 end) end)()`, "7")
		})
	}
}

func TestManyVMsRunOneProtoOfTheStockCompiler(t *testing.T) {
	compiler := lua.NewState()
	defer compiler.Close()
	chunk, err := compiler.LoadString(`local t = {n = 0}; for i = 1, 100 do t.n = t.n + i end; total = t.n`)
	if err != nil {
		t.Fatal(err)
	}
	engine := luavm.Engine(luavm.WithSetup(func(L *lua.LState) error {
		L.SetGlobal("sum", L.NewFunctionFromProto(chunk.Proto))
		return nil
	}))
	var running sync.WaitGroup
	for range 4 {
		vm := start(t, engine, script.Config{})
		running.Go(func() { want(t, vm, `sum(); return total`, "5050") })
	}
	running.Wait()
}
