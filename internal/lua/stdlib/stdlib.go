// Package stdlib is Lua 5.1's standard library, https://www.lua.org/manual/5.1/manual.html#5. It opens gopher-lua's own
// libraries, which comments here call "stock", and replaces each function that gives other answers than Lua 5.1.5, that
// can allocate without limit, or that cannot be stopped. A replacement's comment says what is wrong with the stock
// function.
//
// The entry points are [Open], [OpenIO] and [OpenDebug]. Whatever needs the state of a whole VM is in package luavm:
// pcall, error, coroutines, loading code, os.exit and the debug functions that read the stack.
//
//   - base.go, table.go, string.go, math.go, os.go, io.go and debug.go each hold the library of that name. A large one
//     goes on in files with the same prefix.
//   - arguments.go reads arguments and raises errors as Lua does. Packages luavm and lfs use it too.
package stdlib

import (
	"io"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
)

// Options says what the library functions of one VM may do.
type Options struct {
	// MaxBytes is the length of the longest string to build. It must be positive.
	MaxBytes int
	// Raise throws a *fault.Error into the script, and does not return.
	Raise func(L *lua.LState, err error)
	// Allocating, if set, is told the size of a string function's result before the memory is taken. It may raise an
	// error.
	Allocating func(L *lua.LState, size int)
	// Stdout receives what print writes.
	Stdout io.Writer
	// Env holds variables for os.getenv. If it is nil, an untrusted script has no such function.
	Env map[string]string
	// Trusted gives the script the whole os library and the process's environment, and lets collectgarbage collect
	// the host's heap.
	Trusted bool
}

// Open opens every standard library but io and debug, which are only for trusted scripts.
func Open(L *lua.LState, options Options) {
	openStock(L, lua.LoadLibName, lua.OpenPackage).set("seeall", seeAll)
	options.repairBase(openStock(L, lua.BaseLibName, lua.OpenBase))
	options.repairTable(openStock(L, lua.TabLibName, lua.OpenTable))
	options.repairString(openStock(L, lua.StringLibName, lua.OpenString))
	repairMath(openStock(L, lua.MathLibName, lua.OpenMath))
	openStock(L, lua.CoroutineLibName, lua.OpenCoroutine)
	options.repairOS(openStock(L, lua.OsLibName, lua.OpenOs))
}

// library is the table of one standard library.
type library struct {
	state *lua.LState
	table *lua.LTable
}

// openStock opens one of the engine's own libraries.
func openStock(L *lua.LState, name string, open lua.LGFunction) library {
	L.Push(L.NewFunction(open))
	L.Push(lua.LString(name))
	L.Call(1, 1)
	defer L.Pop(1)
	return library{L, L.Get(-1).(*lua.LTable)}
}

// set adds or replaces a function. It reuses the stock function object, which belongs to this VM alone, to save an
// allocation.
func (l library) set(name string, body lua.LGFunction) {
	if stock, ok := l.table.RawGetString(name).(*lua.LFunction); ok && stock.IsG {
		stock.GFunction = body
		return
	}
	l.table.RawSetString(name, l.state.NewFunction(body))
}

// checkSize refuses a result of more than MaxBytes.
func (o *Options) checkSize(L *lua.LState, function string, size int) {
	if size > o.MaxBytes {
		o.refuseSize(L, function)
	}
}

func (o *Options) refuseSize(L *lua.LState, function string) {
	o.Raise(L, fault.New(fault.Limit,
		"the result of `%s` would pass the limit of %d bytes for one string; work on smaller pieces",
		function, o.MaxBytes))
}

func pushNumber(L *lua.LState, number float64) int {
	L.Push(lua.LNumber(number))
	return 1
}

// pollAt polls once in every 2,048 steps of a loop whose steps are too short to poll in each.
func pollAt(L *lua.LState, step int) {
	if step%2048 == 0 {
		poll(L)
	}
}

// stopError returns the error of the thread's context, which is nil until the script is told to stop.
func stopError(L *lua.LState) error {
	if ctx := L.Context(); ctx != nil {
		return ctx.Err()
	}
	return nil
}

// poll raises an error once the script has been told to stop. The engine checks only between instructions, so a Go
// function that can run for long must call this.
func poll(L *lua.LState) {
	if err := stopError(L); err != nil {
		L.RaiseError("%v", err)
	}
}
