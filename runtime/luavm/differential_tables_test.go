package luavm

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// tablePrelude prints only what Lua specifies: a length may be any border, and a traversal has no order.
const tablePrelude = `
objects = {{}, {}, {}}
local function name(k)
	for i, o in ipairs(objects) do if rawequal(k, o) then return "o" .. i end end
	return type(k) == "number" and string.format("%.14g", k) or type(k) == "table" and "t" or tostring(k)
end
function out(...)
	local t = {}
	for i = 1, select("#", ...) do t[i] = name((select(i, ...))) end
	print(table.concat(t, " "))
end
function dump(t)
	local entries, sum = {}, 0
	for k, v in pairs(t) do
		assert(rawequal(rawget(t, k), v) and rawequal(t[k], v))
		entries[#entries + 1] = name(k) .. "=" .. name(v)
	end
	table.sort(entries)
	for _, entry in ipairs(entries) do for i = 1, #entry do sum = (sum * 31 + entry:byte(i)) % 1000003 end end
	local n = #t
	out(#entries, sum, (n == 0 or rawget(t, n) ~= nil) and rawget(t, n + 1) == nil, table.maxn(t), next(t) == nil)
end
function isList(t) local n = 0 for k in pairs(t) do if type(k) == "number" and k >= 1 then n = n + 1 end end
	for i = 1, n do if rawget(t, i) == nil then return false end end return true end
function prune(t, every, also)
	local seen, count = {}, 0
	for k in pairs(t) do
		assert(not seen[k]); seen[k], count = true, count + 1
		if #name(k) % every == 0 or also and type(k) == "number" and k % every == 0 then t[k] = nil end
	end
	out(count)
end
function same() return true end
function reset()
	A, B, spare, log = {}, {}, {[7] = "spare", [900000] = "far"}, 0
	metas = {{}, {__index = function(t, k) return "default" end}, {__index = spare}, {__newindex = spare},
		{__newindex = function(t, k, v) log = log + 1; rawset(t, k, v) end},
		{__eq = same, __call = function(t, k) return t[k] end}}
end
`

type tableGenerator struct{ *rand.Rand }

func (g tableGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g tableGenerator) key() string {
	return g.pick(fmt.Sprint(1+g.IntN(6)), fmt.Sprint(g.IntN(200)), fmt.Sprint(1000*g.IntN(5)), "7", "900000", "20240101",
		"2^26", "2^26 - 1", "-3", "0.5", `"x"`, `"k" .. 1`, "true", "objects[2]")
}

// fill replaces $T with a table, $K and $J with keys, $V with a value, $M with a metatable and $R with a range.
func (g tableGenerator) fill(template string) string {
	start := []int{1, 1, 2, 60, 5000, 1<<26 - 50}[g.IntN(6)]
	step := []int{1, 1, 2, 10, 70, 1009}[g.IntN(6)]
	end := start + step*g.IntN(300)
	if g.IntN(3) == 0 {
		start, end, step = end, start, -step
	}
	return strings.NewReplacer(
		"$T", g.pick("A", "A", "B"), "$K", g.key(), "$J", g.key(), "$V", g.pick("1", `"v"`, "false", "nil", "nil"),
		"$M", fmt.Sprintf("metas[%d]", 1+g.IntN(6)), "$R", fmt.Sprintf("%d, %d, %d", start, end, step),
	).Replace(template)
}

func (g tableGenerator) statement() string {
	return g.fill(g.pick(
		"$T[$K] = $V", "$T[$K] = $V", "$T[$K], B[$J] = $V, 2", "rawset($T, $K, $V)", "out($T[$K], rawget($T, $J))",
		"for i = $R do $T[i] = i end", "for i = $R do $T[i] = i end", "for i = $R do $T[i] = nil end",
		`for i = $R do $T["k" .. i] = $V end`, "for i = $R do $T[i + 3] = i; $T[i] = nil end",
		"prune($T, 1)", "prune($T, 2, true)", "prune($T, 3, true)", "dump($T)", "dump(spare)",
		"for i = 1, 40 do local k = next($T); if k ~= nil then local v = $T[k]; rawset($T, k, nil); rawset($T, k, v) end end",
		"setmetatable($T, $M)", "setmetatable($T, $M)", "setmetatable($T, nil)",
		"out(getmetatable($T) == $M, getmetatable($T) == nil)",
		"$M.__eq = same", "$M.__eq = nil", "out(A == B)", "out((pcall($T, $K)))", `$M["__" .. "call"] = same`,
		"do local m = $M; function m:__unm() return rawget(self, 7) end end", "out((pcall(function() return -$T end)))",
		"$M.__index = nil", "$M.__index = {[20240101] = 5}", "$M.__newindex = nil", "$M[$K] = $V",
		"$T = {[$K] = $V, 1, x = 2, [$J] = 3, nil, 4}", "$T = {[$K] = 1, [$J] = 2}", "$T = {1, 2, [$K] = 3, unpack({5, 6})}",
		"if isList($T) then table.insert($T, 8); table.insert($T, 1, 9); out(#$T, table.remove($T, 1), table.remove($T)) end",
		"do local t, k = $T, $K; t[k] = (function() k = $J; return 6 end)() end", "out(unpack($T, 899999, 900001))",
	))
}

func randomTableProgram(seed int) string {
	g := tableGenerator{rand.New(rand.NewPCG(uint64(seed), 1))}
	var text strings.Builder
	for range 25 {
		text.WriteString(g.statement() + ";\n")
	}
	return fmt.Sprintf("print('program %d'); reset(); assert(loadstring([==[%sdump(A); dump(B); out(log)]==]))();\n", seed,
		&text)
}

func TestRandomTableProgramsAgreeWithLua(t *testing.T) {
	compareWithLua(t, *programCount/3, tablePrelude, randomTableProgram)
}

func TestRandomTableProgramsAgreeWithLuaUnderASetup(t *testing.T) {
	// A stock table has a slot for each index below its greatest, so the large ones are made smaller.
	large := regexp.MustCompile(`2\^26|\b\d{6,}\b`)
	smaller := func(source string) string {
		return large.ReplaceAllStringFunc(source, func(numeral string) string {
			return "(" + numeral + " % 3001 + 3000)"
		})
	}
	compareWithLua(t, *programCount/6, smaller(tablePrelude), func(seed int) string {
		return smaller(randomTableProgram(seed))
	}, withStockTables)
}
