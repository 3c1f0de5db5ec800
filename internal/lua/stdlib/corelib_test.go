package stdlib

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/bindings/std"
)

func stock(t testing.TB) *lua.LState {
	L := lua.NewState()
	t.Cleanup(L.Close)
	return L
}

func repaired(t testing.TB) *lua.LState {
	L := stock(t)
	InstallCore(L, CoreLimits{MaxBytes: 1 << 20, Raise: func(L *lua.LState, err error) { L.RaiseError("%v", err) }})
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

// coreFaults has one case for each repair, under the name of its file.
var coreFaults = []struct{ name, body, want string }{
	{"assert_message", `local e = {} return select(2, pcall(assert, false, e)) == e`, "true"},
	{"collectgarbage_options", `return type((collectgarbage("count")))`, "number"},
	{"concat_many", `local t = {} for i = 1, 9000 do t[i] = "x" end return #table.concat(t, ",")`, "17999"},
	{"date_formats", `return os.date("!%c %j", 0), os.date("!*t", 0).yday`, "Thu Jan  1 00:00:00 1970 001 1"},
	{"foreach_missing", `return table.foreachi({7}, function(i, v) return v end)`, "7"},
	{"insert_arguments", `table.insert({}, 1, 2, 3)`, "error"},
	{"math_answers", `return math.huge == 1/0, math.abs("010"), math.mod(-1, 3)`, "true 10 -1"},
	{"maxn_keys", `return table.maxn{1, [2.5] = 1}`, "2.5"},
	{"next_after_remove", `local t, n = {1, x = 1}, 0 for k in pairs(t) do n = n + 1 if k == 1 then table.remove(t) end end return n`, "2"},
	{"math_answers", `return math.pow(9, 1.5), math.tan(math.pi / 4) < 1`, "27 true"},
	{"random_shared", `math.randomseed(1) local x = math.random() math.randomseed(1) return x == math.random()`, "true"},
	{"rawset_result", `return type((rawset({}, 1, 1)))`, "table"},
	{"remove_after_nil", `local t = {1, 2, 3} t[3] = nil return table.remove(t), #t`, "2 1"},
	{"select_index", `return select("2", "a", "b")`, "b"},
	{"setmetatable_target", `setmetatable(true, {})`, "error"},
	{"sort_length", `local t = {2, 1, 3} t[3] = nil table.sort(t) return t[1]`, "1"},
	{"time_fields", `return os.time{year = 2000}`, "error"},
	{"tonumber_forms", `return tonumber("3e2")`, "300"},
	{"tostring_numbers", `return tostring(1/0)`, "inf"},
	{"unpack_range", `return unpack({[0] = "a", "b"}, 0, 1)`, "a b"},
}

func TestStockEngineStillNeedsEachRepair(t *testing.T) {
	for _, c := range coreFaults {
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

func TestCoreAgainstLua(t *testing.T) {
	snippets, err := os.ReadFile("testdata/core.txt")
	if err != nil {
		t.Fatal(err)
	}
	for body := range strings.Lines(string(snippets)) {
		compareWithLua(t, body)
	}
}

func TestSummerTimeAgainstLua(t *testing.T) {
	const name = "America/New_York"
	zone, err := time.LoadLocation(name)
	if _, missing := os.Stat("/usr/share/zoneinfo/" + name); err != nil || missing != nil {
		t.Skip("the system has no time zone data")
	}
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = zone
	compareWithLua(t, `local s = ""
	for month = 1, 12 do for _, summer in ipairs{true, false, "absent"} do
		local fields = {year = 2021, month = month, day = 20, isdst = summer}
		if summer == "absent" then fields.isdst = nil end
		local at = os.time(fields)
		s = s .. os.date("%c %Z %z ", at) .. tostring(os.date("*t", at).isdst)
		fields.month, fields.day, fields.hour = 3, 14, 2 -- which the clocks jumped over
		s = s .. os.time(fields)
	end end return s`, "TZ="+name)
}

func TestVectors(t *testing.T) {
	const body = `local v, sum = require("sennit.floats").parse("1.5 2 3"), 0
	for i, x in ipairs(v) do sum = sum + i * x end
	return sum, table.concat(v, ","), unpack(v, 2, 4)`
	for L, want := range map[*lua.LState]string{stock(t): "error", repaired(t): "14.5 1.5,2,3 2 3 nil"} {
		if _, err := luabind.Preload(L, std.Modules()...); err != nil {
			t.Fatal(err)
		}
		if got := answer(t, L, body); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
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

func TestSortIsNeverQuadratic(t *testing.T) {
	// The order function decides each item's value as late as it can, to spoil every pivot.
	const body = `local n, t, value, decided, candidate, calls = 4000, {}, {}, 0, 0, 0
	for i = 1, n do t[i] = i value[i] = n + 1 end
	table.sort(t, function(a, b)
		calls = calls + 1
		if value[a] > n and value[b] > n then decided = decided + 1 value[a == candidate and a or b] = decided end
		if value[a] > n then candidate = a elseif value[b] > n then candidate = b end
		return value[a] < value[b]
	end)
	for i = 2, n do assert(value[t[i-1]] <= value[t[i]]) end
	return calls < 150 * n`
	if got := answer(t, repaired(t), body); got != "true" {
		t.Errorf("got %s", got)
	}
}

func TestRandomBelongsToOneVM(t *testing.T) {
	const seed, draw = `math.randomseed(7)`, `return math.random(1e15)`
	first, second := repaired(t), repaired(t)
	if answer(t, first, draw) == answer(t, second, draw) {
		t.Error("two unseeded VMs drew the same number")
	}
	answer(t, first, seed)
	answer(t, second, seed)
	if a, b := answer(t, first, draw), answer(t, second, draw); a != b {
		t.Errorf("one seed gave %s and %s", a, b)
	}
}

func TestEngineScripts(t *testing.T) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/gopher-lua").Output()
	if err != nil {
		t.Skipf("cannot find the engine's module folder: %v", err)
	}
	for _, name := range []string{"_glua-tests/table.lua", "_glua-tests/math.lua", "_glua-tests/vm.lua",
		"_lua5.1-tests/sort.lua", "_lua5.1-tests/math.lua", "_lua5.1-tests/vararg.lua", "_lua5.1-tests/events.lua"} {
		L := repaired(t)
		L.Register("print", func(*lua.LState) int { return 0 })
		path := filepath.Join(strings.TrimSpace(string(folder)), name)
		t.Chdir(filepath.Dir(path))
		if err := L.DoFile(path); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzParseInBase(f *testing.F) {
	f.Add("-0xfF", uint8(14))
	f.Add("9007199254740993", uint8(8))
	f.Fuzz(func(t *testing.T, digits string, choice uint8) {
		base := int(choice)%35 + 2
		got, ok := parseInBase(digits, base)
		if want, err := strconv.ParseInt(digits, base, 64); err == nil && (!ok || got != float64(want)) {
			t.Errorf("%q in base %d: got %v, want %d", digits, base, got, want)
		}
	})
}

func BenchmarkLoops(b *testing.B) {
	for _, loop := range []string{"ipairs", "pairs"} {
		for name, open := range map[string]func(testing.TB) *lua.LState{"stock": stock, "repaired": repaired} {
			b.Run(loop+"/"+name, func(b *testing.B) {
				L := open(b)
				if err := L.DoString(`local t = {} for i = 1, 1e4 do t[i] = i end return function() for _ in ` + loop +
					`(t) do end end`); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					L.Push(L.Get(1))
					L.Call(0, 0)
				}
			})
		}
	}
}

func BenchmarkInstallCore(b *testing.B) {
	L := stock(b)
	for b.Loop() {
		InstallCore(L, CoreLimits{})
	}
}
