package bounds

import (
	"runtime"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/realm"
)

// The memory guard cannot stop a built-in function that is under way, so it must hear of the cost first.
// All that was allocated counts here, and most of that is garbage before the function ends.
func TestLargeAllocationsAreAnnounced(t *testing.T) {
	vm := goja.New()
	binding, err := jsbind.New(vm)
	realm.Must(err)
	announced := 0
	bridge.Of(binding.Instance()).OnAllocation = func(bytes int) error {
		announced += bytes
		return nil
	}
	Install(vm, binding, 256<<20, 1000)
	_, err = vm.RunString(`var n = 1 << 19, list = Array.from({length: n}, () => 0), quotes = '"'.repeat(n), bytes = new Uint8Array(n)`)
	realm.Must(err)
	for _, source := range []string{
		`new ArrayBuffer(n)`, `new Uint8Array(n)`, `bytes.buffer.slice(0)`, `list.concat(list)`,
		`JSON.stringify(quotes)`, `JSON.stringify({quotes})`,
	} {
		var before, after runtime.MemStats
		announced = 0
		runtime.ReadMemStats(&before)
		_, err = vm.RunString(source)
		runtime.ReadMemStats(&after)
		if allocated := int(after.TotalAlloc - before.TotalAlloc); err != nil || announced < allocated/6 {
			t.Errorf("%s announced %d bytes, and allocated %d: %v", source, announced, allocated, err)
		}
	}
}
