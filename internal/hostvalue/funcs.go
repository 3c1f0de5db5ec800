package hostvalue

import (
	"context"
	"reflect"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// signature is a Go function type: an optional context first, an optional error last,
// and perhaps a bool after the result.
type signature struct {
	reflect.Type
	// contextAt is the position of the context, or -1.
	contextAt           int
	hasResult, hasError bool
	// hasOK says that a bool follows the result, and is false when there is no answer.
	hasOK bool
	// params has no context, and ends with the item type of a variadic function.
	params   []parameter
	variadic bool
	result   *traits
}

type parameter struct {
	reflect.Type
	traits *traits
}

func signatureOf(t reflect.Type, isMethod bool) (signature, error) {
	s := signature{Type: t, contextAt: -1, variadic: t.IsVariadic()}
	first := 0
	if isMethod {
		first = 1
	}
	if t.NumIn() > first && t.In(first) == reflect.TypeFor[context.Context]() {
		s.contextAt = first
	}
	results := t.NumOut()
	s.hasError = results > 0 && t.Out(results-1) == reflect.TypeFor[error]()
	if s.hasError {
		results--
	}
	s.hasResult, s.hasOK = results > 0, results == 2 && t.Out(1) == reflect.TypeFor[bool]()
	if results > 1 && !s.hasOK {
		return s, fault.New(fault.Argument,
			"%s has more than one result besides a bool and an error; return a struct", t)
	}
	if s.hasResult {
		s.result = traitsOf(t.Out(0))
	}
	for i := range t.NumIn() {
		param := t.In(i)
		if s.variadic && i == t.NumIn()-1 {
			param = param.Elem()
		}
		if i != s.contextAt {
			s.params = append(s.params, parameter{param, traitsOf(param)})
		}
	}
	return s, nil
}

func writeFunc(f bridge.Frame, name string, fn reflect.Value) (bridge.Value, error) {
	if isSequence(fn.Type()) {
		return writeSequence(f, &sequence{function: fn}), nil
	}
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
	return &bridge.Function{
		Name: bridge.NameOf(name), Params: make([]bridge.Field, len(s.params)), Method: isMethod, Variadic: s.variadic,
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
	var few [4]reflect.Value
	args, err := s.readArguments(f, few[:0])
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
	args, err := s.readArguments(f, nil)
	if s.contextAt >= 0 && s.hasResult && isSequence(s.Out(0)) {
		return s.prepareSequence(fn, args), err
	}
	return func() (_ bridge.Outcome, size int, _ error) {
		results := fn.Call(args)
		if s.hasResult {
			size = bridge.SizeOf(results[0])
		}
		return func(f bridge.Frame) (bridge.Value, error) { return s.writeResult(f, results) }, size, s.failure(results)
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
	if s.hasOK && !results[1].Bool() {
		return f.NoAnswer(), nil
	}
	walk := NewWalk(f)
	result, err := walk.writeAs(results[0], s.result)
	if err != nil {
		return nil, &bridge.BadValue{Index: bridge.ResultIndex, Err: err}
	}
	return result, nil
}

// readArguments appends the Go function's arguments to args.
func (s *signature) readArguments(f bridge.Frame, args []reflect.Value) ([]reflect.Value, error) {
	walk := NewWalk(f)
	count := len(s.params)
	if s.variadic {
		count = max(count-1, f.Args())
	}
	for index := range count {
		param := &s.params[min(index, len(s.params)-1)]
		arg, given := reflect.New(param.Type).Elem(), f.Arg(index)
		walk.at = place{}
		err := walk.readAs(given, arg, param.traits)
		if arg.Kind() == reflect.Func && arg.IsNil() && err == nil {
			err = bridge.Expected(f, "a function", given)
		}
		if err != nil {
			return nil, &bridge.BadValue{Index: index, Err: err}
		}
		args = append(args, arg)
	}
	if s.contextAt >= 0 {
		args = slices.Insert(args, s.contextAt, reflect.ValueOf(bridge.ContextOf(f)))
	}
	return args, nil
}

func writeEach(f bridge.Frame, values []reflect.Value, lending bool) (written []bridge.Value, err error) {
	walk := NewWalk(f)
	walk.lending = lending
	written = make([]bridge.Value, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		if written[i], err = walk.write(values[i]); lending {
			walk.instance.Loans.AddArgument(bridge.Argument{Made: written[i], Original: concrete(values[i])})
		}
	}
	return written, err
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
	target.Set(reflect.MakeFunc(s.Type,
		func(args []reflect.Value) []reflect.Value { return s.callScript(callback, args) }))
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
		func(f bridge.Frame) ([]bridge.Value, error) { return writeEach(f, args, true) },
		func(f bridge.Frame, returned bridge.Value) error {
			if !s.hasResult || s.hasOK && f.Kind(returned).Absent() {
				return nil
			}
			walk := NewWalk(f)
			err := walk.startResult()
			if err == nil {
				err = walk.readAs(returned, results[0], s.result)
			}
			if s.hasOK {
				results[1].SetBool(err == nil)
			}
			return err
		})
	if err != nil && !s.hasError {
		panic(bridge.CallbackFailure{Err: err})
	}
	if err != nil {
		results[len(results)-1].Set(reflect.ValueOf(err))
	}
	return results
}

// Async marks a Go function that runs on a goroutine of its own.
type Async struct{ Function any }

// WriteScript converts an Async that lies inside another value, where it has no name.
func (a Async) WriteScript(f bridge.Frame) (bridge.Value, error) { return a.write(f, "function") }

func (a Async) write(f bridge.Frame, name string) (bridge.Value, error) {
	fn := reflect.ValueOf(a.Function)
	if fn.Kind() != reflect.Func || fn.IsNil() {
		return nil, fault.New(fault.Argument, "script.Async needs a function, not %T", a.Function)
	}
	function, err := newFunction(name, fn, false)
	if err != nil {
		return nil, err
	}
	function.Async = true
	return f.NewFunction(function), nil
}
