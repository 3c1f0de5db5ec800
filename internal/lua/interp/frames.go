package interp

import (
	"errors"
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/mirror"
)

// frame mirrors the engine's record of a call.
type frame struct {
	idx        int
	fn         *lua.LFunction
	parent     *frame
	pc         int
	base       int
	localBase  int
	returnBase int
	nArgs      int
	nRet       int
	tailCall   int
}

var currentFrameField, _ = reflect.TypeFor[lua.LState]().FieldByName("currentFrame")

func checkFrames() error {
	if currentFrameField.Type == nil || currentFrameField.Type.Kind() != reflect.Pointer {
		return errors.New("lua.LState has no field currentFrame")
	}
	return mirror.Same(reflect.TypeFor[frame](), currentFrameField.Type.Elem())
}

func currentFrame(L *lua.LState) **frame {
	return (**frame)(unsafe.Add(unsafe.Pointer(L), currentFrameField.Offset))
}

// Place is an instruction of a Lua function.
type Place struct {
	Function *lua.LFunction
	PC       int
}

// Running returns the instruction that a thread is at, if it is in a Lua function.
func Running(L *lua.LState) (_ Place, ok bool) { return (*currentFrame(L)).place() }

// Calling returns the instruction that has called the running Go function, if a Lua function has.
func Calling(L *lua.LState) (_ Place, ok bool) {
	if running := *currentFrame(L); running != nil {
		return running.parent.place()
	}
	return Place{}, false
}

func (f *frame) place() (_ Place, ok bool) {
	if f == nil || f.fn.IsG || f.pc < 1 {
		return Place{}, false
	}
	return Place{f.fn, f.pc - 1}, true
}

// AsOperator runs work with the running Go function left out of the stack, for one that stands in for
// an operator. The metamethods that it calls, and the errors that it raises, then count levels as in Lua.
// work can push and pop values, but cannot read the function's arguments.
func AsOperator(L *lua.LState, work func()) {
	current := currentFrame(L)
	own := *current
	if own.parent != nil {
		*current = own.parent
	}
	work()
	*current = own
}
