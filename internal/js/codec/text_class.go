package codec

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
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
	realm.Realm
	binding                *adapter.Binding
	name                   string
	constructor, prototype *goja.Object
}

func newClass[T any](vm *goja.Runtime, b *adapter.Binding, name string, create func(goja.ConstructorCall) *T) class[T] {
	constructor := vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		state := vm.NewDynamicObject(sealed[T]{create(call)})
		realm.Must(call.This.DefineDataPropertySymbol(stateKey, state, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		return call.This
	}).(*goja.Object)
	realm.Must(constructor.DefineDataProperty("name", vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	prototype := constructor.Get("prototype").ToObject(vm)
	realm.SetTag(vm, prototype, name)
	return class[T]{realm.Realm{VM: vm}, b, name, constructor, prototype}
}

// native makes a method that is given the state of its receiver, and that throws for a receiver of another class.
func (c class[T]) native(name string, body func(*T, goja.FunctionCall) goja.Value) *goja.Object {
	return c.binding.Native(name, func(call goja.FunctionCall) goja.Value {
		var held sealed[T]
		if this, ok := call.This.(*goja.Object); ok {
			held, _ = realm.OrUndefined(this.GetSymbol(stateKey)).Export().(sealed[T])
		}
		if held.state == nil {
			c.Throw("TypeError", "ERR_INVALID_THIS", name+" must be used on a "+c.name)
		}
		return body(held.state, call)
	})
}

func (c class[T]) addMethod(name string, body func(*T, goja.FunctionCall) goja.Value) {
	realm.Must(c.prototype.DefineDataProperty(name, c.native(name, body), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (c class[T]) addGetter(name string, get func(*T) goja.Value) {
	getter := c.native(name, func(state *T, _ goja.FunctionCall) goja.Value { return get(state) })
	realm.Must(c.prototype.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
}
