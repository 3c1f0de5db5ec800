package hostvalue

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// sequence is an iter.Seq or iter.Seq2 that a script steps through. It runs on a goroutine of its own, and only while
// the script waits for it. iter.Pull would be faster, but it cannot be left at a deadline, and it ends the
// process if a goroutine that is locked to its thread takes over from another.
type sequence struct {
	function reflect.Value
	lock     *bridge.EngineLock
	// release, if set, is called once the sequence is closed.
	release func()

	// resume is nil until the first step, and is closed to stop the sequence.
	resume chan struct{}
	// items is closed when the function has returned, by which time failure is set.
	items   chan []reflect.Value
	failure error
	// stepping stays set if the script has stopped waiting for an item.
	stepping bool
	stopped  bool
}

// sequenceClass serves an iter.Seq, and an iter.Seq2 whose second value is an error. pairClass serves the others.
var sequenceClass, pairClass = &bridge.Class{}, &bridge.Class{Pairs: true}

func init() {
	for _, class := range []*bridge.Class{sequenceClass, pairClass} {
		class.Name, class.Next = "Sequence", nextOfSequence
		class.Methods = []*bridge.Function{{
			Name: bridge.NameOf("close"), Owner: class.Name, Method: true,
			Params: make([]bridge.Field, 1), Invoke: closeSequence,
		}}
		class.Call = &bridge.Function{
			Name: bridge.NameOf("sequence"), Method: true, Params: make([]bridge.Field, 2), Invoke: callSequence,
		}
	}
}

// yieldsPairs reports whether a sequence type gives a key and a value, as opposed to an item and perhaps an error.
func yieldsPairs(t reflect.Type) bool {
	yield := t.In(0)
	return yield.NumIn() == 2 && yield.In(1) != reflect.TypeFor[error]()
}

func writeSequence(f bridge.Frame, s *sequence) bridge.Value {
	s.lock = &f.Instance().EngineLock
	class := sequenceClass
	if yieldsPairs(s.function.Type()) {
		class = pairClass
	}
	return f.NewObject(f.Instance().Track(class, s))
}

// goValueOf returns what Go handed to the script as this object.
func goValueOf(object *bridge.Object) any {
	if s, ok := object.Self.(*sequence); ok {
		return s.function.Interface()
	}
	return object.Self
}

func (s *sequence) run() {
	defer close(s.items)
	defer func() {
		if recovered := recover(); recovered != nil {
			s.failure = bridge.Panicked(recovered)
		}
	}()
	more := true
	yield := reflect.MakeFunc(s.function.Type().In(0), func(item []reflect.Value) []reflect.Value {
		if !more {
			panic("the sequence went on after yield had returned false")
		}
		s.items <- item
		_, more = <-s.resume
		return []reflect.Value{reflect.ValueOf(more)}
	})
	s.function.Call([]reflect.Value{yield})
}

func (s *sequence) step(in *bridge.Instance) ([]reflect.Value, error) {
	switch {
	case s.stepping:
		return nil, fault.New(fault.Argument,
			"the sequence is already working on an item; step it from one place at a time")
	case s.stopped:
		return nil, io.EOF
	case s.resume == nil:
		// The channels are buffered so that the goroutine can finish even if nothing receives from them.
		s.resume, s.items = make(chan struct{}, 1), make(chan []reflect.Value, 1)
		go s.run()
	default:
		s.resume <- struct{}{}
	}
	item, err := s.await(in)
	if item == nil && err == nil {
		err = io.EOF
	}
	return item, err
}

// await returns the next item, or nil once the function has returned.
func (s *sequence) await(in *bridge.Instance) ([]reflect.Value, error) {
	ctx := in.Context()
	s.stepping = true
	item, err := bridge.RunGo(in, func() ([]reflect.Value, error) {
		select {
		case item := <-s.items:
			return item, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	s.stepping = err != nil
	if item == nil && err == nil {
		err, s.failure = s.failure, nil
	}
	return item, err
}

// requestStop stops the sequence, and reports whether there is cleanup to wait for. There is none if the
// sequence is blocked in a step.
func (s *sequence) requestStop() bool {
	if s.resume == nil || s.stopped {
		return false
	}
	s.stopped = true
	close(s.resume)
	return !s.stepping
}

// Close stops the sequence. It may be called where no script code can run, and with no deadline. So it stops
// waiting for the sequence's cleanup if that takes long, or if the cleanup may be waiting to call the script.
func (s *sequence) Close() error {
	const cleanupTimeout, pollInterval = time.Second, time.Millisecond
	if s.release != nil {
		defer s.release()
	}
	if !s.requestStop() {
		return nil
	}
	for began := time.Now(); time.Since(began) < cleanupTimeout; {
		select {
		case <-s.items:
			return s.failure
		case <-time.After(pollInterval):
			if s.lock.CallbackIsWaiting() {
				return nil
			}
		}
	}
	return nil
}

func nextOfSequence(f bridge.Frame, object *bridge.Object) (bridge.Value, error) {
	s := object.Self.(*sequence)
	item, err := s.step(f.Instance())
	if err != nil {
		return nil, err
	}
	if len(item) == 2 && !yieldsPairs(s.function.Type()) {
		if !item[1].IsNil() {
			return nil, item[1].Interface().(error)
		}
		item = item[:1]
	}
	values, err := writeEach(f, item, false)
	switch {
	case err != nil:
		return nil, bridge.Within(err, "an item of the sequence")
	case len(values) == 2:
		return f.NewList(values), nil
	}
	return values[0], nil
}

func sequenceReceiver(f bridge.Frame) (*bridge.Object, error) {
	object := f.Object(f.Arg(0))
	if object == nil || object.Class != sequenceClass && object.Class != pairClass {
		return nil, &bridge.BadValue{Index: 0}
	}
	return object, nil
}

func closeSequence(f bridge.Frame) (bridge.Value, error) {
	object, err := sequenceReceiver(f)
	if err != nil {
		return nil, err
	}
	s := object.Self.(*sequence)
	if s.requestStop() {
		_, err = s.await(f.Instance())
	}
	return f.Nothing(), cmp.Or(err, object.Close())
}

// callSequence runs the sequence as Go does, from its start, with a script's function as yield.
func callSequence(f bridge.Frame) (bridge.Value, error) {
	object, err := sequenceReceiver(f)
	if err != nil {
		return nil, err
	}
	function := object.Self.(*sequence).function
	yield := reflect.New(function.Type().In(0)).Elem()
	if err := readFunc(f, f.Arg(1), yield); err != nil {
		return nil, &bridge.BadValue{Index: 1, Err: err}
	}
	return bridge.RunGo(f.Instance(), func() (bridge.Value, error) {
		function.Call([]reflect.Value{yield})
		return f.Nothing(), nil
	})
}

// readSequence lets a list stand for an iter.Seq.
func (w *Walk) readSequence(v bridge.Value, target reflect.Value) error {
	items := reflect.New(reflect.SliceOf(target.Type().In(0).In(0))).Elem()
	if err := w.readList(v, items); err != nil {
		return err
	}
	target.Set(reflect.MakeFunc(target.Type(), func(args []reflect.Value) []reflect.Value {
		for i := range items.Len() {
			if more := args[0].Call([]reflect.Value{items.Index(i)})[0]; !more.Bool() {
				break
			}
		}
		return nil
	}))
	return nil
}

// prepareSequence is for an async function that takes a context and returns a sequence. A task's
// context ends when its function returns, so this one gets a context that lasts until the sequence is closed.
func (s *signature) prepareSequence(fn reflect.Value, args []reflect.Value) bridge.Work {
	return func() (bridge.Outcome, int, error) {
		ofTask := args[s.contextAt].Interface().(context.Context)
		ctx, cancel := context.WithCancel(context.WithoutCancel(ofTask))
		defer context.AfterFunc(ofTask, cancel)()
		args[s.contextAt] = reflect.ValueOf(ctx)
		results := fn.Call(args)
		if err := s.failure(results); err != nil || results[0].IsNil() || s.hasOK && !results[1].Bool() {
			cancel()
			return func(f bridge.Frame) (bridge.Value, error) { return f.NoAnswer(), nil }, 0, err
		}
		return func(f bridge.Frame) (bridge.Value, error) {
			return writeSequence(f, &sequence{function: results[0], release: cancel}), nil
		}, 0, nil
	}
}
