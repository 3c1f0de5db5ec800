//go:build !race

// Under the race detector, a buffer that grows allocates twice, so these counts would not hold.

package bounds

import (
	"runtime"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// announcements returns a function that runs a script, and tells how many bytes were announced and allocated.
func announcements(t *testing.T) func(source string) (announced, allocated int) {
	vm := goja.New()
	binding, err := adapter.New(vm)
	realm.Must(err)
	Install(vm, binding, 1<<30, 1000)
	return func(source string) (announced, allocated int) {
		bridge.Of(binding.Instance()).OnAllocation = func(bytes int) error {
			announced += bytes
			return nil
		}
		program := goja.MustCompile("", source, false)
		private.Rewrite(program, Instruction)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := vm.RunProgram(program); err != nil {
			t.Fatal(source, err)
		}
		runtime.ReadMemStats(&after)
		return announced, int(after.TotalAlloc - before.TotalAlloc)
	}
}

// The memory guard cannot stop a built-in function that is under way, so it must hear of the cost first.
func TestLargeAllocationsAreAnnounced(t *testing.T) {
	measure := announcements(t)
	measure(`var n = 1 << 19, list = Array.from({length: n}, () => 0), bytes = new Uint8Array(n),
		quotes = '"'.repeat(n), accents = "é".repeat(n)`)
	// Each number is how many times as much may be allocated, most of which is garbage before the function ends.
	for source, slack := range map[string]float64{
		`new ArrayBuffer(n)`: 1.5, `new Uint8Array(n)`: 1.5, `bytes.buffer.slice(0)`: 1.5, `"é".repeat(n)`: 1.5,
		`"".padEnd(n)`: 1.5, `"".padStart(n, "é")`: 1.5, `[accents, accents].join()`: 1.5, `list.concat(list)`: 6,
		`JSON.stringify(quotes)`: 3, `JSON.stringify({quotes})`: 3, `encodeURI(quotes)`: 3,
	} {
		if announced, allocated := measure(source); float64(allocated) > slack*float64(announced) {
			t.Errorf("%s announced %d bytes, and allocated %d", source, announced, allocated)
		}
	}
}

func TestAStringIsAnnouncedAsItGrowsButNotAtEachStep(t *testing.T) {
	measure := announcements(t)
	if announced, _ := measure(`var s = "x"; for (let i = 0; i < 29; i++) s += s`); announced < 1<<29 {
		t.Errorf("doubling announced %d bytes", announced)
	}
	if announced, _ := measure(`for (let i = 0; i < 1000; i++) s = "(" + s + ")"`); announced != 0 {
		t.Errorf("small steps announced %d bytes", announced)
	}
}
