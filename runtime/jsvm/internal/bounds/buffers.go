package bounds

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/realm"
)

var bufferType = reflect.TypeFor[goja.ArrayBuffer]()

var buffers = []struct {
	name string
	size float64
}{
	{"ArrayBuffer", 1}, {"Int8Array", 1}, {"Uint8Array", 1}, {"Uint8ClampedArray", 1}, {"Int16Array", 2},
	{"Uint16Array", 2},
	{"Float16Array", 2}, {"Int32Array", 4}, {"Uint32Array", 4}, {"Float32Array", 4}, {"Float64Array", 8},
	{"BigInt64Array", 8}, {"BigUint64Array", 8},
}

// boundBuffers puts a proxy before each constructor, which keeps its statics, its
// prototype and new.target as they are.
func (g *guard) boundBuffers() {
	typedArray := g.global("Uint8Array").Prototype()
	g.wrap(typedArray, func(g *guard, stock native, call goja.FunctionCall) goja.Value {
		g.checkScan(lengthOf(call.Argument(0)))
		return stock(call)
	}, "from")
	g.wrap(typedArray.Get("prototype").(*goja.Object), (*guard).joinNumbers, "join", "toLocaleString")
	g.wrap(g.prototype("Uint8Array"), spelledIn(2), "toHex")
	g.wrap(g.prototype("Uint8Array"), spelledIn(4.0/3), "toBase64")
	g.wrap(g.prototype("ArrayBuffer"), (*guard).transfer, "transfer", "transferToFixedLength")
	hasInstance := g.binding.Native("[Symbol.hasInstance]", g.hasInstance)
	for _, owner := range []*goja.Object{typedArray, g.global("ArrayBuffer")} {
		realm.Must(owner.DefineDataPropertySymbol(goja.SymHasInstance, hasInstance, goja.FLAG_FALSE, goja.FLAG_FALSE,
			goja.FLAG_FALSE))
	}
	for _, buffer := range buffers {
		stock := g.global(buffer.name)
		construct, _ := goja.AssertConstructor(stock)
		var proxy goja.Value
		proxy = g.vm.ToValue(g.vm.NewProxy(stock, &goja.ProxyTrapConfig{
			Construct: func(_ *goja.Object, args []goja.Value, newTarget *goja.Object) *goja.Object {
				call := goja.FunctionCall{Arguments: args}
				if source, ok := call.Argument(0).(*goja.Object); ok && buffer.name != "ArrayBuffer" {
					g.reserve(lengthOf(source) * buffer.size) // a buffer has no length, and a view of one costs nothing
				} else {
					g.reserve(integer(&call, 0) * buffer.size)
				}
				if newTarget == proxy {
					newTarget = stock
				}
				made, err := construct(newTarget, call.Arguments...)
				realm.Must(err)
				if source, ok := call.Argument(0).(*goja.Object); ok && source.ExportType() != bufferType {
					g.reserve(lengthOf(made) * buffer.size) // an iterator's length is known only now
				}
				return made
			},
		}))
		realm.Must(stock.Get("prototype").(*goja.Object).Set("constructor", proxy))
		realm.Must(g.vm.GlobalObject().Set(buffer.name, proxy))
	}
}

func (g *guard) joinNumbers(stock native, call goja.FunctionCall) goja.Value {
	each := 2.0
	if separator, ok := call.Argument(0).(goja.String); ok {
		each = float64(1 + separator.Length())
	}
	g.reserve((lengthOf(call.This) - 1) * each)
	return g.checked(stock(call))
}

// spelledIn bounds a method that writes each byte as that many characters.
func spelledIn(characters float64) wrapper {
	return func(g *guard, stock native, call goja.FunctionCall) goja.Value {
		g.reserve(lengthOf(call.This) * characters)
		return g.checked(stock(call))
	}
}

func (g *guard) transfer(stock native, call goja.FunctionCall) goja.Value {
	g.reserve(integer(&call, 0))
	return stock(call)
}

func (g *guard) boundBigInts() {
	g.wrap(g.global("BigInt"), (*guard).truncateBigInt, "asIntN", "asUintN")
}

// truncateBigInt bounds the mask that goja builds, which has as many bits as are asked for.
func (g *guard) truncateBigInt(stock native, call goja.FunctionCall) goja.Value {
	g.reserve(integer(&call, 0) / 8)
	return stock(call)
}

// hasInstance is the ordinary instanceof, which goja refuses to apply to a proxy.
func (g *guard) hasInstance(call goja.FunctionCall) goja.Value {
	vm := g.vm
	object, _ := call.Argument(0).(*goja.Object)
	for prototype := call.This.ToObject(vm).Get("prototype"); object != nil; {
		g.poll()
		object = object.Prototype()
		if object != nil && object == prototype {
			return vm.ToValue(true)
		}
	}
	return vm.ToValue(false)
}
