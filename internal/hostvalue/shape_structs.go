package hostvalue

import (
	"cmp"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sennit/sennit/internal/bridge"
)

// structure describes a struct. The shape is remembered before its fields are described, since they may refer to it.
func (s *Shapes) structure(t reflect.Type, v view, hint string) *bridge.Shape {
	info := structOf(t)
	if v == read && info.opaque {
		v = shared // a script cannot make one, but can hand back the one that it was given
	}
	if known := s.known[shapeKey{t, v}]; known != nil {
		return known
	}
	shape := &bridge.Shape{Form: bridge.FormRecord, Name: s.nameOf(t, v, hint)}
	s.remember(shapeKey{t, v}, shape)
	s.linkToInput(t)
	for _, field := range info.fields {
		shape.Fields = append(shape.Fields, s.field(t, field, v))
	}
	if v == shared {
		shape.Form, shape.Class = bridge.FormObject, &bridge.Class{Name: info.class.Name, Methods: s.methods(t, shape)}
	}
	return shape
}

// linkToInput ties each shape in which a script gets a struct to the shape in which it gives one back.
func (s *Shapes) linkToInput(t reflect.Type) {
	for _, v := range []view{written, copied, shared} {
		if given := s.known[shapeKey{t, v}]; given != nil {
			given.Input = s.known[shapeKey{t, read}]
		}
	}
}

func (s *Shapes) field(owner reflect.Type, field structField, v view) bridge.Field {
	declared := owner.FieldByIndex(field.index)
	t, hint := declared.Type, s.names[owner]+declared.Name
	described := bridge.Field{Name: field.name, Optional: v == read}
	if v == shared {
		described.Shape, described.Assigned = s.property(t, hint), s.value(t, read, hint)
	} else {
		described.Shape = s.value(t, v, hint)
	}
	for depth := 1; depth < len(field.index); depth++ {
		if owner.FieldByIndex(field.index[:depth]).Type.Kind() == reflect.Pointer {
			described.Shape = optional(described.Shape) // the embedded struct may be nil
		}
	}
	return described
}

// property describes a field of a shared struct, which shares the structs inside it too.
func (s *Shapes) property(t reflect.Type, hint string) *bridge.Shape {
	inner := t
	if t.Kind() == reflect.Pointer {
		inner = t.Elem()
	}
	switch {
	case inner.Kind() != reflect.Struct || specialShape(inner, written) != nil:
		return s.value(t, written, hint)
	case inner != t:
		return optional(s.structure(inner, shared, hint))
	}
	return s.structure(t, shared, hint)
}

// methods describes a type's methods, except those that a script cannot call successfully.
func (s *Shapes) methods(t reflect.Type, self *bridge.Shape) (methods []*bridge.Function) {
	for _, method := range methodsOf(reflect.PointerTo(t)) {
		call := s.call(method.Type, written, s.names[t]+method.Name, true)
		if call.Form == bridge.FormNever {
			continue
		}
		methods = append(methods, &bridge.Function{
			Name: bridge.NameOf(bridge.SnakeCase(method.Name)), Method: true, Result: call.Item,
			Params: append([]bridge.Field{{Name: bridge.NameOf("self"), Shape: self}}, call.Fields...),
		})
	}
	return methods
}

// nameOf returns the name of a type in one view. The view in which scripts usually get the type has its own name, and
// the others add a suffix. Types of the same name are numbered.
func (s *Shapes) nameOf(t reflect.Type, v view, hint string) string {
	if s.names == nil {
		s.names, s.taken = map[reflect.Type]string{}, map[string]bool{}
	}
	if s.names[t] == "" {
		wanted := cmp.Or(typeName(t), identifier(hint))
		name := wanted
		for i := 2; s.taken[name]; i++ {
			name = wanted + strconv.Itoa(i)
		}
		s.names[t], s.taken[name] = name, true
	}
	hasHandles := t.Kind() == reflect.Struct && structOf(t).sharedByPointer
	switch {
	case v == read:
		return s.names[t] + "Input"
	case v == copied || v == written && hasHandles:
		return s.names[t] + "Data"
	case v == shared && !hasHandles:
		return s.names[t] + "Handle"
	}
	return s.names[t]
}

// qualifier matches the package of a type argument, and the number that Go gives a type declared in a function.
var qualifier = regexp.MustCompile(`[\w./~%-]+\.|·\d+`)

// typeName turns Page[example.com/shop.Item] into PageItem.
func typeName(t reflect.Type) string {
	if t.Name() == "" {
		return ""
	}
	return identifier(qualifier.ReplaceAllString(t.Name(), ""))
}

// identifier joins the words of any text into a name. It starts with a capital letter, so that it cannot be a keyword.
func identifier(text string) string {
	var name strings.Builder
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, isGap) {
		first, size := utf8.DecodeRuneInString(word)
		name.WriteString(string(unicode.ToUpper(first)) + word[size:])
	}
	if first, _ := utf8.DecodeRuneInString(name.String()); !unicode.IsLetter(first) {
		return "Type" + name.String()
	}
	return name.String()
}
