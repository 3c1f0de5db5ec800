package adapter

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
)

func TestFieldValuesAgreeWithTheEngine(t *testing.T) {
	vm := goja.New()
	binding, _ := New(vm)
	names := []string{"a", "b", "c", "d", "e", "f", "", "7", "2", "é"}
	changes := []string{
		`o[%q] = 1`, `o[%q] = {}`, `o[%q] = undefined`, `delete o[%q]`, `o[Symbol(%q)] = 1`,
		`Object.defineProperty(o, %q, {enumerable: false, configurable: true})`,
		`Object.defineProperty(o, %q, {get() {}, enumerable: true, configurable: true})`,
	}
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		source := "var o = {}"
		for range random.IntN(6) {
			source += ";" + fmt.Sprintf(changes[random.IntN(len(changes))], names[random.IntN(len(names))])
		}
		value, err := vm.RunString(source + "; o")
		if err != nil {
			t.Fatal(err)
		}
		object := value.(*goja.Object)
		known := names[1:]
		fields, ok := binding.frame.FieldValues(object, known)
		if !ok {
			continue
		}
		plain++
		want := make([]bridge.Value, len(known))
		for _, key := range object.Keys() {
			if !slices.Contains(known, key) {
				t.Fatalf("%s: the key %q was passed over", source, key)
			}
			if field := object.Get(key); !goja.IsUndefined(field) {
				want[slices.Index(known, key)] = field
			}
		}
		if !slices.Equal(fields, want) {
			t.Fatalf("%s: got %v, want %v", source, fields, want)
		}
	}
	if plain < 100 {
		t.Errorf("only %d objects were plain", plain)
	}
}
