package luavm

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func TestAScriptsTextIsKeptOnlyWhileItsFunctionsAre(t *testing.T) {
	vm, err := script.New(Engine(), script.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	liveHeap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const kept = `function fail() error("late") end`
	err = vm.Run(t.Context(), "kept.lua", kept)
	before := liveHeap()
	for i := 0; i < 1000 && err == nil; i++ {
		err = vm.Run(t.Context(), fmt.Sprint("script", i), fmt.Sprint("--", strings.Repeat("x", 10_000), i))
	}
	if grown := liveHeap() - before; err != nil || grown > 1<<20 {
		t.Errorf("got %v, and %d more bytes", err, grown)
	}
	if _, err := script.Call[int](t.Context(), vm, "fail"); script.AsError(err).Source != kept {
		t.Errorf("got %#v", err)
	}
}
