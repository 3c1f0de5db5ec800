// Package interp is the only code that knows gopher-lua's private fields and its bytecode, and the only code for Lua
// that uses package unsafe. It reads a private field by casting to a struct of ours that mirrors the engine's.
//
//   - table.go and table_*.go store into tables so that memory and time follow what a table holds. All of our code
//     reads and writes a script's tables through them.
//   - frames.go reads a thread's call frames.
//   - thread.go, call_stack.go and yield.go make coroutines and suspend them.
//   - dispatch.go is the loop that steps a thread through its instructions.
//   - fast_paths.go runs the most common reads, stores and loops without a call frame.
//   - bytecode.go decodes and patches instructions, and tells which chunk a function came from.
//   - numbers.go reads and writes numbers as Lua does, and strings.go refers to the memory of strings.
//
// A host's go.mod can select a newer engine, so [Check] compares the mirrors with the engine that was linked in.
package interp

import (
	"sync"

	"github.com/sennit/sennit/internal/mirror"
)

const module = "github.com/yuin/gopher-lua"

var testedVersions = []string{"v1.1.2"}

var check = sync.OnceValue(func() error { return mirror.Unsupported(module, testedVersions, firstDifference()) })

func firstDifference() (difference error) {
	defer mirror.Recover(&difference)
	// The order matters: a later check may run code that relies on what an earlier one has confirmed.
	parts := []func() error{checkTables, checkBytecode, checkChunks, checkThreads, checkDispatch}
	for _, part := range parts {
		if difference := part(); difference != nil {
			return difference
		}
	}
	return nil
}

// Check returns an error if the engine's private fields are not as this package expects. It must pass before anything
// else here is used.
func Check() error { return check() }
