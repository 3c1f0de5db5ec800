package conformance

import (
	"runtime"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func inLua(want any, source string) Case { return Case{Source: both(source, ""), Want: want} }

func TestTheLengthOfALuaTable(t *testing.T) {
	run(t,
		inLua(list(0, 1, 65, 1), `return {#{[2] = 1}, #{1, [404] = 1}, #{1, [65] = 1}, #{1, [66] = 1}}`),
		inLua(list(2, 3, 4, 3),
			`return {#{nil, 2}, #{nil, nil, 3}, #{1, nil, [4] = 4}, #(function(...) return {...} end)(nil, nil, 3)}`),
		inLua(list(0, 3), `local t = {}; t[3] = 1; local before = #t; t[1] = 1; return {before, #t}`),
		inLua(1, `local k, source = 0, "1"; for _ = 1, 12 do source = "{" .. ("[k] = 0, "):rep(24) .. "[true] = " .. source .. "}" end
			local t = assert(loadstring("local k = 0; return " .. source))(); for _ = 1, 12 do t = t[true] end; return t`),
		inLua(100000, `local q, head = {1}, 1; while head < 100000 do q[#q + 1] = true; q[head] = nil; head = head + 1 end; return #q`),
		inLua(list(1, 7, 500, 20240101, "x"), `local t, keys = {x = 1, [20240101] = 1, [500] = 1, [7] = 1, 1}, {}
			for key in pairs(t) do keys[#keys + 1] = key end; return keys`),
	)
}

func TestFarKeysDoNotShow(t *testing.T) {
	const far = `local t = {}; t[20240101] = 1; `
	run(t,
		inLua("[null,null,3]", `local t = {}; t[3] = 3; return json.encode(t)`),
		inLua(list(nil, 2), `local t = {}; t[2] = 2; return t`),
		inLua(100, `local t = {}; for i = 100, 2, -1 do t[i] = i end; return #json.decode(json.encode(t))`),
		inLua("{}", `local t = json.decode("{}"); t[900] = 1; t[900] = nil; return json.encode(t)`),
		Case{Source: both(far+`return json.encode(t)`, ""), Code: fault.Argument, Message: "scattered integer keys"},
		inLua("called", far+`local m = {}; setmetatable(t, m); function m.__call() return "called" end; return t()`),
		inLua("global", far+`local m = {}; setmetatable(t, m); setfenv(function() __tostring = function() return "global" end end, m)(); return tostring(t)`),
		inLua(true, far+`package.seeall(t); local other = {[900] = 1}; return t.print == print and other.print == nil`),
		inLua(true, `local m = {__index = function() error("here", 2) end, __newindex = function() error("here", 2) end}
			local t = setmetatable({[900] = 1}, m)
			local _, read = pcall(function() return (t[1]) end)
			local _, written = pcall(function() t[1] = 1 end)
			return read:find(":3: here") ~= nil and written:find(":4: here") ~= nil`),
		Case{Source: both(`local t, k = {}, 1; t.items[k] = 1`, ""), Code: script.Runtime,
			Message: "index field 'items' (a nil value)"},
	)
}

func TestAGoModuleSeesOrdinaryTables(t *testing.T) {
	engine := luavm.Engine(luavm.WithSetup(func(L *lua.LState) error {
		L.SetGlobal("sum", L.NewFunction(func(L *lua.LState) int {
			table, sum := L.CheckTable(1), lua.LNumber(0)
			for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
				sum += value.(lua.LNumber) + table.RawGet(key).(lua.LNumber)
				if err := L.CallByParam(lua.P{Fn: L.Get(2)}, key); err != nil || table.Metatable != lua.LNil {
					L.RaiseError("%v, with the metatable %v", err, table.Metatable)
				}
			}
			L.Push(sum)
			return 1
		}))
		return nil
	}))
	got, err := start(t, engine, script.Config{}).Eval(t.Context(), `local t = {[5000] = 1}
		for i = 1, 99 do t["k" .. i] = 1 end
		return sum(t, function(key) if key ~= "k1" and key ~= "k2" then t[key] = nil end end)`)
	if got != 200.0 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

// heapAfterSessions gives the live heap after a plugin has served so many calls, and then so many in all.
func heapAfterSessions(t testing.TB, first, all int) (early, late uint64) {
	vm := start(t, engines[0], script.Config{})
	err := vm.Run(t.Context(), "sessions.lua", `local byName, byID, queue = {}, {}, {}
		function serve(id)
			byName["user" .. id], byID[id * 7], queue[id] = {id = id}, id, id
			byName["user" .. id - 100], byID[(id - 100) * 7], queue[id - 100] = nil, nil, nil
		end`)
	for id := 1; id <= all && err == nil; id++ {
		_, err = script.Call[struct{}](t.Context(), vm, "serve", id)
		if id == first || id == all {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			early, late = late, stats.HeapAlloc
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return early, late
}

func TestASessionTableDoesNotGrow(t *testing.T) {
	if early, late := heapAfterSessions(t, 10_000, 100_000); late > early+256<<10 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
}

func BenchmarkSessionTable(b *testing.B) {
	for b.Loop() {
		early, late := heapAfterSessions(b, 10_000, 1_000_000)
		b.ReportMetric(float64(early)/1024, "KiB-after-10k")
		b.ReportMetric(float64(late)/1024, "KiB-after-1M")
	}
}
