package adapter

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// handle is the JavaScript object for a Go object. It has the properties, and its prototype has the methods.
type handle struct {
	binding *Binding
	object  *bridge.Object
	value   *goja.Object
}

func (h *handle) Has(key string) bool { return h.object.Class.Property(&dialect, key) != nil }
func (h *handle) Delete(string) bool  { return false }

func (h *handle) Keys() (keys []string) {
	for _, property := range h.object.Class.Properties {
		keys = append(keys, property.Name.Camel)
	}
	return keys
}

func (h *handle) Get(key string) goja.Value {
	property := h.object.Class.Property(&dialect, key)
	if property == nil {
		return nil
	}
	b := h.binding
	defer b.leave(b.frame.call)
	value, err := h.object.Read(&b.frame, h.value, property)
	if err != nil {
		b.Throw(err)
	}
	return value.(goja.Value)
}

func (h *handle) Set(key string, value goja.Value) bool {
	b := h.binding
	defer b.leave(b.frame.call)
	property := h.object.Class.Property(&dialect, key)
	if property == nil {
		b.Throw(h.object.Class.NoProperty(&dialect, key))
	}
	if err := h.object.Assign(&b.frame, property, value); err != nil {
		b.Throw(err)
	}
	return true
}

func (f *frame) NewObject(object *bridge.Object) bridge.Value {
	identity := object.Identity()
	if known := f.handles.Get(identity); known != nil {
		return known
	}
	h := &handle{binding: f.Binding, object: object}
	value := f.vm.NewDynamicObject(h)
	h.value = value
	if object.Class.Call != nil {
		value = f.callable(value, object.Class.Call)
	}
	must(value.SetPrototype(f.prototype(object.Class)))
	f.handles.Set(identity, value)
	return value
}

// Summary gives the text that a prompt shows for a handle, or "" for a value that has none.
// It throws any error, so call it where a script's exception may panic.
func (b *Binding) Summary(value goja.Value) string {
	summary, err := bridge.Summarize(&b.frame, value)
	if err != nil {
		b.Throw(err)
	}
	return summary
}

// ValueSummary is Summary for a handle that is a value, such as a tensor. It gives "" for anything else.
func (b *Binding) ValueSummary(value goja.Value) string {
	if object := b.frame.Object(value); object == nil || !object.Class.PrintsSummary() {
		return ""
	}
	return b.Summary(value)
}

// HandlesDiffer reports whether two distinct objects differ in a way that their properties cannot show. A handle with
// no properties hides all that it holds, so it equals no other unless its class can compare them.
func (b *Binding) HandlesDiffer(first, second goja.Value) bool {
	x, y := b.frame.Object(first), b.frame.Object(second)
	hides := func(object *bridge.Object) bool { return object != nil && len(object.Class.Properties) == 0 }
	if !hides(x) && !hides(y) {
		return false
	}
	return x == nil || y == nil || x.Class != y.Class || x.Class.Value == nil || !x.Class.Value.Equal(x.Self, y.Self)
}

// handleKey is where a function that stands for a Go object keeps its handle.
var handleKey = goja.NewSymbol("sennit.handle")

// callable wraps a handle in a function, since goja's dynamic objects cannot be called.
func (b *Binding) callable(handle *goja.Object, method *bridge.Function) *goja.Object {
	function := b.Native(method.Name.Camel, func(call goja.FunctionCall) goja.Value {
		return b.invoke(method, goja.FunctionCall{This: handle, Arguments: call.Arguments})
	})
	must(function.DefineDataPropertySymbol(handleKey, handle, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return function
}

func (b *Binding) prototype(class *bridge.Class) *goja.Object {
	if prototype := b.prototypes[class]; prototype != nil {
		return prototype
	}
	prototype := b.vm.NewObject()
	must(prototype.DefineDataPropertySymbol(goja.SymToStringTag, b.vm.ToValue(class.Name), goja.FLAG_FALSE, goja.FLAG_TRUE,
		goja.FLAG_FALSE))
	for _, method := range class.Methods {
		defineMethod(prototype, method.Name.Camel, b.function(method))
	}
	b.makeDisposable(prototype, class)
	if class.PrintsSummary() {
		b.makePrintable(prototype, class)
	}
	if class.Next != nil {
		b.makeIterable(prototype, class)
	}
	if b.prototypes == nil {
		b.prototypes = map[*bridge.Class]*goja.Object{}
	}
	b.prototypes[class] = prototype
	return prototype
}

func defineMethod(prototype *goja.Object, name string, method *goja.Object) {
	must(prototype.DefineDataProperty(name, method, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

var stepKeys = []string{"value", "done"}

// makeIterable adds the methods of an iterator to the prototype of a class that yields items.
func (b *Binding) makeIterable(prototype *goja.Object, class *bridge.Class) {
	// Inheriting from the language's own iterators gives Symbol.iterator, take, map and toArray.
	if iterator, ok := b.vm.GlobalObject().Get("Iterator").(*goja.Object); ok {
		must(prototype.SetPrototype(iterator.Get("prototype").ToObject(b.vm)))
	}
	itself := func(call goja.FunctionCall) goja.Value { return call.This }
	must(prototype.DefineDataPropertySymbol(goja.SymIterator, b.Native("[Symbol.iterator]", itself), goja.FLAG_TRUE,
		goja.FLAG_TRUE, goja.FLAG_FALSE))
	stepper := func(name string, advance func(*bridge.Object) (item bridge.Value, more bool, err error)) {
		defineMethod(prototype, name, b.Native(name, func(call goja.FunctionCall) goja.Value {
			defer b.leave(b.frame.call)
			object := b.frame.Object(call.This)
			if object == nil || object.Class != class {
				b.Throw(fault.New(fault.Argument, "%s is a method of %s", name, class.Name))
			}
			item, more, err := advance(object)
			if err != nil {
				b.Throw(err)
			}
			private.RoomForResult(b.vm)
			if !more {
				item = goja.Undefined()
			}
			result := &record{keys: stepKeys, few: [4]bridge.Value{item, b.vm.ToValue(!more)}}
			result.values = result.few[:len(stepKeys)]
			return b.maker.Dynamic(&result.storage, result)
		}))
	}
	stepper("next", func(object *bridge.Object) (bridge.Value, bool, error) { return object.Next(&b.frame) })
	private.WithFastPath(prototype.Get("next").(*goja.Object), func(iterator *goja.Object) private.Step {
		return b.fastStep(class, iterator)
	})
	stepper("return", func(object *bridge.Object) (bridge.Value, bool, error) {
		if class.Call != nil { // a sequence's own method lets its cleanup call the script
			b.invoke(class.Methods[0], goja.FunctionCall{This: b.frame.NewObject(object).(goja.Value)})
		}
		if err := b.instance.Use(object); err != nil {
			return nil, false, err
		}
		return nil, false, object.Close()
	})
}

// fastStep returns what a for-of loop runs instead of the method next, which saves making a result object. If the
// iterator is not of the class it returns nil, and goja calls next, which reports the error.
func (b *Binding) fastStep(class *bridge.Class, iterator *goja.Object) private.Step {
	object := b.frame.Object(iterator)
	if object == nil || object.Class != class {
		return nil
	}
	return func(goja.Value) (goja.Value, bool) {
		defer b.leave(b.frame.call)
		item, more, err := object.Next(&b.frame)
		if err != nil {
			b.Throw(err)
		}
		if !more {
			return goja.Undefined(), false
		}
		return item.(goja.Value), true
	}
}

// makePrintable has console.log and String give the summary. Any other conversion throws, since an operator would
// silently give NaN or a string.
func (b *Binding) makePrintable(prototype *goja.Object, class *bridge.Class) {
	define := func(key *goja.Symbol, name string, method func(goja.FunctionCall) goja.Value) {
		must(prototype.DefineDataPropertySymbol(key, b.Native(name, method), goja.FLAG_TRUE, goja.FLAG_TRUE,
			goja.FLAG_FALSE))
	}
	show := func(call goja.FunctionCall) goja.Value {
		if summary := b.ValueSummary(call.This); summary != "" {
			return b.vm.ToValue(summary)
		}
		return b.vm.ToValue("[object " + class.Name + "]") // It is the prototype, or merely inherits from it.
	}
	defineMethod(prototype, "toString", b.Native("toString", show))
	if key := b.registeredSymbol("nodejs.util.inspect.custom"); key != nil {
		define(key, "[nodejs.util.inspect.custom]", show)
	}
	define(goja.SymToPrimitive, "[Symbol.toPrimitive]", func(call goja.FunctionCall) goja.Value {
		if call.Argument(0).String() != "string" {
			b.Throw(fault.New(fault.Argument, "JavaScript's operators do not work on a %s; call a method, such as `mul`, "+
				"`add` or `gt`, or `item` for its one number, or String() for its text", class.Name))
		}
		return show(call)
	})
}

// makeDisposable lets `using` end a handle. It prefers abort to close, since a block is also left by an exception, and
// an unfinished file must not be kept.
func (b *Binding) makeDisposable(prototype *goja.Object, class *bridge.Class) {
	for _, name := range []string{"abort", "close"} {
		if slices.ContainsFunc(class.Methods, func(method *bridge.Function) bool { return method.Name.Camel == name }) {
			if key := b.disposeSymbol(); key != nil {
				must(prototype.DefineDataPropertySymbol(key, prototype.Get(name), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
			}
			return
		}
	}
}

// disposeSymbol returns Symbol.dispose. goja lacks it, so it is usually the registered symbol that esbuild's code falls
// back on.
func (b *Binding) disposeSymbol() *goja.Symbol {
	symbols, ok := b.vm.GlobalObject().Get("Symbol").(*goja.Object)
	if !ok {
		return nil
	}
	if own, ok := symbols.Get("dispose").(*goja.Symbol); ok {
		return own
	}
	return b.registeredSymbol("Symbol.dispose")
}

// registeredSymbol returns Symbol.for(name), or nil if a script has taken that function away.
func (b *Binding) registeredSymbol(name string) *goja.Symbol {
	symbols, ok := b.vm.GlobalObject().Get("Symbol").(*goja.Object)
	if !ok {
		return nil
	}
	lookUp, ok := goja.AssertFunction(symbols.Get("for"))
	if !ok {
		return nil
	}
	registered, err := lookUp(symbols, b.vm.ToValue(name))
	must(err)
	key, _ := registered.(*goja.Symbol)
	return key
}
