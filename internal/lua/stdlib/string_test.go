package stdlib

import (
	"context"
	_ "embed"
	"errors"
	"math"
	"regexp"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
)

//go:embed testdata/outcome.lua
var outcomeScript string

func stockState(t testing.TB) *lua.LState {
	L := lua.NewState(lua.Options{RegistrySize: 16 << 10})
	t.Cleanup(L.Close)
	if err := L.DoString(outcomeScript); err != nil {
		t.Fatal(err)
	}
	return L
}

func repairedState(t testing.TB, maxBytes int) *lua.LState {
	L := interp.NewVM(interp.Options{MaxDepth: 200, StockTables: true, ShortString: math.MaxInt}).State()
	L.OpenLibs()
	if err := L.DoString(outcomeScript); err != nil {
		t.Fatal(err)
	}
	Open(L, Options{MaxBytes: maxBytes, Raise: func(L *lua.LState, err error) {
		var failure *fault.Error
		if !errors.As(err, &failure) {
			t.Fatalf("%v is no fault", err)
		}
		L.RaiseError("code %s", failure.Code)
	}})
	return L
}

var errorPosition = regexp.MustCompile(`^false <(?:<string>|\(command line\)|\[string [^\n]*?\]):\d+: `)

func tidy(outcome string) string {
	return strings.TrimSpace(errorPosition.ReplaceAllString(outcome, "false <"))
}

func outcome(L *lua.LState, expression string) string {
	L.Push(L.GetGlobal("outcome"))
	L.Push(lua.LString(expression))
	L.Call(1, 1)
	defer L.Pop(1)
	return tidy(L.ToString(-1))
}

// stringFaults has cases that the stock engine gets wrong. Once it gets all of a function's right, the replacement may
// no longer be needed.
var stringFaults = []struct{ name, expression, want string }{
	{"coercion of arguments", `("abc"):sub("2")`, "true <bc>"},
	{"coercion of arguments", `string.len(1/0)`, "true 3"},
	{"bad arguments", `string.len()`, "false <bad argument #1 to 'len' (string expected, got no value)>"},
	{"bad arguments", `("a"):rep({})`, "false <bad argument #1 to 'rep' (number expected, got table)>"},
	{"bad arguments", `({rep = string.rep}):rep(2)`, "false <calling 'rep' on bad self (string expected, got table)>"},
	{"bad arguments", `pcall(string.len)`, "true false <bad argument #1 to '?' (string expected, got no value)>"},
	{"bad arguments", `(function() return ("a"):rep() end)()`,
		"false <bad argument #1 to 'rep' (number expected, got no value)>"},
	{"upper and lower", `("a\200"):upper(), ("A\195\137"):lower()`, "true <A\xc8> <a\xc3\x89>"},
	{"byte", `("abc"):byte()`, "true 97"},
	{"char", `string.char(256)`, "false <bad argument #1 to 'char' (invalid value)>"},
	{"gmatch", `("ab"):gmatch(".")()`, "true <a>"},
	{"format", `("%i|%u|%g|%x|%.1f"):format(3, 4, 1/3, -1, "2.5")`, "true <3|4|0.333333|ffffffffffffffff|2.5>"},
	{"format", `("%q"):format("\n\0\200")`, "true <\"\\\n\\000\xc8\">"},
	{"match", `("one Two"):match("%f[%a]%u%l+")`, "true <Two>"},
	{"match", `#("a"):rep(2^21):match("^(.-)$"), #("a"):rep(2^21):match(".*")`, "true 2097152 2097152"},
	{"gsub", `("a"):gsub("a", "%c")`, "true <c> 1"},
}

func TestStockEngineStillNeedsEachStringRepair(t *testing.T) {
	stock, repaired := stockState(t), repairedState(t, math.MaxInt32)
	for _, c := range stringFaults {
		if got := outcome(repaired, c.expression); got != c.want {
			t.Errorf("%s gives %q, want %q", c.expression, got, c.want)
		}
		if outcome(stock, c.expression) == c.want {
			t.Errorf("%s: the stock engine now gets %s right", c.name, c.expression)
		}
	}
}

func TestWhereStringsDifferFromLua(t *testing.T) {
	L := repairedState(t, math.MaxInt32)
	for expression, want := range map[string]string{
		`("%s"):format(0.1 + 0.2)`:               "true <0.30000000000000004>",
		`("abc"):sub(-1/0, 1/0), (""):rep(2^62)`: "true <abc> <>",
		`("a"):find(("."):rep(2^20))`:            "false <pattern too complex>",
	} {
		if got := outcome(L, expression); got != want {
			t.Errorf("%s gives %q, want %q", expression, got, want)
		}
	}
}

func TestResultsKeepToTheLimit(t *testing.T) {
	stock, L := stockState(t), repairedState(t, 100)
	for _, expression := range []string{
		`("a"):rep(N)`, `("a"):rep(N - 50):gsub("a", "%0%0", 50)`, `("%50s%s"):format("", ("a"):rep(N - 50))`,
		`("%q"):format(("a"):rep(N - 2))`, `("aa"):gsub("a", {a = ("b"):rep(N - 1)}, 1)`,
	} {
		fits, over := strings.ReplaceAll(expression, "N", "100"), strings.ReplaceAll(expression, "N", "101")
		if got := outcome(L, "#"+fits); got != "true 100" {
			t.Errorf("%s gives %q", fits, got)
		}
		if got := outcome(L, over); got != "false <code limit>" {
			t.Errorf("%s gives %q", over, got)
		}
	}
	for _, huge := range []string{`("ab"):rep(2^32 + 1)`, `("ab"):rep(2^62)`, `("ab"):rep(1/0)`} {
		if got := outcome(L, huge); got != "false <code limit>" {
			t.Errorf("%s gives %q", huge, got)
		}
	}
	if got := outcome(stock, `("ab"):rep(2^62)`); !strings.Contains(got, "strings: Repeat") {
		t.Errorf("rep: the stock engine now checks the size itself: %q", got)
	}
}

// lateContext ends at its third poll, unseen by the engine, which watches only Done.
type lateContext struct {
	context.Context
	polls int
}

func (c *lateContext) Err() error {
	if c.polls++; c.polls >= 3 {
		return context.Canceled
	}
	return nil
}

func TestLongWorkStops(t *testing.T) {
	L := repairedState(t, math.MaxInt32)
	L.SetGlobal("long", lua.LString(strings.Repeat("a", 1<<20)))
	for _, expression := range []string{
		`long:sub(1, 200):find(".-.-.-.-.-.-.-.-b")`, `long:sub(1, 60):match(("a?"):rep(60) .. "b")`,
		`long:match("a*")`, `long:match("%d")`, `long:match("%bab")`, `long:match("^(.-)%1b")`,
		`long:find("ab", 1, true)`, `long:gmatch("b")()`, `long:gsub("", "")`, `("a"):gsub("a", long)`,
		`("a"):match(long)`, `("a"):match("[" .. long .. "]")`, `long:format()`, `("%q"):format(long)`,
		`long:match("^.-b")`, `long:sub(1, 4000):match(".*b")`, `long:upper()`, `long:lower()`, `long:reverse()`,
		`("a"):rep(2^20)`, `(""):rep(2^20, "a")`,
		`utf8.len(long)`, `utf8.offset(long, 2^19)`, `utf8.offset(long, -2^19)`, `utf8.codepoint(long, 1, 8000)`,
	} {
		L.SetContext(&lateContext{Context: context.Background()})
		if got := outcome(L, expression); got != "false <context canceled>" {
			t.Errorf("%s gives %.60q", expression, got)
		}
		L.RemoveContext()
		if got := outcome(L, `("ab"):match("a(.)")`); got != "true <b>" {
			t.Errorf("after %s, a match gives %q", expression, got)
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add("%5.2f|%-8q|%#x%%", "a\x00\r\n\"", -1.5)
	f.Add("%099.99g%c%", "", 1e308)
	L := repairedState(f, 1<<20)
	format := L.GetField(L.GetGlobal("string"), "format")
	f.Fuzz(func(t *testing.T, template, text string, number float64) {
		call := lua.P{Fn: format, NRet: 1, Protect: true}
		defer L.SetTop(0)
		var failure *lua.ApiError
		err := L.CallByParam(call, lua.LString(template), lua.LNumber(number), lua.LString(text), lua.LNumber(number))
		if errors.As(err, &failure) && failure.Type == lua.ApiErrorPanic {
			t.Fatal(err)
		}
		if L.CallByParam(call, lua.LString("return %q"), lua.LString(text)) != nil {
			return // past the size limit
		}
		if err := L.DoString(L.ToString(-1)); err != nil || L.ToString(-1) != text {
			t.Fatalf("%q reads back as %q: %v", text, L.ToString(-1), err)
		}
	})
}

func BenchmarkMegabyte(b *testing.B) {
	line := strings.Repeat("the quick brown fox jumps over a lazy dog, ", 24) + "1234\n"
	text := lua.LString(strings.Repeat(line, 1<<20/len(line)+1))
	for _, job := range []struct{ name, script string }{
		{"gmatch", `for word in text:gmatch("%a+") do end`},
		{"gsub", `text:gsub("%d+", "<%0>")`},
	} {
		for i, L := range []*lua.LState{stockState(b), repairedState(b, math.MaxInt32)} {
			b.Run(job.name+[]string{"/stock", "/repaired"}[i], func(b *testing.B) {
				L.SetGlobal("text", text)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if err := L.DoString(job.script); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
