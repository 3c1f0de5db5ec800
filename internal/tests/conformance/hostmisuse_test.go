package conformance

import (
	"bytes"
	"context"
	"errors"
	"math/big"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// loneWriter notices two writes at once.
type loneWriter struct {
	text             bytes.Buffer
	writing, clashed atomic.Bool
}

func (w *loneWriter) Write(data []byte) (int, error) {
	if w.writing.Swap(true) {
		w.clashed.Store(true)
		return len(data), nil
	}
	defer w.writing.Store(false)
	time.Sleep(100 * time.Microsecond)
	return w.text.Write(data)
}

func TestPluginsTakeTurnsWithOneWriter(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", `return {say = function() print("ab") end}`, "b.js", `exports.say = () => console.error("ab")`)
		out := new(loneWriter)
		set, err := f.open(script.Config{Stdout: out, Stderr: out}, 2)
		f.ok(err)
		f.ok(fromManyGoroutines(func() error { return plugins.Emit[any](f.Context(), set, "say")[1].Err }))
		if out.clashed.Load() || out.text.String() != strings.Repeat("ab\n", 400) {
			f.Errorf("the writes overlapped, leaving %d bytes", out.text.Len())
		}
	})
}

func TestAPoolTakesTurnsWithOneWriter(t *testing.T) {
	out := new(loneWriter)
	program, err := script.Compile(engines[0], "main", `function say() print("ab") end`)
	if err != nil {
		t.Fatal(err)
	}
	pool, err := script.NewPool(t.Context(), program, script.Config{Stdout: out}, 4)
	if err != nil {
		t.Fatal(err)
	}
	err = fromManyGoroutines(func() error { _, err := script.Call[any](t.Context(), pool, "say"); return err })
	if err := errors.Join(err, pool.Close()); err != nil || out.clashed.Load() {
		t.Errorf("overlapped: %v, %v", out.clashed.Load(), err)
	}
}

type writerFunc func() error

func (w writerFunc) Write(data []byte) (int, error) { return len(data), w() }

type touchy struct{}

func (touchy) MarshalText() ([]byte, error) { panic("touched") }
func (*touchy) UnmarshalText([]byte) error  { panic("touched") }

func TestAPanicInAWriterOrAConversionIsAnError(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Stdout: writerFunc(func() error { panic("touched") })})
		for name, args := range map[string][]any{"say": nil, "word": nil, "take": {touchy{}}} {
			err := vm.Run(t.Context(), "main", pick(
				`return {say = function() print(1) end, word = function() return "a" end, take = function() end}`,
				`module.exports = {say() { console.log(1) }, word: () => "a", take() {}}`))
			if err == nil {
				_, err = script.Call[touchy](t.Context(), vm, name, args...)
			}
			if err == nil || !strings.Contains(err.Error(), "touched") {
				t.Errorf("%s: got %v", name, err)
			}
			checkNextCall(t, vm)
		}
	})
}

func TestAWideNumberIsRefusedBeforeItIsParsed(t *testing.T) {
	runGlobals(t, map[string]any{"take": func(*big.Int) {}},
		raises(fault.Limit, "digits", `take(("9"):rep(1e6))`, `take("9".repeat(1e6))`))
}

func TestAHookThatEmitsDoesNotWaitForItself(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", `return {outer = function() return emit() end, inner = function() return 1 end}`, "b.js",
			`exports.inner = () => 2`)
		var set *plugins.Set
		var later sync.WaitGroup
		emit := func(ctx context.Context) string {
			later.Go(func() {
				loose, cancel := context.WithTimeout(context.WithoutCancel(ctx), 25*time.Second)
				defer cancel()
				if got := emitted(loose, set, "inner"); got != "a.lua=1 b.js=2" {
					f.Errorf("afterwards: got %q", got)
				}
			})
			return emitted(ctx, set, "inner")
		}
		set, err := f.open(script.Config{Globals: map[string]any{"emit": emit}}, 0)
		f.ok(err)
		f.expect(set, "a.lua=a.lua!argument b.js=2", "outer")
		later.Wait()
	})
}

func TestAPoolGivesUpOnlyOnAQueueThatStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool *script.Pool
		call := func(function string) error {
			_, err := script.Call[any](context.Background(), pool, function)
			return err
		}
		program, err := script.Compile(engines[0], "main", `function slow() nap() end function stuck() again() end`)
		if err == nil {
			pool, err = script.NewPool(t.Context(), program, script.Config{Globals: map[string]any{
				"nap": func() { time.Sleep(script.DefaultTimeout - time.Second) }, "again": func() error { return call("slow") },
			}}, 1)
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := call("stuck"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		if err := errors.Join(fromManyGoroutines(func() error { return call("slow") }), pool.Close()); err != nil {
			t.Error(err)
		}
	})
}

func TestAVMDoesNotWaitForItself(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		var vm *script.VM
		vm = start(t, engine, script.Config{Globals: map[string]any{"again": func(ctx context.Context) (any,
			error) {
			return vm.Eval(ctx, "1")
		}}})
		if _, err := vm.Eval(t.Context(), "again()"); err == nil || !strings.Contains(err.Error(), "use a callback") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAPluginThatLoopsAtLoadHoldsUpNeitherReloadNorClose(t *testing.T) {
	eachHosting(t, func(f folder) {
		loading, result := make(chan bool), make(chan error)
		set, err := f.open(script.Config{Timeout: -1, Globals: map[string]any{"loading": func() { loading <- true }}}, 0)
		f.ok(err)
		f.write("a.lua", `loading(); while true do end`, "b.js", `for (;;);`)
		go func() { result <- set.Reload(f.Context()) }()
		<-loading
		ctx, cancel := context.WithTimeout(f.Context(), time.Millisecond)
		defer cancel()
		if err := set.Reload(ctx); !errors.Is(err, context.DeadlineExceeded) {
			f.Errorf("a second reload: got %v", err)
		}
		f.ok(set.Close())
		if err := <-result; !errors.Is(err, script.ErrClosed) {
			f.Errorf("got %v", err)
		}
	})
}
