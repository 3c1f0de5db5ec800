package bindings

import (
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Field is an option, or a field of a record, held in a Go struct S.
type Field[S any] struct {
	declared bridge.Field
	read     func(frame, value, *S) error
	write    func(frame, *S) (value, error)
}

// NewField declares a field with a snake_case name; in returns a pointer to it in the struct.
func NewField[S, T any](name, doc string, t Type[T], in func(*S) *T) Field[S] {
	bridge.MustBeIdentifier(name)
	return Field[S]{
		bridge.Field{Name: bridge.NameOf(name), Doc: doc, Shape: t.shape, Optional: t.shape.Form == bridge.FormOptional},
		func(f frame, v value, s *S) (err error) {
			*in(s), err = t.read(f, v)
			return err
		},
		func(f frame, s *S) (value, error) { return t.write(f, *in(s)) },
	}
}

// Options is a table or object in which every field may be left out, as may the
// whole. An unknown field is an error. The name is the type's, for editor stubs.
func Options[S any](name string, fields ...Field[S]) Type[S] {
	_, options := newStruct(bridge.FormOptions, name, fields)
	return options
}

// Record is a table or object with fixed fields. The name is the type's, for editor stubs.
func Record[S any](name string, fields ...Field[S]) Type[S] {
	_, record := newStruct(bridge.FormRecord, name, fields)
	return record
}

// LazyRecord is a [Record] for items that are many and seldom read whole. A field may
// be converted when the script first reads it, so Go must not change the value afterwards.
func LazyRecord[S any](name string, fields ...Field[S]) Type[S] {
	t, record := newStruct(bridge.FormRecord, name, fields)
	record.write = func(f frame, s S) (value, error) {
		if lazy, ok := f.(bridge.LazyFrame); ok {
			if written := lazy.NewLazyRecord(t.names(f), &pendingRecord[S]{t, s}); written != nil {
				return written, nil
			}
		}
		return t.write(f, s)
	}
	return record
}

// pendingRecord is a struct whose fields have not yet been converted for a script.
type pendingRecord[S any] struct {
	of    *structType[S]
	value S
}

func (u *pendingRecord[S]) Field(f frame, index int) (value, error) {
	written, err := u.of.fields[index].write(f, &u.value)
	if err != nil {
		return nil, bridge.Within(err, "field `"+u.of.snake[index]+"`")
	}
	return written, nil
}

type structType[S any] struct {
	fields       []Field[S]
	snake, camel []string
	isOptions    bool
}

func newStruct[S any](form bridge.Form, name string, fields []Field[S]) (*structType[S], Type[S]) {
	bridge.MustBeIdentifier(name)
	shape := &bridge.Shape{Form: form, Name: name}
	t := &structType[S]{fields: fields, isOptions: form == bridge.FormOptions}
	for _, field := range fields {
		field.declared.Optional = field.declared.Optional || t.isOptions
		shape.Fields = append(shape.Fields, field.declared)
		t.snake = append(t.snake, field.declared.Name.Snake)
		t.camel = append(t.camel, field.declared.Name.Camel)
	}
	return t, newType(shape, t.read, t.write)
}

func (t *structType[S]) names(f frame) []string {
	if f.Instance().Dialect.CamelCase {
		return t.camel
	}
	return t.snake
}

func (t *structType[S]) read(f frame, v value) (zero S, err error) {
	want, what := "a record", "field"
	if t.isOptions {
		if f.Kind(v).Absent() {
			return zero, nil
		}
		want, what = "options", "option"
	}
	keys, err := bridge.ReadKeys(f, v, want)
	if err != nil {
		return zero, err
	}
	names := t.names(f)
	for _, key := range keys {
		if !slices.Contains(names, key) {
			return zero, bridge.Unknown(what, key, names)
		}
	}
	s := new(S)
	for i, field := range t.fields {
		given := f.Get(v, names[i])
		switch {
		case !f.Kind(given).Absent():
			if err := field.read(f, given, s); err != nil {
				return zero, bridge.Within(err, what+" `"+t.snake[i]+"`")
			}
		case !t.isOptions && !field.declared.Optional:
			return zero, fault.New(fault.Argument, "the field `%s` is missing", t.snake[i])
		}
	}
	return *s, nil
}

func (t *structType[S]) write(f frame, s S) (value, error) {
	// A record of a few fields shares one allocation with its values.
	held := &struct {
		pendingRecord[S]
		few [4]value
	}{pendingRecord: pendingRecord[S]{t, s}}
	values := slices.Grow(held.few[:0], len(t.fields))[:len(t.fields)]
	for i := range values {
		var err error
		if values[i], err = held.Field(f, i); err != nil {
			return nil, err
		}
	}
	return f.NewRecord(t.names(f), values), nil
}
