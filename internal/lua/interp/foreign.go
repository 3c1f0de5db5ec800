package interp

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
	"weak"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// A module that was written for gopher-lua uses the engine's own Call, PCall, Resume, Load and NewThread. This file is
// where those meet our loop. Nothing here runs in a VM without such modules.

// calledByEngine is the mainLoop of our threads. The engine has pushed a frame for a call, or is resuming the thread,
// in which case base is nil.
func calledByEngine(L *lua.LState, base *frame) {
	t := (*thread)(unsafe.Pointer(L))
	if base == nil {
		t.resumedByEngine()
		return
	}
	to, wanted, ended := base.returnBase, base.nRet, false
	slot, count := t.takeCall()
	defer func() {
		if !ended {
			t.forGo() // the engine's PCall pushes its handler, which must not land in the registers of the failed calls
		}
	}()
	t.noteHook()
	t.enter(func() {
		importAll(t.slots()[slot:t.values.top])
		t.reserve(to + wanted)
		t.call(slot, count, to, wanted, thenLeave)
	})
	ended = true
}

// takeCall undoes the frame that the engine has pushed, and returns the slot of the function and the count of its
// arguments. The engine has moved the parameters of a function with ... up.
func (t *thread) takeCall() (slot, count int) {
	f, array := t.currentFrame, t.values.array
	if slot, count = f.base, f.nArgs; !f.fn.isG {
		copy(array[slot+1:], array[f.localBase:f.localBase+min(count, int(f.fn.public().Proto.NumParameters))])
	}
	array[slot], t.values.top = f.fn.public(), slot+1+count
	t.currentFrame, t.depth = f.parent, f.level
	return slot, count
}

// resumedByEngine gives the resumer true and the results, or false and an error. It lets no error reach the engine,
// which would clear registers that closures share.
func (t *thread) resumedByEngine() {
	resumer := t.parent
	t.parent, t.g.CurrentThread = t.resumer, resumer
	failure := t.refusal()
	if failure == nil {
		count := t.state().GetTop()
		if !t.suspended {
			_, count = t.takeCall()
		}
		t.values.top -= count
		args := t.values.array[t.values.top : t.values.top+count]
		failure = t.vm.obeying(t.ctx, func() *lua.ApiError { return t.proceed(resumer, args) })
	}
	if resumer.Push(lua.LBool(failure == nil)); failure == nil {
		t.handOver(resumer)
	} else {
		resumer.Push(failure.Object)
	}
}

// adopt returns one of our closures to run in place of a function that the engine has compiled or made. That function
// stays as it is, since a foreign thread may be in the middle of it. One that has the engine's upvalues is returned
// itself.
func adopt(f *function) *function {
	switch compiled := f.public().Proto; {
	case len(f.engineUpvalues) > 0:
		return f
	case unsafe.SliceData(compiled.Code) != unsafe.SliceData(entryCode().Code):
		return newClosure(translationOf(compiled), f.env)
	case len(f.proto.Captures) > 0: // a module has called NewFunctionFromProto with one of ours
		Throw(lua.LString("a function that has upvalues cannot be made anew from its Proto"))
	}
	return newClosure(f.proto, f.env)
}

// translations has a *Proto for a weak pointer to each of the engine's that has been adopted.
var translations sync.Map

func translationOf(compiled *lua.FunctionProto) *Proto {
	key := weak.Make(compiled)
	if known, ok := translations.Load(key); ok {
		return known.(*Proto)
	}
	source := &Source{Name: compiled.SourceName, FullName: "@" + compiled.SourceName, IsForeign: true}
	proto := translateForeign(compiled, source, nil)
	translations.Store(key, proto)
	runtime.AddCleanup(compiled, translations.Delete, any(key))
	return proto
}

// engineUpvalue mirrors lua.Upvalue. A thread lists those that are on its stack from the bottom up.
type engineUpvalue struct {
	next   *engineUpvalue
	reg    *registry
	index  int
	value  lua.LValue
	closed bool
}

// closeForEngine is close for the upvalues that the engine's loop has made. After an error of ours they would stay on
// the stack, and later show the engine our registers.
func (t *thread) closeForEngine(slot int) {
	link := &t.uvcache
	for *link != nil && (*link).index < slot {
		link = &(*link).next
	}
	for u := *link; u != nil; u = u.next {
		(*lua.Upvalue)(unsafe.Pointer(u)).Close()
	}
	*link = nil
}

// runOnEngine has the engine's loop run the function of the current frame, in a frame of its own.
func (t *thread) runOnEngine() {
	f, L := t.currentFrame, t.state()
	called := f.fn.public()
	f.fn = openFunction(L.NewFunction(func(*lua.LState) int { return 0 }))
	loop := t.mainLoop
	t.entries++
	defer func() { t.mainLoop, t.entries = loop, t.entries-1 }()
	if t.ctx != nil {
		L.SetContext(t.ctx)
	} else {
		L.RemoveContext()
	}
	L.Insert(called, 1)
	L.Call(L.GetTop()-1, lua.MultRet)
	t.returnFromGo(L.GetTop())
}

// entrySource is what the engine's loop runs when it calls one of our closures, as it does on a foreign thread. The
// closure runs on a coroutine of ours, whose yields are passed on.
const entrySource = `
local run, yield, receive, results = ("start")(...)
while run() do receive(yield()) end
return results()`

var entryCode func() *lua.FunctionProto

// This is set here because the code refers back to it, which an initializer may not.
func init() {
	entryCode = sync.OnceValue(func() *lua.FunctionProto {
		chunk, _ := parse.Parse(strings.NewReader(entrySource), "entry")
		proto, _ := lua.Compile(chunk, "entry")
		proto.Constants[0] = &lua.LFunction{IsG: true, GFunction: startEntry}
		return proto
	})
}

// engineView returns what the engine sees of a new Proto.
func engineView() lua.FunctionProto {
	entry := entryCode()
	return lua.FunctionProto{
		IsVarArg: lua.VarArgIsVarArg, NumUsedRegisters: entry.NumUsedRegisters,
		Code: entry.Code, Constants: entry.Constants,
	}
}

func startEntry(L *lua.LState) int {
	if engineOf(L).g.MainThread == nil || own(L.G.MainThread) == nil {
		L.RaiseError("this function belongs to another state")
	}
	vm := own(L.G.MainThread).vm
	coroutine := vm.NewCoroutine(L, engineOf(L).currentFrame.parent.fn.public())
	values := slices.Clone(Arguments(L))
	give := func(L *lua.LState) int {
		L.SetTop(0)
		for _, v := range values {
			L.Push(v)
		}
		return len(values)
	}
	run := func(L *lua.LState) int {
		count, ctx := give(L), L.Context()
		if ctx != nil {
			SetContext(coroutine, ctx)
		}
		failure := vm.obeying(ctx, func() *lua.ApiError {
			_, failure := Resume(L, coroutine, count)
			return failure
		})
		if failure != nil {
			L.Error(failure.Object, 0)
		}
		values = slices.Clone(Arguments(L))
		if !coroutine.Dead && (L.Parent == nil || own(L) != nil) {
			L.RaiseError(yieldRefused)
		}
		L.Push(lua.LBool(!coroutine.Dead))
		return 1
	}
	yield := func(L *lua.LState) int { return L.Yield(values...) }
	receive := func(L *lua.LState) int {
		values = slices.Clone(Arguments(L))
		return 0
	}
	for _, body := range []lua.LGFunction{run, yield, receive, give} {
		L.Push(L.NewFunction(body))
	}
	return 4
}

// obeying resumes a coroutine for a module, and has the loop see the end of that coroutine's context, which may be nil.
func (vm *VM) obeying(ctx context.Context, resume func() *lua.ApiError) *lua.ApiError {
	if vm.foreignDepth >= MaxNesting {
		return newError("C stack overflow")
	}
	vm.foreignDepth++
	defer func() { vm.foreignDepth-- }()
	if ctx != nil && ctx.Err() != nil {
		vm.attention.Or(contextEnded)
	} else if ctx != nil {
		defer context.AfterFunc(ctx, func() { vm.attention.Or(contextEnded) })()
	}
	return resume()
}

// resumeForeign is Resume for a thread that a module has made and started.
func resumeForeign(L, coroutine *lua.LState, count int) (int, *lua.ApiError) {
	args := slices.Clone(Arguments(L)[L.GetTop()-count:])
	L.Pop(count)
	if engineOf(coroutine).currentFrame == nil {
		return 0, newError("cannot resume dead coroutine")
	}
	_, err, results := L.Resume(coroutine, nil, args...)
	if failure, ok := err.(*lua.ApiError); ok {
		return 0, failure
	}
	for _, result := range results {
		L.Push(result)
	}
	return len(results), nil
}
