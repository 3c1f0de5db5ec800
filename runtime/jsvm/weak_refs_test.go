package jsvm_test

import (
	"runtime"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func TestAWeakRefLosesOnlyWhatNothingElseHolds(t *testing.T) {
	vm := start(t, script.Config{Globals: map[string]any{"collect": runtime.GC}})
	evaluates(t, vm, `var held = {}, refs = [held, Symbol(), {}].map(target => new WeakRef(target))
		collect()
		refs.map(ref => typeof ref.deref()).join()`, "object,symbol,object")
	evaluates(t, vm, `collect(); [refs[0].deref() === held, ...refs.map(ref => typeof ref.deref())].join()`,
		"true,object,symbol,undefined")
}

func TestAWeakRefIsStillWeakAfterACallWasStopped(t *testing.T) {
	vm := start(t, script.Config{Globals: map[string]any{"collect": runtime.GC}})
	stops(t, vm, `new WeakRef({}); for (;;);`)
	run(t, vm, `globalThis.ref = new WeakRef({})`)
	evaluates(t, vm, `collect(); typeof ref.deref()`, "undefined")
}
