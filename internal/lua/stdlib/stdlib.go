// Package stdlib is Lua 5.1's standard library, https://www.lua.org/manual/5.1/manual.html#5. It uses none of
// gopher-lua's own libraries, which comments here call "stock": those cannot read the tables of package interp, and
// many give other answers than Lua 5.1.5, can allocate without limit, or cannot be stopped.
//
// The entry points are [Open], [OpenIO] and [OpenDebug]. Whatever needs the state of a whole VM is in package luavm:
// pcall, error, coroutines, loading code, os.exit and the debug functions that read the stack.
//
//   - base.go, package.go, table.go, string.go, math.go, os.go, io.go and debug.go each hold the library of that name.
//     A large one goes on in files with the same prefix.
//   - extensions.go offers what Lua 5.1 lacks: bit.go, utf8.go and cjson.go. lfs.go has LuaFileSystem.
//   - arguments.go reads arguments and raises errors as Lua does. Packages luavm and lfs use it too.
package stdlib

import (
	"io"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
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

// Iterators holds the functions that pairs and ipairs return, so that a for loop can know them and step without a call.
type Iterators struct {
	// Next is the global next.
	Next *lua.LFunction
	// IpairsStep takes a table or a vector, and the position before the one to read.
	IpairsStep *lua.LFunction
}

// Open opens every standard library but coroutine, which is in package luavm, and io and debug, which are only for
// trusted scripts.
func Open(L *lua.LState, options Options) (Iterators, *Proxies) {
	openPackage(L)
	proxies := new(Proxies)
	iterators := options.openBase(L, proxies)
	options.openTable(L)
	options.openString(L)
	openMath(L)
	options.openExtensions(L)
	options.openOS(L)
	return iterators, proxies
}

// NewLibrary makes the empty table of a standard library, as a global and in package.loaded. It has room for size
// fields.
func NewLibrary(L *lua.LState, name string, size int) *lua.LTable {
	table := interp.NewTable(L, 0, size)
	interp.SetField(L, L.G.Global, name, table)
	interp.SetField(L, Loaded(L), name, table)
	return table
}

// SetFunction stores a Go function in a table.
func SetFunction(L *lua.LState, into *lua.LTable, name string, body lua.LGFunction) {
	interp.SetField(L, into, name, L.NewFunction(body))
}

// library is a table that is being filled.
type library struct {
	state *lua.LState
	table *lua.LTable
}

func newLibrary(L *lua.LState, name string, size int) library {
	return library{L, NewLibrary(L, name, size)}
}

func (l library) set(name string, body lua.LGFunction) { SetFunction(l.state, l.table, name, body) }

type namedFunction struct {
	name string
	body lua.LGFunction
}

func (l library) setAll(functions []namedFunction) {
	for _, function := range functions {
		l.set(function.name, function.body)
	}
}

func (l library) setValue(name string, value lua.LValue) {
	interp.SetField(l.state, l.table, name, value)
}

// checkSize refuses a result of more than MaxBytes.
func (o *Options) checkSize(L *lua.LState, function string, size int) {
	if size > o.MaxBytes {
		o.refuseSize(L, function)
	}
}

func (o *Options) refuseSize(L *lua.LState, function string) { o.Raise(L, o.sizeError(function)) }

func (o *Options) sizeError(function string) error {
	return fault.New(fault.Limit,
		"the result of `%s` would pass the limit of %d bytes for one string; work on smaller pieces",
		function, o.MaxBytes)
}

func pushNumber(L *lua.LState, number float64) int {
	interp.PushNumber(L, number)
	return 1
}

func pushString(L *lua.LState, text string) int {
	interp.PushString(L, text)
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
