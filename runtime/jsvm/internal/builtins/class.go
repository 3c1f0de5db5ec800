package builtins

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings/jsbind"
)

// stateKey is where an instance keeps its Go state.
var stateKey = goja.NewSymbol("sennit.state")

// sealed holds Go state as an object with nothing for a script to see.
type sealed[T any] struct{ state *T }

func (sealed[T]) Get(string) goja.Value       { return nil }
func (sealed[T]) Set(string, goja.Value) bool { return false }
func (sealed[T]) Has(string) bool             { return false }
func (sealed[T]) Delete(string) bool          { return false }
func (sealed[T]) Keys() []string              { return nil }

// class builds a constructor whose instances each hold a T.
type class[T any] struct {
	engine
	binding                *jsbind.Binding
	name                   string
	constructor, prototype *goja.Object
}

func newClass[T any](vm *goja.Runtime, b *jsbind.Binding, name string, create func(goja.ConstructorCall) *T) class[T] {
	constructor := vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		state := vm.NewDynamicObject(sealed[T]{create(call)})
		must(call.This.DefineDataPropertySymbol(stateKey, state, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		return call.This
	}).(*goja.Object)
	must(constructor.DefineDataProperty("name", vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	prototype := constructor.Get("prototype").ToObject(vm)
	setTag(vm, prototype, name)
	return class[T]{engine{vm}, b, name, constructor, prototype}
}

func (c class[T]) native(name string, body func(*T, goja.FunctionCall) goja.Value) *goja.Object {
	return c.binding.Native(name, func(call goja.FunctionCall) goja.Value {
		var held sealed[T]
		if this, ok := call.This.(*goja.Object); ok {
			held, _ = orUndefined(this.GetSymbol(stateKey)).Export().(sealed[T])
		}
		if held.state == nil {
			c.throw("TypeError", "ERR_INVALID_THIS", name+" must be used on a "+c.name)
		}
		return body(held.state, call)
	})
}

func (c class[T]) addMethod(name string, body func(*T, goja.FunctionCall) goja.Value) {
	must(c.prototype.DefineDataProperty(name, c.native(name, body), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (c class[T]) addGetter(name string, get func(*T) goja.Value) {
	getter := c.native(name, func(state *T, _ goja.FunctionCall) goja.Value { return get(state) })
	must(c.prototype.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func setTag(vm *goja.Runtime, object *goja.Object, tag string) {
	must(object.DefineDataPropertySymbol(goja.SymToStringTag, vm.ToValue(tag), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}
