package node_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func newVM(t *testing.T, config script.Config) *script.VM {
	vm, err := script.New(engine, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

// bomb is source that makes gzip data of a gigabyte of zeros.
const bomb = `const zlib = require("zlib"), bomb = Buffer.concat(Array(1024).fill(zlib.gzipSync(Buffer.alloc(1 << 20))));`

func TestMaxBytesStopsAZlibBomb(t *testing.T) {
	for _, use := range []string{"zlib.gunzipSync(bomb)", "new zlib.Gunzip()._processChunk(bomb, 0)",
		"zlib.unzip(bomb, error => { throw error })"} {
		err := newVM(t, script.Config{MaxBytes: 4 << 20}).Run(t.Context(), "main.js", bomb+use)
		if err == nil || !strings.Contains(err.Error(), "4194304 bytes allowed") {
			t.Errorf("%s: got %v", use, err)
		}
	}
}

func TestADeadlineStopsZlib(t *testing.T) {
	for _, use := range []string{"const stream = zlib.createGunzip().resume(); for (let i = 0; i < 1e3; i++) stream.write(bomb)",
		"for (;;) try { zlib.gunzipSync(bomb) } catch {}"} {
		err := newVM(t, script.Config{Timeout: 200 * time.Millisecond}).Run(t.Context(), "main.js", bomb+use)
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", use, err)
		}
	}
}

func TestMaxCPUCountsAZlibStream(t *testing.T) {
	// Empty blocks give no output, so nearly all the work is the decoder's.
	const source = `const blocks = Buffer.alloc(5 << 20, "0208208000", "hex"), stream = require("zlib").createInflateRaw();
		for (let i = 0; i < 50; i++) stream.write(blocks)`
	for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
		_, err := runTests(t, e, script.Config{MaxCPU: 400 * time.Millisecond}, source)
		if err == nil || !strings.Contains(err.Error(), "MaxCPU") {
			t.Errorf("got %v", err)
		}
	}
}

func inflaterGoroutines() int {
	stacks := make([]byte, 8<<20)
	return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "(*Inflater).serve(")
}

func TestAnUnfinishedZlibStreamIsReleased(t *testing.T) {
	vm := newVM(t, script.Config{})
	const count = 100
	start := func() {
		err := vm.Run(t.Context(), "main.js", `for (let i = 0; i < 100; i++) require("zlib").createGunzip().write("\x1f")`)
		if err != nil {
			t.Fatal(err)
		}
		runtime.GC()
	}
	for range 5 {
		start()
	}
	if left := inflaterGoroutines(); left < count || left > 3*count {
		t.Errorf("%d of %d dropped streams have their goroutine", left, 5*count)
	}
	_ = vm.Close()
	for limit := time.Now().Add(5 * time.Second); inflaterGoroutines() > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("a goroutine outlives the VM")
		}
	}
}

func TestZlibRefusesAnOptionThatItCannotObey(t *testing.T) {
	for option, name := range map[string]string{
		"windowBits: 9": "windowBits", "dictionary: Buffer.of(1)": "dictionary",
	} {
		err := newVM(t, script.Config{}).Run(t.Context(), "main.js", `require("zlib").createGzip({`+option+`})`)
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", option, err)
		}
	}
}
