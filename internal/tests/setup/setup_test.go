package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

var (
	luaEngine = luavm.Engine(
		luavm.WithSetup(func(L *lua.LState) error {
			L.PreloadModule("kit", loadKit)
			return L.DoString(`order, owner = "first", "setup"`)
		}),
		luavm.WithSetup(func(L *lua.LState) error {
			return L.DoString(`order = order .. " second"; kit = require("kit")`)
		}),
	)
	jsEngine = jsvm.Engine(
		jsvm.WithSetup(func(vm *goja.Runtime) error {
			return errors.Join(vm.Set("order", "first"), vm.Set("owner", "setup"),
				vm.Set("open", func() error { return fs.ErrNotExist }), vm.Set("call", func(f func()) { f() }))
		}),
		jsvm.WithSetup(func(vm *goja.Runtime) error {
			_, err := vm.RunString(`order += " second"`)
			return err
		}),
	)
)

func TestMain(m *testing.M) {
	worker.Main(worker.Setup{Engines: []script.Engine{luaEngine, jsEngine}})
	os.Exit(m.Run())
}

func start(t *testing.T, engine script.Engine, c script.Config) *script.VM {
	t.Helper()
	vm, err := script.New(engine, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func inBothPlaces(t *testing.T, engine script.Engine, c script.Config, test func(*testing.T, *script.VM)) {
	t.Run(engine.Name(), func(t *testing.T) { test(t, start(t, engine, c)) })
	t.Run(engine.Name()+" worker", func(t *testing.T) { test(t, start(t, worker.Engine(engine, worker.Limits{}), c)) })
}

func want(t *testing.T, vm *script.VM, source, want string) {
	t.Helper()
	got, err := vm.Eval(t.Context(), source)
	if err != nil {
		got = err
	}
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", source, got, want)
	}
}

func wantDeadline(t *testing.T, vm *script.VM, source string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := vm.Eval(ctx, source); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, script.ErrLost) {
		t.Errorf("%s: got %v", source, err)
	}
}

func TestSetupsRunInOrderBeforeGlobals(t *testing.T) {
	for _, engine := range []script.Engine{luaEngine, jsEngine} {
		c := script.Config{Globals: map[string]any{"owner": "host"}}
		inBothPlaces(t, engine, c, func(t *testing.T, vm *script.VM) {
			want(t, vm, "order", "first second")
			want(t, vm, "owner", "host")
		})
	}
}

func TestAFailedSetupFailsTheStart(t *testing.T) {
	broken := errors.New("broken")
	for i, engine := range []script.Engine{
		luavm.Engine(luavm.WithSetup(func(*lua.LState) error { return broken })),
		luavm.Engine(luavm.WithSetup(func(*lua.LState) error { panic(broken) })),
		jsvm.Engine(jsvm.WithSetup(func(*goja.Runtime) error { return broken })),
		jsvm.Engine(jsvm.WithSetup(func(*goja.Runtime) error { panic(broken) })),
		luavm.Engine(luavm.WithSetup(func(L *lua.LState) error { L.RaiseError("broken"); return nil })),
		jsvm.Engine(jsvm.WithSetup(func(vm *goja.Runtime) error { panic(vm.NewTypeError("broken")) })),
	} {
		_, err := script.New(engine, script.Config{})
		if err == nil || !strings.Contains(err.Error(), "setup failed") || !strings.Contains(err.Error(), "broken") ||
			i < 4 && !errors.Is(err, broken) {
			t.Errorf("setup %d: got %v", i, err)
		}
	}
}

func TestAGopherLuaModuleWorks(t *testing.T) {
	c := script.Config{Modules: std.Modules(std.ReadFrom(fstest.MapFS{"t.csv": {Data: []byte("a,1,2\nb,3,4\n")}}))}
	const rows = `for row in require("sennit.files").rows("t.csv") do `
	plain, err := start(t, luavm.Engine(), c).Eval(t.Context(),
		rows+`local k = {}; for key in pairs(row) do k[#k + 1] = key end
		table.sort(k); return table.concat(k, " ") end`)
	if err != nil || plain == "" {
		t.Fatal(plain, err)
	}
	c.MaxBytes = 1 << 20
	inBothPlaces(t, luaEngine, c, func(t *testing.T, vm *script.VM) {
		want(t, vm, `local c = kit.counter(); c:add(2); return c:add(3)`, "5")
		want(t, vm, `kit.counter():add(-1)`+"; return", "eval:1: bad argument #2 to add (negative step)")
		want(t, vm, `{kit.try(function() error("x") end), kit.try(function() end)}`, "[false true]")
		want(t, vm, `kit.run("return 6 * 7")`, "42")
		want(t, vm, `kit.spawn(function() coroutine.yield(1, 2) end)`, "2")
		want(t, vm, rows+`return kit.keys(row) end`, plain.(string))
		want(t, vm, `local s = ("x"):rep(1e6); return select(2, pcall(function() return s .. s end)).code`, "limit")
	})
}

func TestAGopherLuaModuleObeysTheDeadline(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	c := script.Config{Globals: map[string]any{"url": server.URL}}
	inBothPlaces(t, luaEngine, c, func(t *testing.T, vm *script.VM) {
		want(t, vm, `later = coroutine.wrap(function() coroutine.yield(1); kit.wait() end); return later()`, "1")
		for _, source := range []string{
			`kit.wait()`, `kit.wait_derived()`, `pcall(kit.wait)`, `later()`, `kit.get(url .. "/hang")`,
			`while true do kit.try(function() while true do end end) end`,
			`kit.run("while true do end")`, `kit.spawn(function() while true do end end)`,
		} {
			wantDeadline(t, vm, source)
			want(t, vm, `kit.get(url)`, "200")
		}
	})
}

func TestAModuleSeesTheContextOfItsCaller(t *testing.T) {
	vm := start(t, luaEngine, script.Config{Globals: map[string]any{
		"as_guest": func(f func(context.Context) error) bool {
			ctx, cancel := context.WithTimeout(context.WithValue(t.Context(), userKey{}, "guest"), 100*time.Millisecond)
			defer cancel()
			return errors.Is(f(ctx), context.DeadlineExceeded)
		},
	}})
	for _, user := range []string{"ada", "bo"} {
		got, err := vm.Eval(context.WithValue(t.Context(), userKey{}, user), `return coroutine.wrap(function()
			local inner
			local stopped = as_guest(function() inner = kit.context(); kit.wait() end)
			return {inner, stopped, kit.context()}
		end)()`)
		if want := "[guest true " + user + " true]"; err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v, %v, want %s", got, err, want)
		}
	}
}

func TestGojaFunctionsKeepTheirErrorsAndTheDeadline(t *testing.T) {
	inBothPlaces(t, jsEngine, script.Config{}, func(t *testing.T, vm *script.VM) {
		for _, source := range []string{`open()`, `try { open() } catch (cause) { throw Error("no", {cause}) }`} {
			if _, err := vm.Eval(t.Context(), source); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: got %v", source, err)
			}
		}
		wantDeadline(t, vm, `for (;;) try { call(() => { for (;;); }) } catch {}`)
		want(t, vm, "1 + 1", "2")
	})
}
