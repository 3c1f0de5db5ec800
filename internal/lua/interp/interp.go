// Package interp runs Lua. It has our instruction loop and our tables, inside gopher-lua's public types, so that Go
// functions and modules use the engine's API. It is the only code for Lua that uses package unsafe, and reads a private
// field of the engine by casting to a struct of ours that mirrors the engine's.
//
// Read it in this order:
//
//   - value.go has values, function.go functions, thread.go and call_stack.go threads, and vm.go what threads share.
//   - instruction.go lists our instructions. translate.go makes them from the engine's bytecode.go and from site.go.
//   - loop.go runs them, and step.go does what is not on its fast paths, with calls.go, index.go, operators.go,
//     iterate.go and metatables.go.
//   - protect.go catches errors, messages.go words them, and coroutine.go resumes and suspends threads.
//   - table.go and table_*.go have tables. All other packages use them only through table_api.go.
//   - frames.go and hooks.go serve the debug library, and foreign.go the modules that were written for the engine.
//   - budget.go enforces a limit on memory, for which census.go, census_data.go and addresses.go count it.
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
	parts := []func() error{checkTables, checkBytecode, checkThreads, checkFunctions, checkGlobal}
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
