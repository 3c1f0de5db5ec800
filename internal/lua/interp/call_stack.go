package interp

import (
	"errors"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// callStack mirrors the engine's private interface for a thread's stack of calls. Go sorts the method tables of both
// interfaces alike, so either side can call a stack that the other has made.
type callStack interface {
	At(sp int) *frame
	FreeAll()
	IsEmpty() bool
	IsFull() bool
	Last() *frame
	Pop() *frame
	Push(call frame)
	SetSp(sp int)
	Sp() int
}

// growingStack is a coroutine's callStack. It takes memory only for the depth that it has reached, where the engine's
// reserves it in advance. Frames point at each other, so each is allocated by itself and never moves.
type growingStack struct {
	frames    []*frame
	sp, limit int
	// yieldable counts the frames, from the bottom, that canYield has passed.
	yieldable int
}

func (s *growingStack) At(sp int) *frame { return s.frames[sp] }
func (s *growingStack) FreeAll()         {}
func (s *growingStack) IsEmpty() bool    { return s.sp == 0 }
func (s *growingStack) IsFull() bool     { return false }
func (s *growingStack) SetSp(sp int)     { s.sp = sp }
func (s *growingStack) Sp() int          { return s.sp }

func (s *growingStack) Last() *frame {
	if s.sp == 0 {
		return nil
	}
	return s.frames[s.sp-1]
}

func (s *growingStack) Pop() *frame {
	s.sp--
	return s.frames[s.sp]
}

func (s *growingStack) Push(call frame) {
	if s.sp == len(s.frames) {
		if s.sp >= s.limit {
			panic("lua callstack overflow") // as the engine's own growing stack does
		}
		s.frames = append(s.frames, new(frame))
	}
	call.idx, s.yieldable = s.sp, min(s.yieldable, s.sp)
	*s.frames[s.sp] = call
	s.sp++
}

func checkCallStack(theirs reflect.Type) error {
	ours, changed := reflect.TypeFor[callStack](), errors.New("its stack of calls works in another way")
	if ours.NumMethod() != theirs.NumMethod() {
		return changed
	}
	for i := range ours.NumMethod() {
		our, their := ours.Method(i), theirs.Method(i)
		signature := strings.ReplaceAll(our.Type.String(), "interp.frame", "lua.callFrame")
		if our.Name != their.Name || signature != their.Type.String() {
			return changed
		}
	}
	// Every method must be called here, or the linker drops those of growingStack that only the engine calls.
	stack := threadOf(lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 2})).stack
	defer stack.FreeAll()
	stack.Push(frame{pc: 1})
	stack.Push(frame{pc: 2})
	if !stack.IsFull() || stack.Sp() != 2 || stack.At(0).pc != 1 || stack.Last().idx != 1 || stack.Pop().pc != 2 {
		return changed
	}
	stack.SetSp(0)
	if !stack.IsEmpty() {
		return changed
	}
	return nil
}
