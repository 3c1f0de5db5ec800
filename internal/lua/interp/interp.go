// Package interp is the only code that knows gopher-lua's private fields and its bytecode.
//
//   - table.go and its neighbours store into tables so that memory and time follow what they hold.
//     All of our code reads and writes a script's tables through them.
//   - frames.go reads a thread's call frames.
//   - thread.go, call_stack.go and yield.go make coroutines and suspend them.
//   - dispatch.go steps a thread through its instructions, keeping negative zero.
//   - fast_paths.go runs the most common reads, stores and loops without a call frame.
//   - bytecode.go decodes and patches instructions.
//   - chunks.go tells which chunk a function came from.
//
// Check reports whether the engine that was linked in has the layout that they expect.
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
	// A later check may run code that rests on an earlier one.
	parts := []func() error{checkTables, checkBytecode, checkChunks, checkThreads, checkDispatch}
	for _, part := range parts {
		if difference := part(); difference != nil {
			return difference
		}
	}
	return nil
}

// Check must pass before anything else in this package is used.
func Check() error { return check() }
