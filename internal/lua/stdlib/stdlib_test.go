package stdlib

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func stock(t testing.TB) *lua.LState {
	L := lua.NewState()
	t.Cleanup(L.Close)
	return L
}

func repaired(t testing.TB) *lua.LState {
	L := stock(t)
	raise := func(L *lua.LState, err error) { L.RaiseError("%v", err) }
	Open(L, Options{MaxBytes: 1 << 20, Raise: raise, Trusted: true})
	return L
}

// program gives the results of body as one line, or "error".
func program(body string) string {
	return `local function show(ok, ...)
	if not ok then return "error" end
	local line = ""
	for i = 1, select("#", ...) do line = line .. (i > 1 and " " or "") .. tostring((select(i, ...))) end
	return line
end
answer = show(pcall(function() ` + body + "\nend))\n"
}

func answer(t *testing.T, L *lua.LState, body string) string {
	t.Helper()
	if err := L.DoString(program(body)); err != nil {
		t.Fatal(err)
	}
	return L.GetGlobal("answer").String()
}

func compareWithLua(t *testing.T, body string, environment ...string) {
	t.Helper()
	path, err := exec.LookPath("lua5.1")
	if err != nil {
		t.Skip("lua5.1 is not installed")
	}
	command := exec.Command(path, "-e", program(body)+"io.write(answer)")
	command.Env = append(os.Environ(), environment...)
	want, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", body, err, want)
	}
	if got := answer(t, repaired(t), body); got != string(want) {
		t.Errorf("%s\n got %.2000s\nwant %.2000s", body, got, want)
	}
}

// faults has one case for each repair of the base, table, math and os libraries, under the name of its function.
var faults = []struct{ name, body, want string }{
	{"assert", `local e = {} return select(2, pcall(assert, false, e)) == e`, "true"},
	{"collectgarbage", `return type((collectgarbage("count")))`, "number"},
	{"table.concat", `local t = {} for i = 1, 9000 do t[i] = "x" end return #table.concat(t, ",")`, "17999"},
	{"os.date", `return os.date("!%c %j", 0), os.date("!*t", 0).yday`, "Thu Jan  1 00:00:00 1970 001 1"},
	{"table.foreachi", `return table.foreachi({7}, function(i, v) return v end)`, "7"},
	{"table.insert", `table.insert({}, 1, 2, 3)`, "error"},
	{"math.huge", `return math.huge == 1/0, math.abs("010"), math.mod(-1, 3)`, "true 10 -1"},
	{"table.maxn", `return table.maxn{1, [2.5] = 1}`, "2.5"},
	{"next", `local t, n = {1, x = 1}, 0 for k in pairs(t) do n = n + 1
		if k == 1 then table.remove(t) end end return n`, "2"},
	{"math.pow", `return math.pow(9, 1.5), math.tan(math.pi / 4) < 1`, "27 true"},
	{"math.randomseed", `math.randomseed(1) local x = math.random() math.randomseed(1) return x == math.random()`, "true"},
	{"rawset", `return type((rawset({}, 1, 1)))`, "table"},
	{"table.remove", `local t = {1, 2, 3} t[3] = nil return table.remove(t), #t`, "2 1"},
	{"select", `return select("2", "a", "b")`, "b"},
	{"setmetatable", `setmetatable(true, {})`, "error"},
	{"table.sort", `local t = {2, 1, 3} t[3] = nil table.sort(t) return t[1]`, "1"},
	{"os.time", `return os.time{year = 2000}`, "error"},
	{"tonumber", `return tonumber("3e2")`, "300"},
	{"tostring", `return tostring(1/0)`, "inf"},
	{"unpack", `return unpack({[0] = "a", "b"}, 0, 1)`, "a b"},
}

func TestStockEngineStillNeedsEachRepair(t *testing.T) {
	for _, c := range faults {
		t.Run(c.name, func(t *testing.T) {
			if got := answer(t, repaired(t), c.body); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if answer(t, stock(t), c.body) == c.want {
				t.Error("the stock engine is now right, so the repair can go")
			}
		})
	}
}

func TestBaseTableMathAndOSAgainstLua(t *testing.T) {
	snippets, err := os.ReadFile("testdata/core.txt")
	if err != nil {
		t.Fatal(err)
	}
	for body := range strings.Lines(string(snippets)) {
		compareWithLua(t, body)
	}
}

func TestLimits(t *testing.T) {
	for _, body := range []string{
		`unpack({}, 1, 1e9)`, `unpack({}, -1/0, 1/0)`,
		`local s = ("x"):rep(2^19) table.concat{s, s, "x"}`,
		`table.concat({1, 2, 3, 4}, ("x"):rep(2^19))`,
		`local t = {} for i = 1, 1e5 do t[i] = 1/3 end table.concat(t)`,
		`os.date(("%c"):rep(1e5))`,
	} {
		if err := repaired(t).DoString(body); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s: got %v, want a limit", body, err)
		}
	}
}

func TestNativeLoopsStop(t *testing.T) {
	for _, call := range []string{
		`table.sort, list`, `table.concat, list`, `unpack, list`, `table.maxn, set`,
		`table.insert, {}, -1e15, 1`, `table.foreach, list, rawequal`, `os.date, "%c"`,
	} {
		L := repaired(t)
		if err := L.DoString(`list, set = {}, {} for i = 1, 3000 do list[i] = i set[-i] = i end return ` + call); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		L.SetContext(ctx)
		if err := L.PCall(L.GetTop()-1, 0, nil); err == nil || !strings.Contains(err.Error(), "canceled") {
			t.Errorf("%s: got %v, want it stopped", call, err)
		}
	}
}

func TestEngineScripts(t *testing.T) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/gopher-lua").Output()
	if err != nil {
		t.Skipf("cannot find the engine's module folder: %v", err)
	}
	for _, name := range []string{"_glua-tests/table.lua", "_glua-tests/math.lua",
		"_lua5.1-tests/sort.lua", "_lua5.1-tests/math.lua", "_lua5.1-tests/vararg.lua", "_lua5.1-tests/events.lua"} {
		L := repaired(t)
		L.Register("print", func(*lua.LState) int { return 0 })
		path := filepath.Join(strings.TrimSpace(string(folder)), name)
		t.Chdir(filepath.Dir(path))
		// math.lua requires this helper, and the searcher for files is in package luavm.
		if err := L.DoString(`package.preload.checktable = loadfile("checktable.lua")`); err != nil {
			t.Fatal(err)
		}
		if err := L.DoFile(path); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	L := stock(b)
	b.ReportAllocs()
	for b.Loop() {
		Open(L, Options{MaxBytes: 1 << 20})
	}
}
