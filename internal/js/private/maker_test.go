package private

import (
	"testing"

	"github.com/dop251/goja"
)

// sameAsGojas runs each use on a value of ours and on one that goja made, and compares what they give.
func sameAsGojas(t *testing.T, vm *goja.Runtime, ours, theirs func() goja.Value, uses ...string) {
	t.Helper()
	for _, use := range uses {
		run, _ := goja.AssertFunction(evaluate(vm, `v => { "use strict"
			let result; try { result = `+use+` } catch (e) { result = String(e) }
			return JSON.stringify([result, v, Object.getOwnPropertyDescriptors(v)]) }`))
		got, err := run(goja.Undefined(), ours())
		want, wantErr := run(goja.Undefined(), theirs())
		if err != nil || wantErr != nil || got.String() != want.String() {
			t.Errorf("%s gave %v, %v; want %v, %v", use, got, err, want, wantErr)
		}
	}
}

func TestAShortArrayIsAnArray(t *testing.T) {
	vm := goja.New()
	maker := NewMaker(vm)
	for count := range 6 {
		ours, theirs := make([]goja.Value, count), make([]any, count)
		for i := range count {
			text := string(rune('z' - i))
			ours[i], theirs[i] = maker.ASCII(text), text
		}
		sameAsGojas(t, vm,
			func() goja.Value { return maker.ShortArray(ours) }, func() goja.Value { return vm.NewArray(theirs...) },
			"v.push(1, 2, 3)", "v.shift()", "v.sort()", "v[3] = 1", "v.length = 1", "v.length = 9", "v.name = 1",
			"delete v.length", "Object.freeze(v).push(1)", "Reflect.ownKeys(v)", "v instanceof Array", "[...v]",
			"new Set(v).has('z')", "v[0] + 'é'", "v[10000] = 1, v.length = 2")
	}
}

func TestAModelledTypedArrayIsATypedArray(t *testing.T) {
	vm := goja.New()
	for _, class := range []string{"Uint8Array", "Uint16Array", "Float32Array", "Float64Array"} {
		sample := evaluate(vm, "new "+class+"(1)")
		sameAsGojas(t, vm,
			func() goja.Value { return TypedArrayLike(sample, []byte("0123456789abcdef")) },
			func() goja.Value {
				return evaluate(vm, "new "+class+"(Uint8Array.from('0123456789abcdef', c => c.charCodeAt()).buffer)")
			},
			"v[1] = 7", "v[99] = 7", "v.name = 1", "v.map(x => 2 * x)", "v.subarray(1).fill(3)", "v.reverse()",
			"[v.byteLength, v.byteOffset, v.buffer.byteLength]", "new Uint8Array(v.buffer).fill(1)",
			"v.buffer.name = 1", "v.buffer.slice(8).byteLength", "v.buffer === v.buffer", "v.constructor.name",
			"new WeakMap([[v, 1]]).has(v.buffer)")
	}
	if IsPlainTypedArray(evaluate(vm, "new (class extends Uint8Array {})")) {
		t.Error("an instance of a subclass passed for a plain typed array")
	}
}
