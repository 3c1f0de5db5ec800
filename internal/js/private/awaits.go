package private

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// An await suspends its function and queues a job that resumes it, even if the value is there. If the function is all
// that the running job does, and no other job waits, that job would run next, so no script can tell when the function
// just goes on. This file exists only for speed; docs/performance.md has the figures.

// callFrame mirrors goja's struct context, which is one entry of the call stack.
//
//nolint:unused // the other fields give it goja's layout
type callFrame struct {
	prg               *goja.Program
	stash, privEnv    unsafe.Pointer
	newTarget, result goja.Value
	pc, sb, args      int
}

// promiseObject mirrors goja.Promise.
type promiseObject struct {
	baseObject
	state            goja.PromiseState
	result           goja.Value
	fulfillReactions []unsafe.Pointer
	rejectReactions  []unsafe.Pointer
	handled          bool
}

// checkAwaits sets these.
var (
	callStack                            offset[[]callFrame]
	jobTracker                           offset[goja.AsyncContextTracker]
	promiseConstructor, promisePrototype offset[*goja.Object]
	// awaitMarker is what an await leaves on the stack. A yield leaves another value.
	awaitMarker unsafe.Pointer
	// These method tables tell a promise, and a property that has attributes.
	promiseMethods, propertyMethods unsafe.Pointer
)

// JobRunner is a runtime's goja.AsyncContextTracker that runs the promise jobs itself. No wait is skipped without one,
// since goja's own loop hides the jobs that it has yet to run.
type JobRunner interface {
	// IsRunningLastJob reports whether it is running a job, and has taken no other from goja's queue.
	IsRunningLastJob() bool
}

// QuickAwait returns the form of an instruction that skips a needless wait, which for most is the stock one.
func QuickAwait(name string, stock Instruction) Instruction {
	if name == "yieldMarker" || name == "_asyncIterNext" {
		return &quickAwait{stock, name == "_asyncIterNext"}
	}
	return stock
}

type quickAwait struct {
	stock Instruction
	// inLoop is true for a step of `for await`, which calls the iterator's method next and awaits the result.
	inLoop bool
}

func (a *quickAwait) Exec(m *Machine) {
	a.stock.Exec(m)
	if m.pc >= 0 || wordsOf(m.Operand(0)).data != awaitMarker || !m.wouldRunNext() {
		return
	}
	if result := m.readyResult(*m.Operand(1)); result != nil {
		m.sp--
		*m.Operand(0), m.pc = result, 1-m.pc
	}
}

// wouldRunNext reports whether a job that resumed the running function would be the next script code to run.
func (m *Machine) wouldRunNext() bool {
	runner, ok := (*jobTracker.in(unsafe.Pointer(m.r))).(JobRunner)
	if !ok || !runner.IsRunningLastJob() || len(*jobQueue.in(unsafe.Pointer(m.r))) > 0 {
		return false
	}
	// goja puts this frame under a function that it resumes. One that has just been called has a caller to return to.
	frames := *callStack.in(unsafe.Pointer(m))
	under := &frames[len(frames)-1]
	return under.pc == -2 && under.sb == 0
}

// IsReadAtOnce reports whether `for await` has called the running native function, and would take the value out of this
// promise before any script code runs. If so no script can see the promise or its result, and both may be used again.
func IsReadAtOnce(vm *goja.Runtime, promise *goja.Object) bool {
	m := (*Machine)(*interpreterOffset.in(unsafe.Pointer(vm)))
	if m.prg == nil {
		return false
	}
	code := *programCode.in(unsafe.Pointer(m.prg))
	if m.pc < 0 || m.pc >= len(code) {
		return false
	}
	await, ok := code[m.pc].(*quickAwait)
	return ok && await.inLoop && m.wouldRunNext() && m.readyResult(promise) != nil
}

// readyResult returns what an await of the value gives, or nil if it has to wait or could run script code.
func (m *Machine) readyResult(value goja.Value) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok {
		return value
	} else if open(object).self.methods != promiseMethods {
		return nil
	}
	promise := (*promiseObject)(open(object).self.data)
	if promise.state != goja.PromiseStateFulfilled || len(promise.values) > 0 || promise.prototype == nil ||
		promise.prototype != *promisePrototype.in(unsafe.Pointer(m.r)) {
		return nil
	}
	// A promise with another constructor is awaited through its method then: ECMA-262, PromiseResolve.
	held := (*baseObject)(open(promise.prototype).self.data).values["constructor"]
	if wordsOf(&held).methods != propertyMethods ||
		(*valueProperty)(wordsOf(&held).data).value != goja.Value(*promiseConstructor.in(unsafe.Pointer(m.r))) {
		return nil
	}
	return promise.result
}

// jobCounter is a JobRunner for checkAwaits, whose script has one job at a time.
type jobCounter struct{ jobs int }

func (*jobCounter) IsRunningLastJob() bool { return true }
func (*jobCounter) Grab() any              { return nil }
func (c *jobCounter) Resumed(any)          { c.jobs++ }
func (*jobCounter) Exited()                {}

func checkAwaits(vm *goja.Runtime) error {
	runtime := reflect.TypeFor[goja.Runtime]()
	stack, _ := interpreterOf(vm).Type().FieldByName("callStack")
	prototype := evaluate(vm, "Promise.prototype")
	if !sameFields(reflect.TypeFor[callFrame](), stack.Type.Elem()) ||
		!sameFields(reflect.TypeFor[promiseObject](), reflect.TypeFor[goja.Promise]()) ||
		implementation(prototype).Type() != implementation(vm.NewObject()).Type() {
		return errors.New("its call frames or promises have other fields")
	}
	callStack = offset[[]callFrame](stack.Offset)
	jobTracker = offsetOf[goja.AsyncContextTracker](runtime, "asyncContextTracker")
	global, _ := runtime.FieldByName("global")
	promiseConstructor = offset[*goja.Object](global.Offset) + offsetOf[*goja.Object](global.Type, "Promise")
	promisePrototype = offset[*goja.Object](global.Offset) + offsetOf[*goja.Object](global.Type, "PromisePrototype")
	promise, _, _ := vm.NewPromise()
	held := storedProperties(prototype)["constructor"]
	promiseMethods, propertyMethods = open(vm.ToValue(promise).(*goja.Object)).self.methods, wordsOf(&held).methods

	// Only the first await has a caller, so it takes the one job.
	program := goja.MustCompile("", `(async () => { let sum = await 1 + await Promise.resolve(2);
		for await (sum of { [Symbol.asyncIterator]: () => ({ next: async () => ({ done: true }) }) }); return sum })()`,
		false)
	Rewrite(program, func(name string, stock Instruction) Instruction {
		if name == "yieldMarker" {
			awaitMarker = reflect.ValueOf(stock).UnsafePointer()
		}
		return QuickAwait(name, stock)
	})
	counter := new(jobCounter)
	vm.SetAsyncContextTracker(counter)
	defer vm.SetAsyncContextTracker(nil)
	result, err := vm.RunProgram(program)
	if err != nil || counter.jobs != 1 || result.Export().(*goja.Promise).Result().ToInteger() != 3 {
		return errors.New("it suspends an async function in another way")
	}
	return nil
}
