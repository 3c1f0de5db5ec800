package private

import (
	"errors"
	"reflect"
	"sync/atomic"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/mirror"
)

// Tracker has goja's interpreter copy its stack on request, as it does for goja.StartProfile. That function does not
// serve us. It weighs a sample by the time that one instruction took, so a second in a Go function outweighs minutes
// of script code, and it ends the process if more than 64 async functions await each other.
type Tracker struct {
	state  *int32
	count  *int
	frames *[trackedFrames]goja.StackFrame
}

const trackedFrames = 64

// These are the states of goja's profTracker.
const (
	trackerIdle = iota
	trackerAsked
	trackerReady
)

// Track slows a runtime a little for the rest of its life. The runtime must not be running. The fields are checked here
// and not by [Check], so that a change to them fails only those who profile.
func Track(vm *goja.Runtime) (Tracker, error) {
	difference := firstDifference([]func(*goja.Runtime) error{checkTracker})
	if err := mirror.Unsupported(module, testedVersions, difference); err != nil {
		return Tracker{}, err
	}
	return attachTracker(vm), nil
}

func attachTracker(vm *goja.Runtime) Tracker {
	field := fieldNamed(interpreterOf(vm), "profTracker")
	tracker := reflect.New(field.Type().Elem())
	t := Tracker{
		state: privateField[int32](tracker.Elem(), "req"), count: privateField[int](tracker.Elem(), "numFrames"),
		frames: privateField[[trackedFrames]goja.StackFrame](tracker.Elem(), "frames"),
	}
	writable(field).Set(tracker)
	return t
}

// Request asks for the stack after the running instruction, unless an earlier one has yet to be taken.
func (t Tracker) Request() { atomic.CompareAndSwapInt32(t.state, trackerIdle, trackerAsked) }

// Take returns the innermost frames of the requested stack, if it is ready. They are valid until the next request.
func (t Tracker) Take() (frames []goja.StackFrame, ready bool) {
	if !atomic.CompareAndSwapInt32(t.state, trackerReady, trackerIdle) {
		return nil, false
	}
	return t.frames[:min(*t.count, trackedFrames)], true // the count includes async callers that did not fit
}

// StartOf returns a frame whose position is the start of the given frame's function. Track must have succeeded.
func StartOf(frame goja.StackFrame) goja.StackFrame {
	*privateField[int](reflect.ValueOf(&frame).Elem(), "pc") = firstInstruction(programOfFrame(frame))
	return frame
}

// firstInstruction finds the first that has a position, which is that of the function itself.
func firstInstruction(program *goja.Program) int {
	positions := fieldNamed(reflect.ValueOf(program).Elem(), "srcMap")
	if positions.Len() == 0 {
		return 0
	}
	return int(fieldNamed(positions.Index(0), "pc").Int())
}

func checkTracker(vm *goja.Runtime) error {
	tracker := attachTracker(vm)
	run, _ := goja.AssertFunction(evaluate(vm, "\n(function (request) {\nrequest()\n})"))
	_, err := run(nil, vm.ToValue(func(goja.FunctionCall) goja.Value {
		tracker.Request()
		return goja.Undefined()
	}))
	frames, _ := tracker.Take()
	if err != nil || len(frames) != 1 || frames[0].Position().Line != 3 {
		return errors.New("its profiler takes samples in another way")
	}
	if start := StartOf(frames[0]); start.Position().Line != 2 {
		return errors.New("it records the start of a function in another way")
	}
	return nil
}
