// Package lualayout is the only code that knows gopher-lua's private fields and its bytecode.
//
//   - table.go and its neighbours store into tables so that memory and time follow what they hold.
//     All of our code reads and writes a script's tables through them.
//   - frames.go reads a thread's call frames.
//   - bytecode.go decodes and patches instructions.
//
// Check tells whether the engine that was linked in has the layout that they expect.
package lualayout

import (
	"cmp"
	"sync"

	"github.com/sennit/sennit/internal/mirror"
)

const module = "github.com/yuin/gopher-lua"

var testedVersions = []string{"v1.1.2"}

var check = sync.OnceValue(func() error {
	return mirror.Unsupported(module, testedVersions, cmp.Or(checkTables(), checkFrames(), checkBytecode()))
})

// Check must pass before anything else in this package is used.
func Check() error { return check() }
