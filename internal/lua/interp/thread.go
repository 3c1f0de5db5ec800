package interp

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/mirror"
)

// thread mirrors lua.LState.
type thread struct {
	g            *lua.Global
	parent       *lua.LState
	env          *lua.LTable
	panic        func(*lua.LState)
	dead         bool
	options      lua.Options
	stop         int32
	reg          *registry
	stack        callStack
	alloc        unsafe.Pointer
	currentFrame *frame
	wrapped      bool
	uvcache      *lua.Upvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *frame)
	ctx          context.Context
	ctxCancelFn  context.CancelFunc
}

// registry mirrors a thread's stack of values.
type registry struct {
	array   []lua.LValue
	top     int
	growBy  int
	maxSize int
	alloc   unsafe.Pointer
	// handler is the thread, in an interface of the engine's.
	handler interfaceWords
}

type interfaceWords struct {
	methods unsafe.Pointer
	value   *lua.LState
}

func threadOf(L *lua.LState) *thread { return (*thread)(unsafe.Pointer(L)) }

// NewCoroutine returns a thread that will call function when it is resumed, and has the context of L. The engine's own
// NewThread is costly: it builds a table of globals only to drop it, and sizes the call stack for the deepest
// recursion.
func NewCoroutine(L *lua.LState, function *lua.LFunction, options lua.Options) *lua.LState {
	created := &lua.LState{G: L.G, Env: L.Env, Panic: L.Panic, Options: options}
	maker, t := threadOf(L), threadOf(created)
	t.alloc = maker.alloc
	t.reg = &registry{
		array:  make([]lua.LValue, options.RegistrySize),
		growBy: options.RegistryGrowStep, maxSize: options.RegistryMaxSize,
		alloc: t.alloc, handler: interfaceWords{maker.reg.handler.methods, created},
	}
	t.stack = &growingStack{limit: options.CallStackSize}
	t.stack.Push(frame{fn: function, localBase: 1, nArgs: 0, nRet: lua.MultRet})
	SetContext(created, maker.ctx)
	return created
}

// Started reports whether a coroutine that is not dead has ever been resumed.
func Started(L *lua.LState) bool { return threadOf(L).currentFrame != nil }

// checkThreads checks the mirrors of a thread, its stack of values, its frames and its stack of calls.
func checkThreads() error {
	state := reflect.TypeFor[lua.LState]()
	if err := mirror.SameFunc(reflect.TypeFor[thread](), state, standsFor); err != nil {
		return err
	}
	values, _ := state.FieldByName("reg")
	if err := mirror.SameFunc(reflect.TypeFor[registry](), values.Type.Elem(), standsFor); err != nil {
		return err
	}
	call, _ := state.FieldByName("currentFrame")
	if err := mirror.Same(reflect.TypeFor[frame](), call.Type.Elem()); err != nil {
		return err
	}
	if loop, _ := state.FieldByName("mainLoop"); loop.Type.String() != "func(*lua.LState, *lua.callFrame)" {
		return fmt.Errorf("its main loop is a %s", loop.Type)
	}
	calls, _ := state.FieldByName("stack")
	return checkCallStack(calls.Type)
}

// standsFor compares the types of two fields. Where we cannot name the engine's type, the kinds must match.
func standsFor(ours, theirs reflect.Type) bool {
	switch {
	case ours == reflect.TypeFor[unsafe.Pointer]():
		return theirs.Kind() == reflect.Pointer
	case ours == reflect.TypeFor[interfaceWords]():
		return theirs.Kind() == reflect.Interface && theirs.NumMethod() > 0
	case strings.Contains(ours.String(), "interp."):
		return ours.Kind() == theirs.Kind()
	}
	return ours == theirs
}

// Arguments returns the arguments of the running Go function without a call of L.Get for each. The slice is
// valid until the next push.
func Arguments(L *lua.LState) []lua.LValue {
	t := threadOf(L)
	return t.reg.array[t.currentFrame.localBase:t.reg.top]
}
