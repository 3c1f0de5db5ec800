package luavm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

func output(t testing.TB, name, source string, options ...Option) (string, error) {
	var out strings.Builder
	vm, err := script.New(Engine(options...), script.Config{
		Trusted: true, Stdout: &out, Stderr: &out, Timeout: time.Minute, Modules: std.Modules(),
	})
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(vm.Run(t.Context(), name, source), vm.Close())
	return out.String(), err
}

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestProgramsPrintWhatLuaPrints(t *testing.T) {
	paths, _ := filepath.Glob("testdata/programs/*.lua")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		want := read(t, strings.TrimSuffix(path, ".lua")+".want")
		if got, err := output(t, filepath.Base(path), read(t, path)); got != want || err != nil {
			t.Errorf("%s: got %.200q, %v; want %.200q", path, got, err, want)
		}
	}
}

// When the stock engine gets all of a file's cases right, that file's repair can go.
func TestEachRepairIsRightAndStillNeeded(t *testing.T) {
	for _, c := range []struct{ file, source string }{
		{"protect", `local n = 0; local function add() n = n + 1 end; pcall(error, "x"); add(); assert(n == 1)`},
		{"protect", `local f; xpcall(function() local x = 1; f = function() return x end
			error() end, tostring); local a, b, c, d = 2, 3, 4, 5; assert(f() == 1)`},
		{"stack", "local function f() error('x', 2) end\nlocal _, e = pcall(function()\nf() end) assert(e:find(':3: x'))"},
		{"stack", `assert(not pcall(getfenv, 4) and (function() return (pcall(getfenv, 4)) end)())`},
		{"stack", `assert(debug.getinfo(1, "S").what == "main" and debug.getinfo(print).what == "C")`},
		{"coroutines", `assert(coroutine.wrap(function() return coroutine.wrap(function() return 1 end) end)()() == 1)`},
		{"coroutines", `local f = coroutine.wrap(function() local a, b = coroutine.yield()
			return type(b) end); f(); assert(f(1) == "nil")`},
		{"coroutines", `local f = coroutine.wrap(function() table.sort({1, 2}, coroutine.yield) end)
			assert(select(2, pcall(f)):find("yield across"))`},
		{"messages", `local function says(text, f)
				assert(select(2, pcall(f)):find(": attempt to " .. text, 1, true), text)
			end
			local t = {}
			says("call global 'nope' (a nil value)", function() nope(t and 1 or 2, t.x == 1) end)
			says("call method 'm' (a nil value)", function() t:m() end)
			says("index field 'a' (a nil value)", function() t.a.b = 1 end)
			says("perform arithmetic on upvalue 't' (a table value)", function() return 1 + t end)
			says("get length of global 'nope' (a nil value)", function() return #nope end)
			says("call a table value", function() (t or nope)() end)
			says("compare two table values", function() return t < {} end)
			says("index local 'x' (a nil value)", coroutine.wrap(function() local x; return x.y end))`},
		{"operators", `assert("010" + 0 == 10 and not pcall(function() return "1_0" + 0 end))`},
		{"load", `local swap = loadstring("local a, b = ...; a, b = b, a; return b"); assert(swap(1, 2) == 1)`},
	} {
		if _, err := output(t, "test", c.source); err != nil {
			t.Errorf("%s: %s: %v", c.file, c.source, err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		stock := lua.NewState()
		stock.SetContext(ctx)
		if stock.DoString(c.source) == nil {
			t.Errorf("%s: the stock engine no longer needs this repair: %s", c.file, c.source)
		}
		cancel()
	}
}

func TestSourceAsEditorsSaveIt(t *testing.T) {
	got, err := output(t, "test", "\ufeff#!/usr/bin/env sennit\r\nprint(#[[a\r\nb]])\r\nerror('x')\r\n")
	if failure, _ := errors.AsType[*script.Error](err); got != "3\n" || failure == nil || failure.Line != 4 ||
		failure.Source != "error('x')" {
		t.Errorf("got %q, %#v", got, failure)
	}
}

func TestCoroutinesLastAcrossCallsAndObeyEachDeadline(t *testing.T) {
	vm, err := script.New(Engine(), script.Config{})
	if err != nil {
		t.Fatal(err)
	}
	const start = `step = coroutine.wrap(function() coroutine.yield(1); coroutine.yield(2); while true do end end)
		step()`
	if _, err := vm.Eval(t.Context(), start); err != nil {
		t.Fatal(err)
	}
	if got, err := vm.Eval(t.Context(), `step()`); got != 2.0 {
		t.Errorf("got %v, %v", got, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := vm.Eval(ctx, `pcall(step)`); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if _, err := vm.Eval(t.Context(), `local function nest() coroutine.wrap(nest)() end nest()`); err == nil ||
		!strings.Contains(err.Error(), "stack overflow") {
		t.Errorf("got %v", err)
	}
}

// stockFaults lists the lines of the engine's own tests that assert what Lua 5.1 does not do.
var stockFaults = map[string]string{
	"_glua-tests/coroutine": "8, 17",                      // "can not resume a ... thread"
	"_glua-tests/issues":    "83, 90, 107, 167, 217, 479", // its own tracebacks and wording; errno 1 for reading a folder
	"_glua-tests/os":        "9",                          // os.execute gives 1 for any failure
	"_glua-tests/vm":        "5, 33, 40, 47, 52, 57, 129", // its own wording of run-time errors
	"_glua-tests/strings":   "5, 7",                       // it has no string.dump; "%c" in a replacement keeps its percent sign
}

// excusing is put before a test's first line. It replaces assert with one that lets only the listed lines fail.
const excusing = `local assert = function(ok, ...)
	for _, line in ipairs({%s}) do if line == debug.getinfo(2, "l").currentline then return end end
	return assert(ok, ...) end `

func TestEnginesOwnTests(t *testing.T) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/gopher-lua").Output()
	if err != nil {
		t.Fatal(err)
	}
	for suite, names := range map[string]string{
		"_lua5.1-tests": "attrib calls closure constructs events literals locals math sort strings vararg pm files",
		"_glua-tests":   "base coroutine db issues os table vm math strings goto",
	} {
		t.Run(suite, func(t *testing.T) {
			t.Chdir(t.TempDir()) // the tests write beside themselves
			if err := os.CopyFS(".", os.DirFS(filepath.Join(strings.TrimSpace(string(folder)), suite))); err != nil {
				t.Fatal(err)
			}
			t.Setenv("_____GLUATEST______", "")
			_ = os.Unsetenv("_____GLUATEST______")
			for name := range strings.FieldsSeq(names) {
				source := read(t, name+".lua")
				if lines := stockFaults[suite+"/"+name]; lines != "" {
					source = strings.ReplaceAll(fmt.Sprintf(excusing, lines), "\n", " ") + source
				}
				if _, err := output(t, name+".lua", source); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
	}
}

func BenchmarkAgainstStock(b *testing.B) {
	for name, source := range map[string]string{
		"loop":   `local n = 0; for i = 1, 200000 do n = n + i end`,
		"calls":  `local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end fib(22)`,
		"modulo": `local n = 0; for i = 1, 100000 do n = n + i % 7 end`,
		"concat": `local s; for i = 1, 50000 do s = "item " .. i .. "," end`,
		"pcall":  `local function f() end; for i = 1, 100000 do pcall(f) end`,
	} {
		b.Run(name+"/stock", func(b *testing.B) {
			L := lua.NewState()
			ctx, cancel := context.WithTimeout(b.Context(), time.Hour)
			defer cancel()
			L.SetContext(ctx)
			for b.Loop() {
				if err := L.DoString(source); err != nil {
					b.Fatal(err)
				}
			}
		})
		measure := func(engine script.Engine) func(*testing.B) {
			return func(b *testing.B) {
				vm, err := script.New(engine, script.Config{Timeout: time.Hour})
				for err == nil && b.Loop() {
					err = vm.Run(b.Context(), name, source)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		}
		b.Run(name+"/sennit", measure(Engine()))
		b.Run(name+"/setup", measure(Engine(WithSetup(func(*lua.LState) error { return nil }))))
	}
}

func TestEverydayIdioms(t *testing.T) {
	for source, want := range map[string]string{
		`local t, n = {1, 2, 3, a = 4, b = 5}, 0
		for k, v in pairs(t) do t[k] = nil; n = n + v end; print(n, next(t))`: "15\tnil\n",
		`local t, n = {1, 2, 3, a = 4, b = 5}, 0
		for k, v in pairs(t) do t[#t] = nil; n = n + v end; print(n)`: "12\n",
		`print(pcall(assert, false, "plain"))`: "false\tplain\n",
		`print(pcall(type))`:                   "false\tbad argument #1 to '?' (value expected)\n",
		`print(pcall(select, 0))`:              "false\tbad argument #1 to '?' (index out of range)\n",
	} {
		if got, err := output(t, "idiom.lua", source); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", source, got, err, want)
		}
	}
}
