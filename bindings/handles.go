package bindings

import (
	"io"
	"reflect"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Handle is a Go object that a script holds and calls methods on. Each method is
// declared as a function whose first argument is self. methods may be nil, and may
// also list a [Summary] and each [Operator].
//
// Two handles to one pointer are equal.
//
// If T is an io.Closer the handle gets a close method, and is closed with the VM
// or after the script has dropped it. If T also has a method Discard(), it is
// unfinished output: closed when the script succeeds, and discarded when a call that
// opened or last used it fails. The error then names it, by its method Path() string if it has one.
func Handle[T any](name, doc string, methods func(self Param[T]) []Member) Type[T] {
	bridge.MustBeIdentifier(name)
	class := &bridge.Class{Name: name, Doc: doc}
	shape := &bridge.Shape{Form: bridge.FormObject, Name: name, Class: class}
	object := Type[*bridge.Object]{shape: shape, read: func(f frame, v value) (*bridge.Object, error) {
		if held := f.Object(v); held != nil && held.Class == class {
			return held, f.Instance().Use(held)
		}
		return nil, bridge.Expected(f, "a "+name, v)
	}}
	handle := Derive(object, func(held *bridge.Object) (T, error) { return held.Self.(T), nil }, nil)
	handle.write = func(f frame, self T) (value, error) {
		if closer, ok := any(self).(io.Closer); ok {
			return f.NewObject(f.Instance().TrackOnce(class, closer)), nil
		}
		return f.NewObject(&bridge.Object{Class: class, Self: self}), nil
	}

	var members []Member
	if methods != nil {
		members = methods(handle.Arg("self"))
	}
	if reflect.TypeFor[T]().Implements(reflect.TypeFor[io.Closer]()) {
		closeObject := func(held *bridge.Object) (None, error) { return None{}, held.Close() }
		members = append(members, Func1("close", "Finishes with it. A second call does nothing.", closeObject,
			object.Arg("self"), Nothing))
	}
	for _, member := range members {
		member.addToClass(shape)
	}
	return handle
}

func (m Member) addToClass(self *bridge.Shape) {
	class := self.Class
	switch {
	case m.operator != nil:
		operator := *m.operator
		operator.Owner = class.Name
		class.Operators = append(class.Operators, &operator)
	case m.summary != nil && m.summary.of == self:
		class.Summary = m.summary.write
	case m.function != nil && len(m.function.Params) > 0 && m.function.Params[0].Shape == self:
		method := *m.function
		method.Owner, method.Method = class.Name, true
		class.Methods = append(class.Methods, &method)
	default:
		panic("bindings: each member of " + class.Name + " must be a function whose first argument is self")
	}
}

// Operator makes a function one of Lua's operators on a [Handle]. Its name says which: add, sub,
// mul, div, mod or pow, which take two arguments, or unm, the negation, which takes one. Lua calls it
// when the handle is on either side. JavaScript has no such thing, so declare a method too.
func Operator(function Member) Member {
	declared := function.function
	if declared == nil || declared.Async || len(declared.Params) == 0 ||
		len(declared.Params) != bridge.Operators[declared.Name.Snake].Operands {
		panic("bindings: an operator must be add, sub, mul, div, mod or pow of two arguments, or unm of one")
	}
	return Member{operator: declared}
}

type summary struct {
	of    *bridge.Shape
	write func(f frame, self any) (value, error)
}

// Summary says how a prompt shows a [Handle]. The text may have several lines, and what a terminal
// would act on is escaped. Printing a handle still shows only the name of its type.
func Summary[T any](self Param[T], describe func(T) string) Member {
	write := func(f frame, self any) (value, error) {
		lines := strings.Split(describe(self.(T)), "\n")
		for i, line := range lines {
			lines[i] = fault.Printable(line)
		}
		return f.NewText(strings.Join(lines, "\n"))
	}
	return Member{summary: &summary{self.declared.Shape, write}}
}

// Source gives the items of an iterator, and then io.EOF.
type Source[T any] interface {
	Next() (T, error)
	io.Closer
}

// Iterator is a handle that a script's for loop can run over. It closes itself at
// its end or first error.
func Iterator[T any, S Source[T]](name, doc string, item Type[T], methods func(self Param[S]) []Member) Type[S] {
	iterator := Handle(name, doc, methods)
	class := iterator.shape.Class
	class.Item = item.shape
	class.Next = func(f frame, object *bridge.Object) (value, error) {
		next, err := bridge.RunGo(f.Instance(), func() (T, error) { return object.Self.(S).Next() }, object)
		if err != nil {
			return nil, err
		}
		return item.write(f, next)
	}
	if item.isString {
		class.NextText = any(func(self any) (T, error) { return self.(S).Next() }).(func(any) (string, error))
	}
	return iterator
}
