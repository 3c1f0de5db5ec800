package private

import (
	"fmt"
	"reflect"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/mirror"
)

// BodyOf returns a pointer to the Go code of a native function. Assigning through it changes what the function does,
// while the function keeps its identity, name and properties.
func BodyOf(function *goja.Object) *func(goja.FunctionCall) goja.Value {
	return privateField[func(goja.FunctionCall) goja.Value](implementation(function), "f")
}

// CallOf returns the Go code that calls an ordinary function. For anything else, such as a class or a proxy, it returns
// nil. Unlike goja's Callable, that code lets an exception pass as a panic, and so avoids the cost of recovering it.
func CallOf(value goja.Value) func(goja.FunctionCall) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() != reflect.TypeFor[func(goja.FunctionCall) goja.Value]() {
		return nil
	}
	call, _ := object.Export().(func(goja.FunctionCall) goja.Value)
	return call
}

// Step returns an iterator's next value, or false at its end.
type Step = func(sent goja.Value) (goja.Value, bool)

// FastPathOf returns a pointer to the Go code with which goja steps a built-in iterator without calling its next
// function.
func FastPathOf(next *goja.Object) *func(iterator *goja.Object) Step {
	return privateField[func(*goja.Object) Step](implementation(next), "getNextResult")
}

func checkBodies(vm *goja.Runtime) error {
	// A built-in function whose own properties are made on demand has a type of its own.
	for _, function := range []*goja.Object{vm.ToValue(doNothing).(*goja.Object), vm.Get("Object").(*goja.Object)} {
		self := implementation(function).Type()
		if err := mirror.HasField[func(goja.FunctionCall) goja.Value](self, "f"); err != nil {
			return err
		}
		body, called := BodyOf(function), false
		stock := *body
		*body = func(call goja.FunctionCall) goja.Value {
			called = true
			return stock(call)
		}
		call, _ := goja.AssertFunction(function)
		_, err := call(goja.Undefined())
		*body = stock
		if err != nil || !called {
			return fmt.Errorf("%s does not run the code in its field f", self)
		}
	}
	return nil
}

func checkIterators(vm *goja.Runtime) error {
	for _, iterable := range []goja.Value{vm.NewArray(), vm.ToValue("")} {
		iterate := *BodyOf(iterable.ToObject(vm).GetSymbol(goja.SymIterator).(*goja.Object))
		next := iterate(goja.FunctionCall{This: iterable}).(*goja.Object).Get("next").(*goja.Object)
		self := implementation(next).Type()
		if err := mirror.HasField[func(*goja.Object) Step](self, "getNextResult"); err != nil {
			return err
		}
		fastPath, asked := FastPathOf(next), false
		stock := *fastPath
		*fastPath = func(iterator *goja.Object) Step {
			asked = true
			return stock(iterator)
		}
		vm.ForOf(iterable, func(goja.Value) bool { return true })
		*fastPath = stock
		if !asked {
			return fmt.Errorf("%s does not step through its field getNextResult", self)
		}
	}
	return nil
}
