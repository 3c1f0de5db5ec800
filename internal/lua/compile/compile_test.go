package compile

import (
	"context"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

func ours(source string) string {
	vm := interp.NewVM(interp.Options{MaxDepth: 200, ShortString: 1 << 20})
	L := vm.State()
	stdlib.Open(L, stdlib.Options{MaxBytes: 1 << 20})
	chunk, _ := parse.Parse(strings.NewReader(source), "test")
	proto, failure := Chunk(chunk, &interp.Source{Name: "test"})
	if failure != nil {
		return failure.Error()
	}
	L.Push(interp.NewFunction(proto, L.Env))
	if failure := interp.Protect(L, 0, 1, nil); failure != nil {
		return failure.Object.String()
	}
	return L.Get(-1).String()
}

func stock(source string) (text string) {
	defer func() {
		if recover() != nil {
			text = "a panic"
		}
	}()
	L := lua.NewState()
	defer L.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	L.SetContext(ctx)
	if err := L.DoString(source); err != nil {
		return err.Error()
	}
	return L.Get(-1).String()
}

// When the stock compiler gets all of a repair's cases right, that repair can go.
func TestEachRepairIsRightAndStillNeeded(t *testing.T) {
	fifty := strings.Repeat("1,", 50)
	for _, c := range []struct{ repair, source, want string }{
		{"assign", `local a, b = 1, 2; a, b = b, a; return a * 10 + b`, "21"},
		{"writesEarly", `local x, y = 1, 2; x = (y or y) and x; return x`, "1"},
		{"writesEarly", `local function less(a, b) return a < b end
			local inside = true; inside = inside and (less(3, 2) and less(2, 5)); return inside`, "false"},
		{"closure", `local function f() return 1 end; local f = function() return f() + 1 end; return f()`, "2"},
		{"genericFor", `local t, n = {a = 1, b = 2}, 0; do local _, _, _ = 1, 2, "a" end
			for k, v in next, t do n = n + 1 end; return n`, "2"},
		{"genericFor", `local function m() return {each = string.gmatch} end
			for x in m().each("a", ".") do return x end`, "a"},
		{"condition", `for _ in pairs({1}) do if false then local x end end; return "reached"`, "reached"},
		{"jump", `local n = 0; for i = 1, 3 do for _ in pairs({1}) do break end; n = n + 1 end; return n`, "3"},
		{"jump", `local f; while true do do local x = 1; f = function() return x end
			break end end; local y = 2; return f()`, "1"},
		{"jump", `local n = 0; local function get() return n end
			for i = 1, 2 do goto next; local x; ::next:: end; n = 5; return get()`, "5"},
		{"expr", `return 0010`, "10"},
		{"expr", `return 1e999 > 1e308`, "true"},
		{"constructor", `return #{1, x = unpack({7, 8})}`, "1"},
		{"constructor", `local function f() return 7, 8 end; local t = {` + fifty + `f()}; return #t * 10 + t[1]`,
			"521"},
		{"constructor", `return ({` + fifty + `x = {}})[1]`, "1"},
		{"constructor", `return #{` + strings.Repeat(fifty, 600) + `}`, "30000"},
		{"expr", `local t = {}; (12).x = 3; return t.x`, "test:1: attempt to index a number value"},
		{"expr", `local a, b = 0, -0; return 1 / a > 1 / b`, "true"},
		{"expr", `local a, b = (2 - 2) * -1, 0; return 1 / a < 1 / b`, "true"},
		{"expr", `return 5.5 % 0.1`, "0"},
		{"expr", `return 9 ^ 1.5`, "27"},
	} {
		if got := ours(c.source); got != c.want {
			t.Errorf("%s: %.200s gives %s, want %s", c.repair, c.source, got, c.want)
		}
		if stock(c.source) == c.want {
			t.Errorf("%s: the stock compiler no longer needs this repair: %.200s", c.repair, c.source)
		}
	}
}

func TestALongFunctionRunsRightOrIsRefused(t *testing.T) {
	const tooLong, branches = "line 2: " + tooLong, "line 2: too many branches in one function; split it"
	fits, exceeds := strings.Repeat("n = n + 1 ", 65_000), strings.Repeat("n = n + 1 ", 140_000)
	for _, c := range []struct{ before, body, after, want string }{
		{"for i = 1, 2 do", fits, "end", "130000"},
		{"for i = 1, 2 do", exceeds, "end", tooLong},
		{"repeat", exceeds, "until n > 140000", tooLong},
		{"::again:: do", exceeds, "if n == 140000 then goto again end end", tooLong},
		{"(function() if n then", exceeds, "end end)()", tooLong},
		{"", exceeds, "for i = 1, 2 do n = n + 1 end", "140002"},
		{"", strings.Repeat("if not n then n = 9 end ", 43_000), "", "0"},
		{"", strings.Repeat("if not n then n = 9 end ", 44_000), "", branches},
		{"n = #{", strings.Repeat("n or 1, ", 33_000), "}", branches},
	} {
		if got := ours("local n = 0;\n" + c.before + " " + c.body + c.after + " return n"); got != c.want {
			t.Errorf("%s %.30s... %s gives %s, want %s", c.before, c.body, c.after, got, c.want)
		}
	}
}
