package bridge

import (
	"reflect"
	"slices"
)

// SizeOf estimates the bytes that a Go value holds. The host may be changing what is not copied for a script, so
// it does not look behind a pointer that has methods, or into hidden fields. It gives up on a value of very many parts.
func SizeOf(value reflect.Value) int {
	s := sizer{steps: 1 << 20}
	return s.behind(value, 0)
}

type sizer struct{ steps int }

// behind counts what a value points to, and not the value itself.
func (s *sizer) behind(v reflect.Value, depth int) (size int) {
	const maxDepth = 100
	s.steps--
	if s.steps < 0 || depth > maxDepth {
		return 0
	}
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Pointer, reflect.Interface:
		switch {
		case v.IsNil():
		case v.Kind() == reflect.Interface || v.NumMethod() == 0:
			return s.whole(v.Elem(), depth)
		case ValueTypeOf(v.Type().Elem()) != nil && v.CanInterface():
			return ValueTypeOf(v.Type().Elem()).Size(v.Interface())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			switch field, declared := v.Field(i), v.Type().Field(i); {
			case (declared.IsExported() || declared.Anonymous) && declared.Tag.Get("json") != "-":
				size += s.behind(field, depth+1)
			case v.CanAddr() && depth > 0: // the host may be changing these hidden fields
			case field.Kind() == reflect.String:
				size += field.Len()
			case field.Kind() == reflect.Slice:
				size += field.Len() * int(field.Type().Elem().Size())
			}
		}
	case reflect.Map:
		for entry := v.MapRange(); s.steps > 0 && entry.Next(); {
			size += s.whole(entry.Key(), depth) + s.whole(entry.Value(), depth)
		}
	case reflect.Slice:
		size = v.Len() * int(v.Type().Elem().Size())
		fallthrough
	case reflect.Array:
		for i := 0; i < v.Len() && s.steps > 0 && v.Type().Elem().Kind() > reflect.Complex128; i++ {
			size += s.behind(v.Index(i), depth+1)
		}
	}
	return size
}

func (s *sizer) whole(v reflect.Value, depth int) int {
	return int(v.Type().Size()) + s.behind(v, depth+1)
}

// HasSharedObject reports whether a value of the shape can hold a handle that the host may be changing.
func (s *Shape) HasSharedObject() bool {
	return s != nil && (s.Class != nil && s.Class.Value == nil || s.Item.HasSharedObject() ||
		slices.ContainsFunc(s.Choices, (*Shape).HasSharedObject) ||
		slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Shape.HasSharedObject() }))
}
