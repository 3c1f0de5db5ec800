package jsvm

import (
	"testing"

	"github.com/dop251/goja"
)

// FuzzJSONKeepsEveryUnit takes each byte for a unit, of which many are surrogates and U+FFFD.
func FuzzJSONKeepsEveryUnit(f *testing.F) {
	f.Add([]byte("\xd8\\ud800\xdc\xd8\xdf\xffd800\\\xd9\""))
	vm := goja.New()
	repairJSONParse(vm, vm.Get("JSON").(*goja.Object).Get("parse").(*goja.Object))
	function, err := vm.RunString(`text => {
		const escaped = JSON.stringify({[text]: [text]}), raw = '"' + text.replace(/["\\\0-\x1f]/g, "") + '"';
		return JSON.parse(escaped)[text][0] === text && JSON.parse(raw) === raw.slice(1, -1);
	}`)
	if err != nil {
		f.Fatal(err)
	}
	survives, _ := goja.AssertFunction(function)
	f.Fuzz(func(t *testing.T, data []byte) {
		units := make([]uint16, len(data))
		for i, b := range data {
			if units[i] = uint16(b); b >= 0xd0 {
				units[i] = uint16(b)<<8 | 0xfd
			}
		}
		if got, err := survives(nil, goja.StringFromUTF16(units)); err != nil || !got.ToBoolean() {
			t.Errorf("%x: got %v, %v", units, got, err)
		}
	})
}
