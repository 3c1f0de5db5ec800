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

// cancelingWriter lets a script end its own call.
type cancelingWriter context.CancelFunc

func (cancel cancelingWriter) Write(data []byte) (int, error) {
	cancel()
	return len(data), nil
}
