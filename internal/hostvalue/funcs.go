package hostvalue

import (
	"context"
	"reflect"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// signature is a Go function type: an optional context first, an optional error last.
type signature struct {
	reflect.Type
	// contextAt is the position of the context, or -1.
	contextAt           int
	hasResult, hasError bool
}

func signatureOf(t reflect.Type, isMethod bool) (signature, error) {
	s := signature{Type: t, contextAt: -1}
	first := 0
	if isMethod {
		first = 1
	}
	if t.NumIn() > first && t.In(first) == reflect.TypeFor[context.Context]() {
		s.contextAt = first
	}
	results := t.NumOut()
	if s.hasError = results > 0 && t.Out(results-1) == reflect.TypeFor[error](); s.hasError {
		results--
	}
	if s.hasResult = results == 1; results > 1 {
		return s, fault.New(fault.Argument, "%s has more than one result besides an error; return a struct", t)
	}
	return s, nil
}

func writeFunc(f bridge.Frame, name string, fn reflect.Value) (bridge.Value, error) {
	function, err := newFunction(name, fn, false)
	if err != nil {
		return nil, err
	}
	return f.NewFunction(function), nil
}

func newFunction(name string, fn reflect.Value, isMethod bool) (*bridge.Function, error) {
	s, err := signatureOf(fn.Type(), isMethod)
	if err != nil {
		return nil, err
	}
	count := s.NumIn()
	if s.contextAt >= 0 {
		count--
	}
	return &bridge.Function{
		Name: bridge.NameOf(name), Params: make([]bridge.Field, count), Method: isMethod, Variadic: s.IsVariadic(),
		Invoke:  func(f bridge.Frame) (bridge.Value, error) { return s.invoke(f, fn, isMethod) },
		Prepare: func(f bridge.Frame) (bridge.Work, error) { return s.prepare(f, fn) },
	}, nil
}

func (s *signature) invoke(f bridge.Frame, fn reflect.Value, isMethod bool) (bridge.Value, error) {
	if isMethod {
		if self := f.Object(f.Arg(0)); self == nil || reflect.TypeOf(self.Self) != s.In(0) {
			return nil, &bridge.BadValue{Index: 0}
		}
	}
	args, err := s.readArguments(f)
	if err != nil {
		return nil, err
	}
	results, _ := bridge.RunGo(f.Instance(), func() ([]reflect.Value, error) { return fn.Call(args), nil })
	if err := s.failure(results); err != nil {
		return nil, err
	}
	return s.writeResult(f, results)
}

func (s *signature) prepare(f bridge.Frame, fn reflect.Value) (bridge.Work, error) {
	args, err := s.readArguments(f)
	return func() (bridge.Outcome, error) {
		results := fn.Call(args)
		return func(f bridge.Frame) (bridge.Value, error) { return s.writeResult(f, results) }, s.failure(results)
	}, err
}

func (s *signature) failure(results []reflect.Value) (err error) {
	if s.hasError {
		err, _ = results[len(results)-1].Interface().(error)
	}
	return err
}

func (s *signature) writeResult(f bridge.Frame, results []reflect.Value) (bridge.Value, error) {
	if !s.hasResult {
		return f.Nothing(), nil
	}
	walk := NewWalk(f)
	result, err := walk.write(results[0])
	if err != nil {
		return nil, &bridge.BadValue{Index: bridge.ResultIndex, Err: err}
	}
	return result, nil
}

func (s *signature) readArguments(f bridge.Frame) ([]reflect.Value, error) {
	walk := NewWalk(f)
	args := make([]reflect.Value, 0, s.NumIn())
	fixed := s.NumIn()
	if s.IsVariadic() {
		fixed--
	}
	for index := 0; len(args) < fixed || s.IsVariadic() && index < f.Args(); {
		if len(args) == s.contextAt {
			args = append(args, reflect.ValueOf(bridge.ContextOf(f)))
			continue
		}
		t := s.In(min(len(args), s.NumIn()-1))
		if len(args) >= fixed {
			t = t.Elem()
		}
		arg, given := reflect.New(t).Elem(), f.Arg(index)
		err := walk.read(given, arg)
		if t.Kind() == reflect.Func && arg.IsNil() && err == nil {
			err = bridge.Expected(f, "a function", given)
		}
		if err != nil {
			return nil, &bridge.BadValue{Index: index, Err: err}
		}
		args = append(args, arg)
		index++
	}
	return args, nil
}

// readFunc makes a Go function that calls the script's. If its type has no error
// to return, a failure panics; inside a bound function that becomes the script's error again.
func readFunc(f bridge.Frame, v bridge.Value, target reflect.Value) error {
	s, err := signatureOf(target.Type(), false)
	if err != nil {
		return err
	}
	callback, err := bridge.ReadCallback(f, v)
	if err != nil {
		return err
	}
	target.Set(reflect.MakeFunc(s.Type, func(args []reflect.Value) []reflect.Value { return s.callScript(callback, args) }))
	return nil
}

func (s *signature) callScript(callback bridge.Callback, args []reflect.Value) []reflect.Value {
	var ctx context.Context
	if s.contextAt == 0 {
		if given, ok := args[0].Interface().(context.Context); ok {
			ctx = given
		}
		args = args[1:]
	}
	if last := len(args) - 1; s.IsVariadic() {
		rest := args[last]
		args = args[:last:last]
		for i := range rest.Len() {
			args = append(args, rest.Index(i))
		}
	}
	results := make([]reflect.Value, s.NumOut())
	for i := range results {
		results[i] = reflect.New(s.Out(i)).Elem()
	}
	err := callback.CallWith(ctx,
		func(f bridge.Frame) (written []bridge.Value, err error) {
			walk := NewWalk(f)
			written = make([]bridge.Value, len(args))
			for i := 0; i < len(args) && err == nil; i++ {
				written[i], err = walk.write(args[i])
			}
			return written, err
		},
		func(f bridge.Frame, returned bridge.Value) error {
			if !s.hasResult {
				return nil
			}
			walk := NewWalk(f)
			return walk.read(returned, results[0])
		})
	if err != nil && !s.hasError {
		panic(bridge.CallbackFailure{Err: err})
	}
	if err != nil {
		results[len(results)-1].Set(reflect.ValueOf(err))
	}
	return results
}
