package node_test

import (
	"context"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

func TestAModuleWhoseWaitWasCutShortLoadsAgain(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{
		Stdout: cancelingWriter(cancel),
		Imports: fstest.MapFS{
			"above.mjs": {Data: []byte(`export {tries} from "./slow.mjs"`)},
			"slow.mjs": {Data: []byte(`export const tries = globalThis.tries = (globalThis.tries ?? 0) + 1
				await new Promise(end => tries > 1 ? end() : (setTimeout(end, 1e6), setTimeout(console.log, 1, "stop")))`)},
		},
	})
	succeed(t, err)
	const source = `import {tries} from "./above.mjs"; tries === 2`
	if _, err := vm.Eval(ctx, source); err == nil {
		t.Fatal("the canceled call has succeeded")
	}
	tries, err := vm.Eval(t.Context(), source)
	succeed(t, err, vm.Close())
	if tries != true {
		t.Error("the module has not run again")
	}
}

func TestAModuleThatAFailedCallLeftWaitingLoadsAgain(t *testing.T) {
	for _, wait := range []string{`new Promise(() => setTimeout(() => { throw 1 }))`, `stop()`} {
		ctx, cancel := context.WithCancel(t.Context())
		stop := func(ctx context.Context) error {
			cancel()
			<-ctx.Done()
			return ctx.Err()
		}
		vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{
			Globals: map[string]any{"stop": stop},
			Imports: fstest.MapFS{"slow.mjs": {Data: []byte(`export const tries = globalThis.tries = (globalThis.tries ?? 0) + 1
				await 0; if (tries === 1) await ` + wait)}},
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "main.js", `exports.load = async () => (await import("./slow.mjs")).tries`))
		if _, err := script.Call[int](ctx, vm, "load"); err == nil {
			t.Errorf("%s: the first call has succeeded", wait)
		}
		if tries, err := script.Call[int](t.Context(), vm, "load"); tries != 2 {
			t.Errorf("%s: got %d, %v", wait, tries, err)
		}
		succeed(t, vm.Close())
	}
}

// cancelingWriter lets a script end its own call.
type cancelingWriter context.CancelFunc

func (cancel cancelingWriter) Write(data []byte) (int, error) {
	cancel()
	return len(data), nil
}
