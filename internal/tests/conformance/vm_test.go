package conformance

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

func TestTypedCall(t *testing.T) {
	type total struct {
		ItemCount int
		Names     []string
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		err := vm.Run(t.Context(), "main", pick(
			`return {sum_up = function(names) return {item_count = #names, names = names} end}`,
			`exports.sumUp = names => ({itemCount: names.length, names})`))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := script.Call[total](t.Context(), vm, "sum_up", []string{"a", "b"}); err != nil || got.ItemCount != 2 ||
			got.Names[1] != "b" {
			t.Errorf("got %+v, %v", got, err)
		}
		if _, err := script.Call[int](t.Context(), vm, "sum_up", []string{}); script.AsError(err).Code != fault.Argument {
			t.Errorf("got %v", err)
		}
		if _, err := script.Call[int](t.Context(), vm, "sum"); !errors.Is(err, script.ErrNoFunction) {
			t.Errorf("got %v", err)
		}
	})
}

func TestErrorsHaveTheirPosition(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		for source, want := range map[string]fault.Code{
			pick("\nlocal function f() error('boom') end\nf()",
				"\nfunction f() { throw new Error('boom') }\nf()"): script.Runtime,
			"\nx = = 1": script.Syntax,
			pick("\nlocal function r() return 1 + r() end r()", "\nfunction r() { return 1 + r() } r()"): fault.Limit,
		} {
			got, _ := errors.AsType[*script.Error](vm.Run(t.Context(), "main", source))
			if got == nil || got.Code != want || got.File != "main" || got.Line != 2 ||
				got.Source != strings.Split(source, "\n")[1] {
				t.Errorf("%q: got %#v", source, got)
			}
		}
	})
}

func TestContextStopsACallAndNotTheNext(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		_, err := vm.Eval(ctx, pick(`while true do pcall(function() while true do end end) end`,
			`for (;;) try { for (;;); } catch {}`))
		if !errors.Is(err, context.DeadlineExceeded) || script.AsError(err).Code != fault.Limit {
			t.Errorf("got %v", err)
		}
		if got, err := vm.Eval(t.Context(), "1 + 1"); got != 2.0 {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestGoPanicBecomesAScriptError(t *testing.T) {
	crash := bindings.Func1("crash", "", func(i int) (int, error) { return []int{}[i], nil }, bindings.Int.Arg("i"),
		bindings.Int)
	scripttest.Run(t, everyEngine, script.Config{Modules: []bindings.Module{bindings.NewModule("host", "", crash)}},
		fails(fault.Panic, "index out of range", "host.crash", 1),
		Case{Source: both(`select(2, pcall(host.crash, 1)).code`, `try { host.crash(1) } catch (err) { err.code }`),
			Want: "panic"},
	)
}

func TestPreloadInAHostsOwnState(t *testing.T) {
	L := lua.NewState()
	defer L.Close()
	instance, err := luabind.Preload(L, std.Modules()...)
	if err != nil {
		t.Fatal(err)
	}
	err = L.DoString(`assert(require("sennit.text").trim(" a") == "a" and require("sennit").utf == require("sennit.utf") and text == nil)`)
	if err := errors.Join(err, instance.Close()); err != nil {
		t.Error(err)
	}
	if _, err := luabind.Preload(lua.NewState(lua.Options{SkipOpenLibs: true})); err == nil {
		t.Error("no error without the package library")
	}
}

func TestInstallInAHostsOwnRuntime(t *testing.T) {
	vm := goja.New()
	if err := vm.Set("require", func(name string) string { return "host's " + name }); err != nil {
		t.Fatal(err)
	}
	instance, err := jsbind.Install(vm, std.Modules()...)
	if err != nil {
		t.Fatal(err)
	}
	got, err := vm.RunString(`require("sennit/text").trim(" a") + (require("sennit").utf === require("sennit/utf")) + require("own")`)
	if err := errors.Join(err, instance.Close()); err != nil || got.String() != "atruehost's own" {
		t.Errorf("got %v, %v", got, err)
	}
}
