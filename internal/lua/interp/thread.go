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

// engineThread mirrors lua.LState.
type engineThread struct {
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
	uvcache      *engineUpvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *frame)
	ctx          context.Context
	ctxCancelFn  context.CancelFunc
}

// registry mirrors a thread's stack of values. The part of a Go function holds the engine's values, and that of a Lua
// function holds ours. top counts only for a Go function, and after an instruction that gives any number of values.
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

// thread is one of our threads: the main one, or a coroutine. Its address is that of a lua.LState, on which the
// engine's methods work. A thread that a module has made with NewThread is foreign, and has only the first part.
type thread struct {
	engineThread
	values registry
	vm     *VM
	// compactTag is tableTag if the tables are compact, and otherwise a tag that no value has. The loop's fast paths
	// test for it, and so never see a stock table.
	compactTag uintptr

	// first is the outermost frame. depth counts the frames in use, and maxDepth bounds them.
	first           *frame
	depth, maxDepth int
	// reserved is how many slots of the stack exist and may hold a stale value.
	reserved int
	// open lists the upvalues that are still on the stack, from the top down.
	open *upvalue
	// protected is the innermost call of pcall or xpcall whose function is running.
	protected *frame

	// resumer repeats parent, so that we can tell when the engine has changed that.
	resumer *lua.LState
	// entries counts the times that Go code has called into Lua on this thread and is waiting. A yield cannot pass
	// through such code, so it needs exactly the one entry that Resume has made.
	entries int
	// leaving tells the loop to return, since the entry's function has returned or yielded.
	leaving   bool
	suspended bool
	hook      *hook
	// budget is the VM's, and is nil unless that has a limit on memory.
	budget *budget
}

func (t *thread) state() *lua.LState { return (*lua.LState)(unsafe.Pointer(t)) }

func engineOf(L *lua.LState) *engineThread { return (*engineThread)(unsafe.Pointer(L)) }

// own returns nil for a foreign thread.
func own(L *lua.LState) *thread {
	t, _ := engineOf(L).stack.(*thread)
	return t
}

const (
	// A frame has spareSlots past its registers, for the arguments of a metamethod and the results of a Go function.
	spareSlots = 8
	maxSlots   = 1 << 20
	// The engine grows a stack by a fixed step, so that must be large for the time to stay linear.
	engineGrowStep = 1 << 14
)

// newThread makes a thread without the engine's NewThread, which builds a table of globals only to drop it, and sizes
// the stack of calls for the deepest recursion.
func (vm *VM) newThread(maker *lua.LState, slots int) *thread {
	model := engineOf(maker)
	t := &thread{vm: vm, compactTag: vm.compactTag, maxDepth: vm.options.MaxDepth}
	t.engineThread = engineThread{
		g: model.g, env: model.env, panic: throwTop, options: model.options, reg: &t.values, stack: t, alloc: model.alloc,
		mainLoop: calledByEngine, ctx: model.ctx,
	}
	t.values = registry{
		array: make([]lua.LValue, slots), growBy: engineGrowStep, maxSize: maxSlots, alloc: model.alloc,
		handler: interfaceWords{model.reg.handler.methods, t.state()},
	}
	if t.budget = budgetOf(maker); t.budget != nil {
		t.budget.spend(int64(unsafe.Sizeof(*t)) + int64(slots)*int64(valueSize))
	}
	return t
}

func (t *thread) slots() []value { return *(*[]value)(unsafe.Pointer(&t.values.array)) }

// reserve makes sure that the stack has the slots below end, and some spare. It may move the stack.
func (t *thread) reserve(end int) {
	if end+spareSlots > t.reserved {
		t.grow(end + spareSlots)
	}
}

func (t *thread) grow(end int) {
	if end > t.values.maxSize {
		t.fail("stack overflow")
	}
	if end > len(t.values.array) {
		grown := make([]lua.LValue, min(2*end, t.values.maxSize))
		copy(grown, t.values.array)
		t.values.array = grown
		if t.budget != nil {
			t.budget.spend(int64(len(grown)) * int64(valueSize))
		}
	}
	t.reserved = min(end+end/4, len(t.values.array), t.values.maxSize)
}

// forgetStale clears what calls that have returned left on the stack, so that Go can collect it.
func (t *thread) forgetStale() {
	t.forgetFrom(t.values.top)
	if t.depth == 0 {
		t.reserved = 0
	}
}

// forgetFrom is forgetStale, given the first slot that is not in use.
func (t *thread) forgetFrom(slot int) {
	if slot < t.reserved {
		stale := t.slots()[slot:t.reserved]
		for i := range stale { // most are empty after a short call, and clear would have the collector look at each
			if stale[i].pointer != nil {
				stale[i].pointer = nil
			}
			stale[i].tag = 0
		}
	}
	for f := *t.nextFrame(); f != nil && f.fn != nil; f = f.child {
		f.fn = nil
	}
}

// box converts a value for Go code. It takes the memory of a number from a block of them.
func (t *thread) box(v value) value {
	if !unboxed || v.pointer != nil {
		return v
	}
	vm := t.vm
	if vm.nextBox == len(vm.boxes) {
		vm.boxes, vm.nextBox = make([]uintptr, 32), 0
	}
	box := &vm.boxes[vm.nextBox]
	*box = v.tag
	vm.nextBox++
	return value{numberTag, unsafe.Pointer(box)}
}

func (t *thread) boxAll(values []value) {
	for i := range values {
		if values[i].pointer == nil {
			values[i] = t.box(values[i])
		}
	}
}

func importAll(values []value) {
	for i := range values {
		values[i] = values[i].imported()
	}
}

// SetContext is the engine's method of that name, except that one of our threads keeps our loop.
func SetContext(L *lua.LState, ctx context.Context) {
	if t := own(L); t != nil {
		t.ctx, t.mainLoop = ctx, calledByEngine
	} else {
		L.SetContext(ctx)
	}
}

// PushNumber pushes a number.
func PushNumber(L *lua.LState, n float64) {
	if t := own(L); t != nil {
		push(L, t.box(number(n)))
	} else {
		L.Push(lua.LNumber(n))
	}
}

// push saves a call of the engine while the stack has room.
func push(L *lua.LState, v value) {
	if stack := engineOf(L).reg; stack.top < len(stack.array) {
		stack.array[stack.top] = v.asInterface()
		stack.top++
	} else {
		L.Push(v.asInterface())
	}
}

// PushString pushes a string.
func PushString(L *lua.LState, text string) { push(L, stringValue(text)) }

// Arguments returns the arguments of the running Go function without a call of L.Get for each. The slice is
// valid until the next push.
func Arguments(L *lua.LState) []lua.LValue {
	t := engineOf(L)
	return t.reg.array[t.currentFrame.localBase:t.reg.top]
}

// checkThreads checks the mirrors of a thread, its stack of values, its frames, its upvalues and its stack of calls.
func checkThreads() error {
	state := reflect.TypeFor[lua.LState]()
	if err := mirror.SameFunc(reflect.TypeFor[engineThread](), state, standsFor); err != nil {
		return err
	}
	values, _ := state.FieldByName("reg")
	if err := mirror.SameFunc(reflect.TypeFor[registry](), values.Type.Elem(), standsFor); err != nil {
		return err
	}
	call, _ := state.FieldByName("currentFrame")
	if err := mirror.SameFunc(reflect.TypeFor[engineFrame](), call.Type.Elem(), standsFor); err != nil {
		return err
	}
	if err := mirror.SameFunc(reflect.TypeFor[engineUpvalue](), reflect.TypeFor[lua.Upvalue](), standsFor); err != nil {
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
