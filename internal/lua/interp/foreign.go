package interp

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// A module that was written for gopher-lua uses the engine's own Call, PCall, Resume, Load and NewThread. This file is
// where those meet our loop. Nothing here runs in a VM without such modules.

// calledByEngine is the mainLoop of our threads. The engine has pushed a frame for a call, or is resuming the thread, in
// which case base is nil.
func calledByEngine(L *lua.LState, base *frame) {
	t := (*thread)(unsafe.Pointer(L))
	count := L.GetTop()
	if !t.suspended {
		// The frame is made again in our way. The engine has moved the parameters of a function with ... up.
		f := t.currentFrame
		slot, array := f.base, t.values.array
		if count = f.nArgs; !f.fn.isG {
			copy(array[slot+1:], array[f.localBase:f.localBase+min(count, int(f.fn.proto.NumParameters))])
		}
		array[slot], t.values.top = f.fn.public(), slot+1+count
		t.currentFrame, t.depth = f.parent, f.level
		if base != nil {
			wanted, to := f.nRet, f.returnBase
			t.enter(func() {
				importAll(t.slots()[slot:t.values.top])
				t.reserve(to + wanted)
				t.call(slot, count, to, wanted, thenLeave)
			})
			return
		}
	}
	results, resumer := t.proceed(count), t.parent
	t.parent, t.g.CurrentThread = nil, resumer
	resumer.Push(lua.LTrue)
	t.handOver(resumer, results)
}

// adopt makes one of our closures of a function that the engine has compiled or made. It cannot do that for a function
// with the engine's upvalues, which only the engine's loop makes.
func adopt(f *function) {
	switch compiled := f.public().Proto; {
	case len(f.engineUpvalues) > 0:
	case unsafe.SliceData(compiled.Code) != unsafe.SliceData(entryCode().Code):
		source := &Source{Name: compiled.SourceName, FullName: "@" + compiled.SourceName, IsForeign: true}
		f.kind, f.proto = closureKind, translateForeign(compiled, source, nil)
	case len(f.proto.Captures) == 0: // a module has called NewFunctionFromProto with one of ours
		f.kind = closureKind
	default:
		Throw(lua.LString("a function that has upvalues cannot be made anew from its Proto"))
	}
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
		IsVarArg: lua.VarArgIsVarArg, NumUsedRegisters: entry.NumUsedRegisters, Code: entry.Code, Constants: entry.Constants,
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
		failure := vm.runEntry(L, coroutine, give(L))
		if failure != nil {
			L.Error(failure.Object, 0)
		}
		values = slices.Clone(Arguments(L))
		if !coroutine.Dead && (L.Parent == nil || own(L) != nil) {
			L.RaiseError("attempt to yield across metamethod/C-call boundary")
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

// runEntry resumes the coroutine of an entry, and makes it obey the context of the thread that has called it.
func (vm *VM) runEntry(L, coroutine *lua.LState, count int) *lua.ApiError {
	if vm.entryDepth >= MaxNesting {
		return &lua.ApiError{Object: lua.LString("C stack overflow")}
	}
	vm.entryDepth++
	defer func() { vm.entryDepth-- }()
	if ctx := L.Context(); ctx != nil {
		SetContext(coroutine, ctx)
		defer context.AfterFunc(ctx, func() { vm.attention.Or(contextEnded) })()
	}
	_, failure := Resume(L, coroutine, count)
	return failure
}

// resumeForeign is Resume for a thread that a module has made and started.
func resumeForeign(L, coroutine *lua.LState, count int) (int, *lua.ApiError) {
	args := slices.Clone(Arguments(L)[L.GetTop()-count:])
	L.Pop(count)
	if engineOf(coroutine).currentFrame == nil {
		return 0, &lua.ApiError{Object: lua.LString("cannot resume dead coroutine")}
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
