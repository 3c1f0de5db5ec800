package interp

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// engineFrame mirrors the engine's record of a call.
type engineFrame struct {
	idx    int
	fn     *function
	parent *frame
	// pc is one past the instruction that a Lua function is at. The loop brings it up to date before anything reads it.
	pc int
	// base is the slot of the function, which its arguments follow. localBase is the slot of the first register.
	base, localBase int
	// returnBase is where the results go, and nRet is how many are wanted, or lua.MultRet.
	returnBase int
	nArgs      int
	nRet       int
	tailCall   int //nolint:unused // only the engine reads it
}

// frame is a call that has not returned. A foreign thread's frames have only the first part. Ours are linked once and
// reused, so that a call sets few fields.
type frame struct {
	engineFrame
	child *frame
	// outerProtected is what the thread's protected was before this frame became that.
	outerProtected *frame
	// level counts the frames below this one.
	level int
	callState
	// traced is one past the last instruction that a hook has seen in this call.
	traced int32
	// joining counts the operands that a concatenation has left while its metamethod runs.
	joining int32
}

// callState is what each call must reset, small enough to be one store.
type callState struct {
	then continuation
	// announced is set once a hook has been told of the call.
	announced bool
	// engineRuns marks a frame that the engine's loop has pushed.
	engineRuns bool
	// tailCalls counts the calls that this one has replaced. The engine's own count stays zero, since its traces have a
	// line for each.
	tailCalls uint32
}

// isOurs reports whether a frame of one of our threads is that of a Lua function which our loop runs.
func (f *frame) isOurs() bool { return f.fn.kind == closureKind && !f.engineRuns }

// hiddenIndex is the idx of our frames. It keeps the engine's GetLocal from finding a register, which may hold a value
// that is not safe for Go code to use.
const hiddenIndex = math.MaxInt32 - 1

// nextFrame returns the link to the frame that the next call will use.
func (t *thread) nextFrame() **frame {
	if t.depth == 0 {
		return &t.first
	}
	return &t.currentFrame.child
}

// push makes the next frame current. The caller fills it in.
func (t *thread) push() *frame {
	if t.depth >= t.maxDepth {
		t.fail("stack overflow")
	}
	link := t.nextFrame()
	if *link == nil {
		*link = &frame{engineFrame: engineFrame{idx: hiddenIndex, parent: t.currentFrame}, level: t.depth}
		if t.budget != nil {
			t.budget.spend(int64(unsafe.Sizeof(**link)))
		}
	}
	t.currentFrame = *link
	t.depth++
	return t.currentFrame
}

// unwind drops the frames past a depth, and closes the upvalues of their registers.
func (t *thread) unwind(depth int) {
	for ; t.depth > depth; t.depth-- {
		f := t.currentFrame
		t.close(f.base)
		t.closeForEngine(f.base)
		if t.currentFrame = f.parent; f == t.protected {
			t.protected = f.outerProtected
		}
	}
}

// callStack mirrors the engine's private interface for a thread's stack of calls. Go sorts the method tables of both
// interfaces alike, so the engine can call a thread of ours as its stack. It does so only for a module's own calls.
type callStack interface {
	At(sp int) *frame
	FreeAll()
	IsEmpty() bool
	IsFull() bool
	Last() *frame
	Pop() *frame
	Push(call engineFrame)
	SetSp(sp int)
	Sp() int
}

func (t *thread) FreeAll()     {}
func (t *thread) IsFull() bool { return t.depth >= t.maxDepth }
func (t *thread) Sp() int      { return t.depth }
func (t *thread) Last() *frame { return t.At(t.depth - 1) }
func (t *thread) SetSp(sp int) { t.unwind(sp) }

// IsEmpty is the last that the engine asks before it resumes a thread. Its own loop could not go on with our frames, so
// this takes back the loop that a module's SetContext has replaced.
func (t *thread) IsEmpty() bool {
	if t.parent != t.resumer {
		t.mainLoop = calledByEngine
	}
	return t.depth == 0
}

// At searches from the current frame, which the engine leaves in place for a moment after it has called Pop.
func (t *thread) At(sp int) *frame {
	f := t.currentFrame
	for f != nil && f.level > sp {
		f = f.parent
	}
	return f
}

func (t *thread) Pop() *frame {
	if t.parent == nil && t.resumer != nil { // the engine's loop has begun to yield, and ours is waiting below it
		t.parent, t.g.CurrentThread = t.resumer, t.state()
		Throw(lua.LString(yieldRefused))
	}
	popped := t.Last()
	t.depth--
	if popped.parent != nil { // the engine overwrites this one after a tail call
		popped.parent.idx = hiddenIndex
	}
	return popped
}

func (t *thread) Push(call engineFrame) {
	f := t.push()
	call.idx, call.parent = f.idx, f.parent
	f.engineFrame, f.callState = call, callState{engineRuns: true}
}

func checkCallStack(theirs reflect.Type) error {
	ours, changed := reflect.TypeFor[callStack](), errors.New("its stack of calls works in another way")
	if ours.NumMethod() != theirs.NumMethod() {
		return changed
	}
	names := strings.NewReplacer("interp.frame", "lua.callFrame", "interp.engineFrame", "lua.callFrame")
	for i := range ours.NumMethod() {
		if our, their := ours.Method(i), theirs.Method(i); our.Name != their.Name ||
			names.Replace(our.Type.String()) != their.Type.String() {
			return changed
		}
	}
	// Every method must be called here, or the linker drops those of ours that only the engine calls.
	stack := engineOf(lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 4})).stack
	defer stack.FreeAll()
	stack.Push(engineFrame{pc: 1})
	stack.Push(engineFrame{pc: 2})
	if stack.IsFull() || stack.Sp() != 2 || stack.At(0).pc != 1 || stack.Last().idx != 1 || stack.Pop().pc != 2 {
		return changed
	}
	stack.SetSp(0)
	if !stack.IsEmpty() {
		return changed
	}
	return nil
}
