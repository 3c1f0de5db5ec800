package interp

import (
	"runtime"
	"sync/atomic"
	"weak"

	lua "github.com/yuin/gopher-lua"
)

// VM is what the threads of one state share.
type VM struct {
	// attention is the one word that the loop looks at, after each jump, call and return.
	attention atomic.Uint32

	options    Options
	main       *thread
	compactTag uintptr
	// host stands for the host in the outermost frame.
	host function
	// next and ipairsStep are the iterators that a for loop steps without a call.
	next, ipairsStep *function
	// stringMetatable is also in the engine's map of the metatables of types.
	stringMetatable *table

	// boxes is the block from which numbers are given to Go code.
	boxes   []uintptr
	nextBox int

	weakTables []weak.Pointer[weakTable]
	// entries is the sum of those of all threads.
	entries int
	// foreignDepth counts the coroutines that are running for modules.
	foreignDepth int
	sampler      func(L *lua.LState)
}

// These are the bits of attention.
const (
	stopRequested = 1 << iota
	hookSet
	sampleDue
	// contextEnded says that a context which a module has given to a thread has ended.
	contextEnded
	censusDue
)

// MaxNesting bounds coroutines within each other, as Lua does, since each takes some of Go's stack.
const MaxNesting = 200

// maxEntries is the count of entries past which no coroutine is resumed. Each coroutine may go as deep as MaxDepth, and
// all of them share one stack of Go's, whose overflow ends the process.
const maxEntries = 20000

// Options are the settings of a VM.
type Options struct {
	// MaxDepth bounds the calls on one thread.
	MaxDepth int
	// StockTables keeps all tables in the engine's layout, for Go functions that use the engine's methods on them.
	StockTables bool
	// Reserve is told the size of a long result of .. before the memory is taken. It may raise an error.
	Reserve func(L *lua.LState, size int)
	// Growing, if set, is told the new size of a long list before the memory is taken. It may raise an error.
	Growing func(L *lua.LState, size int)
	// ShortString is the greatest size that Reserve need not be told.
	ShortString int
}

// NewVM makes a state with no libraries. Check must have passed.
func NewVM(options Options) *VM {
	const firstSlots, noTag = 256, 1
	// The engine's state is the model for our threads, and for those that modules make.
	model := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: firstSlots / 2,
		RegistryMaxSize: maxSlots, RegistryGrowStep: engineGrowStep})
	model.Options.CallStackSize, model.Options.MinimizeStackMemory = options.MaxDepth, true
	vm := &VM{options: options, compactTag: noTag, next: new(function), ipairsStep: new(function)}
	if !options.StockTables {
		vm.compactTag = tableTag
		model.G.Global, model.G.Registry = newTable(0, 64).public(), newTable(0, 2).public()
		model.Env = model.G.Global
	}
	vm.host = *openFunction(model.NewFunction(func(*lua.LState) int { return 0 }))
	vm.main = vm.newThread(model, firstSlots)
	model.G.MainThread, model.G.CurrentThread = vm.State(), vm.State()
	return vm
}

// State returns the main thread.
func (vm *VM) State() *lua.LState { return vm.main.state() }

// SetIterators names the functions that pairs and ipairs return.
func (vm *VM) SetIterators(next, ipairsStep *lua.LFunction) {
	vm.next, vm.ipairsStep = openFunction(next), openFunction(ipairsStep)
}

// Stop makes the script fail at its next jump, call or return, with an error that it cannot catch. Any goroutine may
// call it.
func (vm *VM) Stop() { vm.attention.Or(stopRequested) }

// ClearStop undoes Stop.
func (vm *VM) ClearStop() {
	if vm.Stopped() {
		vm.attention.And(^uint32(stopRequested))
	}
}

// Stopped reports whether the script has been told to stop.
func (vm *VM) Stopped() bool { return vm.attention.Load()&stopRequested != 0 }

const stoppedMessage = "the script was stopped"

// CheckStop raises an error if the script must stop. Go code that catches errors calls it afterwards.
func (vm *VM) CheckStop(L *lua.LState) {
	if vm.Stopped() {
		raise(L, stoppedMessage)
	}
}

// SetSampler sets the function that Sample has called, with the running thread.
func (vm *VM) SetSampler(sampler func(L *lua.LState)) { vm.sampler = sampler }

// Sample has the loop call the sampler soon. Any goroutine may call it.
func (vm *VM) Sample() { vm.attention.Or(sampleDue) }

func (t *thread) sampleIfDue() {
	if t.vm.attention.Load()&sampleDue != 0 {
		t.vm.attention.And(^uint32(sampleDue))
		t.vm.sampler(t.state())
	}
}

// attend does what attention asks for, before the instruction at pc runs. It returns that instruction, from the code
// that suits the thread.
func (t *thread) attend(pc int) *instruction {
	f, vm := t.currentFrame, t.vm
	attention := vm.attention.Load()
	if f.pc == pc && pc > 0 { // the time since the last sample belongs to the instruction that has just ended
		t.sampleIfDue()
	}
	f.pc = pc + 1
	if attention&(censusDue|stopRequested) == censusDue {
		t.takeCensus(0)
		attention = vm.attention.Load()
	}
	if attention&stopRequested != 0 {
		t.fail(stoppedMessage)
	}
	if attention&contextEnded != 0 {
		if t.ctx != nil && t.ctx.Err() != nil {
			t.fail(t.ctx.Err().Error())
		} else if vm.foreignDepth == 0 {
			vm.attention.And(^uint32(contextEnded))
		}
	}
	t.sampleIfDue()
	if t.hook != nil && !t.hook.running {
		return &f.fn.proto.tracingCode()[pc]
	} else if attention&hookSet != 0 && t.hook == nil {
		vm.attention.And(^uint32(hookSet))
	}
	return &f.fn.proto.code[pc]
}

// EndCall empties the main thread's stack after a call from the host, so that Go can collect what it held.
func (vm *VM) EndCall() {
	t := vm.main
	t.unwind(0)
	t.reserved, t.values.top, t.mainLoop = max(t.reserved, t.values.top), 0, calledByEngine
	t.forgetStale()
}

// Collect runs Go's collector until the weak tables of a thread's VM have lost all that they can.
func Collect(L *lua.LState) {
	t := own(L)
	for thread := t; thread != nil && thread.depth > 0; {
		thread.forgetStale()
		if thread.parent == nil {
			break
		}
		thread = own(thread.parent)
	}
	if t == nil {
		runtime.GC()
	} else {
		t.vm.collect()
	}
}

func (vm *VM) collect() {
	runtime.GC()
	// Each round frees the values whose keys the one before has freed. A long chain of those is left for later.
	const rounds = 4
	for round := 0; round < rounds && vm.sweepWeakTables(); round++ {
		runtime.GC()
	}
}
