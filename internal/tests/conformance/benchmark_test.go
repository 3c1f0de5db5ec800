package conformance

import (
	"bytes"
	"context"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

func repeat(b *testing.B, name string, work func() error) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := work(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func need[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pooled(b *testing.B, engine script.Engine, source string) func() error {
	pool := need(script.NewPool(b.Context(), need(script.Compile(engine, "hook", source)),
		script.Config{Timeout: time.Second}, 1))
	b.Cleanup(func() { _ = pool.Close() })
	return func() error { _, err := script.Call[string](context.Background(), pool, "hook", "word"); return err }
}

const luaHook, jsHook = `function hook(s) return s end return {hook = hook}`,
	`function hook(s) { return s }; exports.hook = hook`

func BenchmarkHookCall(b *testing.B) {
	L := lua.NewState()
	_ = L.DoString(luaHook)
	luaFunction := L.GetGlobal("hook")
	repeat(b, "lua/hand", func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		L.SetContext(ctx)
		err := L.CallByParam(lua.P{Fn: luaFunction, NRet: 1, Protect: true}, lua.LString("word"))
		_ = L.Get(-1).String()
		L.Pop(1)
		return err
	})
	repeat(b, "lua/pool", pooled(b, engines[0], luaHook))

	vm := goja.New()
	jsFunction, _ := goja.AssertFunction(need(vm.RunString("var exports = {}; " + jsHook)))
	repeat(b, "js/hand", func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		defer context.AfterFunc(ctx, func() { vm.Interrupt(nil) })()
		result, err := jsFunction(goja.Undefined(), vm.ToValue("word"))
		_ = result.String()
		return err
	})
	repeat(b, "js/pool", pooled(b, engines[1], jsHook))
}

func BenchmarkNewVM(b *testing.B) {
	repeat(b, "stock-lua", func() error { lua.NewState().Close(); return nil })
	modules := std.Modules()
	for _, engine := range engines {
		repeat(b, engine.Name(), func() error { return need(script.New(engine, script.Config{Modules: modules})).Close() })
	}
	repeat(b, "std.Modules", func() error { std.Modules(); return nil })
}

// Each round is 20,000 short lines, so that the cost of handing one to a script shows.
func BenchmarkIterators(b *testing.B) {
	fsys := fstest.MapFS{"f": {Data: bytes.Repeat([]byte("word 0.5 -1.25 3 4\n"), 20000)}}
	for name, sources := range map[string]map[string]string{
		"rows": both(`local s = floats.stats() for row in files.rows("f") do s:add(row.values) end`,
			`{ const s = floats.stats(); for (const row of files.rows("f")) s.add(row.values) };`),
		"lines": both(`local n = 0 for _ in files.lines("f") do n = n + 1 end`,
			`{ let n = 0; for (const _ of files.lines("f")) n++ };`),
	} {
		for _, engine := range engines {
			vm := start(b, engine, script.Config{Modules: std.Modules(std.ReadFrom(fsys)), ModuleGlobals: true})
			repeat(b, name+"/"+engine.Name(),
				func() error { _, err := vm.Eval(b.Context(), sources[engine.Name()]); return err })
		}
	}
}
