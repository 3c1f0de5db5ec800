package hostvalue

import (
	"math/big"
	"reflect"
	"time"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

// Shapes describes Go types for editor stubs, by the rules with which Write and Read convert them. A type gets one
// name, however often it is used. The zero value is ready for use.
type Shapes struct {
	known map[shapeKey]*bridge.Shape
	names map[reflect.Type]string
	taken map[string]bool
}

// view says how a value of a type passes to or from a script. One Go type can have a different shape for each.
type view uint8

const (
	written view = iota // as Write gives it
	read                // as Read takes it
	copied              // as Write gives it under Copy
	shared              // a struct that is held by reference
)

type shapeKey struct {
	reflect.Type
	view
}

func plain(form bridge.Form) *bridge.Shape { return &bridge.Shape{Form: form} }

func oneOf(choices ...*bridge.Shape) *bridge.Shape {
	return &bridge.Shape{Form: bridge.FormOneOf, Choices: choices}
}

func optional(item *bridge.Shape) *bridge.Shape {
	if item.Form == bridge.FormOptional || item.Form == bridge.FormData {
		return item
	}
	return &bridge.Shape{Form: bridge.FormOptional, Item: item}
}

// canBeAbsent reports whether a script may get, or give, nothing for the type. A nil slice or map is written
// empty, and Go code does not expect a sequence to be nil.
func canBeAbsent(t reflect.Type, v view) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface:
		return true
	case reflect.Func:
		return v == read || !isSequence(t)
	case reflect.Slice, reflect.Map:
		return v == read
	}
	return false
}

// value describes a field, parameter or result. The hint names a struct that has no name of its own.
func (s *Shapes) value(t reflect.Type, v view, hint string) *bridge.Shape {
	if canBeAbsent(t, v) {
		return optional(s.present(t, v, hint))
	}
	return s.present(t, v, hint)
}

// item describes what a list or map holds, where Lua has json.null in place of nil.
func (s *Shapes) item(t reflect.Type, v view, hint string) *bridge.Shape {
	shape := s.present(t, v, hint+"Item")
	if canBeAbsent(t, v) && shape.Form != bridge.FormData {
		return oneOf(shape, plain(bridge.FormNull))
	}
	return shape
}

// present describes a value that is known not to be nil.
func (s *Shapes) present(t reflect.Type, v view, hint string) *bridge.Shape {
	if shape := specialShape(t, v); shape != nil {
		return shape
	}
	switch t.Kind() {
	case reflect.Struct:
		if v == written && structOf(t).sharedByValue {
			v = shared
		}
		if v == copied && structOf(t).opaque {
			return plain(bridge.FormNever)
		}
		return s.structure(t, v, hint)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map, reflect.Func:
		return s.composite(t, v, hint)
	case reflect.Interface:
		return interfaceShape(t, v)
	}
	return plain(scalarForm(t.Kind()))
}

// specialShape returns nil unless the type converts by a rule of its own.
func specialShape(t reflect.Type, v view) *bridge.Shape {
	switch {
	case bridge.ValueTypeOf(t) != nil:
		return bridge.ValueTypeOf(t).Shape
	case t == reflect.TypeFor[time.Time]():
		return plain(bridge.FormTime)
	case v == read && t == reflect.TypeFor[time.Duration]():
		return oneOf(plain(bridge.FormText), plain(bridge.FormInt64))
	case v == read && t == reflect.TypeFor[big.Int]():
		return oneOf(plain(bridge.FormText), plain(bridge.FormID))
	case isText(t):
		return plain(bridge.FormText)
	case v == read:
		return nil
	case t == reflect.TypeFor[*big.Int]():
		return plain(bridge.FormID)
	case t == reflect.TypeFor[floats.Vector]():
		return plain(bridge.FormVector)
	case t == reflect.TypeFor[Pairs]():
		return &bridge.Shape{Form: bridge.FormMap, Item: plain(bridge.FormData)}
	}
	return nil
}

func interfaceShape(t reflect.Type, v view) *bridge.Shape {
	switch {
	case v == read && t.NumMethod() > 0:
		return plain(bridge.FormHandle)
	case t.Implements(reflect.TypeFor[error]()):
		return plain(bridge.FormText)
	}
	return plain(bridge.FormData)
}

// scalarForm shows int and uint as plain numbers, as bindings.Int does, since a count is seldom past 2^53.
func scalarForm(kind reflect.Kind) bridge.Form {
	switch kind {
	case reflect.Bool:
		return bridge.FormBool
	case reflect.String:
		return bridge.FormText
	case reflect.Int64:
		return bridge.FormInt64
	case reflect.Uint64:
		return bridge.FormID
	case reflect.Float32, reflect.Float64:
		return bridge.FormFloat
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32,
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uintptr:
		return bridge.FormInteger
	}
	return bridge.FormNever
}

func (s *Shapes) remember(key shapeKey, shape *bridge.Shape) {
	if s.known == nil {
		s.known = map[shapeKey]*bridge.Shape{}
	}
	s.known[key] = shape
}

// composite describes a pointer, slice, array, map or function. A named type becomes an alias only if it contains
// itself, as `type Tree map[string]Tree` does. Any other is written out wherever it is used.
func (s *Shapes) composite(t reflect.Type, v view, hint string) *bridge.Shape {
	if t.Name() == "" || isSequence(t) {
		return s.underlying(t, v, hint)
	}
	key := shapeKey{t, v}
	if known := s.known[key]; known != nil {
		if known.Form == bridge.FormAlias && known.Name == "" {
			known.Name = s.nameOf(t, v, hint)
		}
		return known
	}
	alias := plain(bridge.FormAlias)
	s.remember(key, alias)
	alias.Item = s.underlying(t, v, typeName(t))
	if alias.Name == "" {
		s.remember(key, alias.Item)
	}
	return s.known[key]
}

// underlying describes the structure of a composite type, whatever its name.
func (s *Shapes) underlying(t reflect.Type, v view, hint string) *bridge.Shape {
	switch t.Kind() {
	case reflect.Pointer:
		pointee := t.Elem()
		isStruct := pointee.Kind() == reflect.Struct && specialShape(pointee, v) == nil
		if isStruct && v == written && structOf(pointee).sharedByPointer {
			return s.structure(pointee, shared, hint)
		}
		return s.present(pointee, v, hint)
	case reflect.Map:
		key := reflect.Zero(t.Key())
		integers := key.CanInt() || key.CanUint()
		if !integers && key.Kind() != reflect.String {
			return plain(bridge.FormNever)
		}
		return &bridge.Shape{Form: bridge.FormMap, Item: s.item(t.Elem(), v, hint), IntegerKeys: integers}
	case reflect.Func:
		return s.function(t, v, hint)
	}
	return s.list(t, v, hint)
}

func (s *Shapes) list(t reflect.Type, v view, hint string) *bridge.Shape {
	list := &bridge.Shape{Form: bridge.FormList, Item: s.item(t.Elem(), v, hint)}
	if t.Kind() == reflect.Array {
		list.Length = t.Len()
	}
	isBytes := t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
	item := reflect.Zero(t.Elem())
	isNumbers := (item.CanInt() || item.CanUint() || item.CanFloat()) && !isText(t.Elem())
	switch {
	case isBytes && v == read:
		return oneOf(plain(bridge.FormBytes), list)
	case isBytes:
		return plain(bridge.FormBytes)
	case isNumbers && v == read:
		return oneOf(list, plain(bridge.FormTypedArray))
	}
	return list
}
