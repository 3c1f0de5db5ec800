package bindings

import (
	"io"
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

// Handle is a Go object that a script holds and calls methods on. Each method is
// declared as a function whose first argument is self. methods may be nil.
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
			f.Instance().Touch(held)
			return held, nil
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
		members = append(members, Func1("close", "Finishes with it. A second call does nothing.", closeObject, object.Arg("self"), Nothing))
	}
	for _, member := range members {
		if member.function == nil || len(member.function.Params) == 0 || member.function.Params[0].Shape != shape {
			panic("bindings: each member of " + name + " must be a function whose first argument is self")
		}
		method := *member.function
		method.Owner, method.Method = name, true
		class.Methods = append(class.Methods, &method)
	}
	return handle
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
	class.Next = func(f frame, self any) (value, error) {
		next, err := bridge.RunGo(f.Instance(), func() (T, error) { return self.(S).Next() })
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
