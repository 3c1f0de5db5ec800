package compile

import (
	"context"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

func result(source string, compile func([]ast.Stmt, string) (*lua.FunctionProto, error)) (text string) {
	defer func() {
		if recover() != nil {
			text = "a panic"
		}
	}()
	chunk, err := parse.Parse(strings.NewReader(source), "test")
	if err != nil {
		return err.Error()
	}
	proto, err := compile(chunk, "test")
	if err != nil {
		return err.Error()
	}
	L := lua.NewState()
	defer L.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	L.SetContext(ctx)
	if err := L.CallByParam(lua.P{Fn: L.NewFunctionFromProto(proto), NRet: 1, Protect: true}); err != nil {
		return err.Error()
	}
	return L.Get(-1).String()
}

// When the stock compiler gets all of a repair's cases right, that repair can go.
func TestEachRepairIsRightAndStillNeeded(t *testing.T) {
	fifty := strings.Repeat("1,", 50)
	for _, c := range []struct{ repair, source, want string }{
		{"assignThroughTemporaries", `local a, b = 1, 2; a, b = b, a; return a * 10 + b`, "21"},
		{"writesEarly", `local x, y = 1, 2; x = (y or y) and x; return x`, "1"},
		{"writesEarly", `local function less(a, b) return a < b end
			local inside = true; inside = inside and (less(3, 2) and less(2, 5)); return inside`, "false"},
		{"scopeAfterFunction", `local function f() return 1 end; local f = function() return f() + 1 end; return f()`, "2"},
		{"threeLoopValues", `local t, n = {a = 1, b = 2}, 0; do local _, _, _ = 1, 2, "a" end
			for k, v in next, t do n = n + 1 end; return n`, "2"},
		{"threeLoopValues", `local function m() return {each = string.gmatch} end
			for x in m().each("a", ".") do return x end`, "a"},
		{"dropDeadBranch", `for _ in pairs({1}) do if false then local x end end; return "reached"`, "reached"},
		{"startWithoutJump", `local n = 0; for i = 1, 3 do for _ in pairs({1}) do break end; n = n + 1 end; return n`, "3"},
		{"closeAfterBreak", `local f; while true do do local x = 1; f = function() return x end
			break end end; local y = 2; return f()`, "1"},
		{"closeOnlyWhatGotoLeaves", `local n = 0; local function get() return n end
			for i = 1, 2 do goto next; local x; ::next:: end; n = 5; return get()`, "5"},
		{"decimalLiteral", `return 0010`, "10"},
		{"decimalLiteral", `return 1e999 > 1e308`, "true"},
		{"splitConstructor", `return #{1, x = unpack({7, 8})}`, "1"},
		{"splitConstructor", `local function f() return 7, 8 end; local t = {` + fifty + `f()}; return #t * 10 + t[1]`,
			"521"},
		{"splitConstructor", `return ({` + fifty + `x = {}})[1]`, "1"},
		{"splitConstructor", `return #{` + strings.Repeat(fifty, 600) + `}`, "30000"},
		// The stock table.remove takes the last slot, and so shows whether an empty one was kept.
		{"storeByCall", `local t = {1, 2, 3}; t[#t] = nil; return table.remove(t)`, "2"},
		{"storeByCall", `local h = {items = {1, 2, 3}}; h.items[1], h.items[3] = h.items[3], nil
			return table.remove(h.items) * 10 + h.items[1]`, "23"},
		{"mayBeConstant", `local t = {}; pcall(function() local same = t; (12).x = 3 end); return t.x`, "nil"},
		{"negativeZeroByCall", `local a, b = 0, -0; return 1 / a > 1 / b`, "true"},
		{"negativeZeroByCall", `local a, b = (2 - 2) * -1, 0; return 1 / a < 1 / b`, "true"},
		{"moduloByCall", `local a = 5.5; return a % 0.1`, "0"},
		{"powerByCall", `return 9 ^ 1.5`, "27"},
		{"powerByCall", `local n = 308; return 10 ^ n == 1e308 and -3 ^ 2 ^ 1.5 < 0 and 2 ^ 9999 > 1e308`, "true"},
		{"convertBounds", `local n = 0; for i = 1, "3" do n = i end; return n`, "3"},
		{"concatByCall", `return 1234567.5 .. " " .. 1 / 0`, "1234567.5 inf"},
	} {
		if got := result(c.source, Chunk); got != c.want {
			t.Errorf("%s: %.200s gives %s, want %s", c.repair, c.source, got, c.want)
		}
		if result(c.source, lua.Compile) == c.want {
			t.Errorf("%s: the stock compiler no longer needs this repair: %.200s", c.repair, c.source)
		}
	}
}
