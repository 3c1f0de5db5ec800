package hostvalue

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Global describes a global. A nil pointer or function stands for one that will be set.
func (s *Shapes) Global(name string, x any) (*bridge.Shape, error) {
	shape, err := s.dynamic(name, x, written, 0)
	if err != nil {
		return nil, bridge.Within(err, "the global "+fault.Quote(name))
	}
	return shape, nil
}

// dynamic describes a value by its contents, since the type says too little for Async, Copy and a map of
// functions.
func (s *Shapes) dynamic(name string, x any, v view, depth int) (*bridge.Shape, error) {
	switch x := x.(type) {
	case nil:
		return plain(bridge.FormData), nil
	case Async:
		return s.async(name, x)
	case Copy:
		return s.dynamic(name, x.Value, copied, depth)
	case map[string]any:
		if len(x) > 0 {
			return s.namespace(name, x, v, depth)
		}
	case Portable:
		return plain(bridge.FormData), nil
	}
	t := reflect.TypeOf(x)
	shape := s.present(t, v, name)
	if shape.Form == bridge.FormNever {
		return nil, conversionError(t)
	}
	return shape, nil
}

func conversionError(t reflect.Type) error {
	if t.Kind() == reflect.Func {
		if _, err := signatureOf(t, false); err != nil {
			return err
		}
	}
	return unsupported(t)
}

func (s *Shapes) async(name string, a Async) (*bridge.Shape, error) {
	t := reflect.TypeOf(a.Function)
	if t == nil || t.Kind() != reflect.Func {
		return nil, fault.New(fault.Argument, "script.Async needs a function, not %T", a.Function)
	}
	call := s.call(t, written, name, false)
	if call.Form == bridge.FormNever {
		return nil, conversionError(t)
	}
	call.Item = &bridge.Shape{Form: bridge.FormTask, Name: identifier(name) + "Task", Item: call.Item}
	return call, nil
}

// namespace describes a map[string]any as a record, with the type of each value that it holds now.
func (s *Shapes) namespace(name string, members map[string]any, v view, depth int) (*bridge.Shape, error) {
	if depth >= MaxDepth {
		return nil, fault.New(fault.Limit, "the value contains itself, or is nested more than %d deep", MaxDepth)
	}
	record := &bridge.Shape{Form: bridge.FormRecord, Name: identifier(name) + "Table"}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		shape, err := s.dynamic(key, members[key], v, depth+1)
		if err != nil {
			return nil, bridge.WithinKey(err, key)
		}
		record.Fields = append(record.Fields, bridge.Field{Name: bridge.Name{Snake: key, Camel: key}, Shape: shape})
	}
	return record, nil
}

// Hook describes a script's function that the host calls with a non-nil argument of type in, for a result of
// type out. Either type may be struct{}, for none. If the two are the same, the hook can be part of a chain
// and may return false.
func (s *Shapes) Hook(name string, in, out reflect.Type) (*bridge.Shape, error) {
	none := reflect.TypeFor[struct{}]()
	hook := &bridge.Shape{Form: bridge.FormCallback, Item: plain(bridge.FormNothing)}
	if in != none {
		hook.Fields = []bridge.Field{{Name: bridge.NameOf("value"), Shape: s.present(in, written, name+"Argument")}}
		if hook.Fields[0].Shape.Form == bridge.FormNever {
			return nil, bridge.Within(conversionError(in), "the hook "+fault.Quote(name))
		}
	}
	if out == none {
		return hook, nil
	}
	hook.Item = s.present(out, read, name+"Result")
	switch {
	case hook.Item.Form == bridge.FormNever:
		return nil, bridge.Within(conversionError(out), "the hook "+fault.Quote(name))
	case in == out && out.Kind() != reflect.Bool:
		hook.Item = oneOf(hook.Item, plain(bridge.FormFalse))
	case canBeAbsent(out, read):
		hook.Item = optional(hook.Item)
	}
	return hook, nil
}

func (s *Shapes) function(t reflect.Type, v view, hint string) *bridge.Shape {
	switch {
	case !isSequence(t):
		return s.call(t, v, hint, false)
	case v != read:
		return s.sequence(t, hint)
	case t.In(0).NumIn() == 1:
		list := s.list(reflect.SliceOf(t.In(0).In(0)), read, hint)
		return oneOf(list, s.sequence(t, hint), s.call(t, read, hint, false))
	}
	return oneOf(s.sequence(t, hint), s.call(t, read, hint, false))
}

// sequence describes the iterator that a script gets for an iter.Seq or iter.Seq2.
func (s *Shapes) sequence(t reflect.Type, hint string) *bridge.Shape {
	if known := s.known[shapeKey{t, shared}]; known != nil {
		return known
	}
	class := &bridge.Class{Name: sequenceClass.Name}
	shape := &bridge.Shape{Form: bridge.FormObject, Name: typeName(t), Class: class}
	s.remember(shapeKey{t, shared}, shape)
	class.Methods = []*bridge.Function{{
		Name: bridge.NameOf("close"), Doc: "Stops the sequence before its end.", Method: true,
		Params: []bridge.Field{{Name: bridge.NameOf("self"), Shape: shape}}, Result: plain(bridge.FormNothing),
	}}
	class.Item = s.item(t.In(0).In(0), written, hint)
	if yieldsPairs(t) {
		value := s.value(t.In(0).In(1), written, hint+"Value")
		class.Item = &bridge.Shape{Form: bridge.FormPair, Choices: []*bridge.Shape{class.Item, value}}
	}
	return shape
}

// call describes a function. Its result travels in the same direction as the function itself, and its arguments in the
// opposite one.
func (s *Shapes) call(t reflect.Type, v view, hint string, isMethod bool) *bridge.Shape {
	signature, err := signatureOf(t, isMethod)
	if err != nil {
		return plain(bridge.FormNever)
	}
	argumentView, resultView := read, written
	if v == read {
		argumentView, resultView = written, read
	}
	call := &bridge.Shape{Form: bridge.FormCallback, Item: plain(bridge.FormNothing)}
	for i := range t.NumIn() {
		if i == signature.contextAt || i == 0 && isMethod {
			continue
		}
		param := s.parameter(t.In(i), t.IsVariadic() && i == t.NumIn()-1, argumentView, hint+"Argument")
		param.Name = bridge.NameOf("arg" + strconv.Itoa(len(call.Fields)+1))
		call.Fields = append(call.Fields, param)
	}
	if signature.hasResult && (v != read || t.Out(0) != reflect.TypeFor[struct{}]()) {
		call.Item = s.value(t.Out(0), resultView, hint+"Result")
	}
	if signature.hasOK {
		call.Item = optional(call.Item)
	}
	return call
}

func (s *Shapes) parameter(t reflect.Type, variadic bool, v view, hint string) bridge.Field {
	if variadic {
		t = t.Elem()
	}
	if t.Kind() == reflect.Func && v == read { // a callback cannot be left out
		return bridge.Field{Shape: s.present(t, v, hint), Variadic: variadic, Optional: variadic}
	}
	return bridge.Field{Shape: s.value(t, v, hint), Variadic: variadic, Optional: variadic || canBeAbsent(t, v)}
}
