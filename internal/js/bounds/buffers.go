package bounds

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

var bufferType = reflect.TypeFor[goja.ArrayBuffer]()

// buffers has each constructor that allocates a buffer, with the size in bytes of one element.
var buffers = []struct {
	name string
	size float64
}{
	{"ArrayBuffer", 1}, {"Int8Array", 1}, {"Uint8Array", 1}, {"Uint8ClampedArray", 1}, {"Int16Array", 2},
	{"Uint16Array", 2},
	{"Float16Array", 2}, {"Int32Array", 4}, {"Uint32Array", 4}, {"Float32Array", 4}, {"Float64Array", 8},
	{"BigInt64Array", 8}, {"BigUint64Array", 8},
}

func (g *Guard) boundBuffers() {
	typedArray := g.global("Uint8Array").Prototype()
	g.wrap(typedArray, func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		g.checkScan(storedLength(call.Argument(0)))
		return stock(call)
	}, "from")
	methods := typedArray.Get("prototype").(*goja.Object)
	g.wrap(methods, (*Guard).joinNumbers, "join")
	g.wrap(methods, (*Guard).joinNumbersInLocale, "toLocaleString")
	g.wrap(methods, sortNumbers(nil), "sort")
	g.wrap(methods, sortNumbers(*bodyOf(methods.Get("toReversed"))), "toSorted")
	g.wrap(g.prototype("Uint8Array"), encodesEachByteAs(2), "toHex")
	g.wrap(g.prototype("Uint8Array"), encodesEachByteAs(4.0/3), "toBase64")
	g.wrap(g.prototype("ArrayBuffer"), (*Guard).transfer, "transfer", "transferToFixedLength")
	for _, buffer := range buffers {
		construct := private.ConstructOf(g.global(buffer.name))
		stock := *construct
		*construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
			if buffer.name == "ArrayBuffer" {
				return g.newBuffer(stock, args, newTarget)
			}
			return g.newTypedArray(buffer.size, stock, args, newTarget)
		}
	}
}

func (g *Guard) newBuffer(stock private.Construct, args []goja.Value, newTarget *goja.Object) *goja.Object {
	call := goja.FunctionCall{Arguments: args}
	size := integer(&call, 0)
	if !g.fits(size) {
		stock(nil, newTarget) // an error in finding the prototype comes first
	}
	g.Reserve(size)
	return stock(call.Arguments, newTarget)
}

func (g *Guard) newTypedArray(
	elementSize float64, stock private.Construct, args []goja.Value, newTarget *goja.Object,
) *goja.Object {
	call := goja.FunctionCall{Arguments: args}
	source, ok := call.Argument(0).(*goja.Object)
	if !ok {
		g.Reserve(whole(call.Argument(0)) * elementSize)
		return stock(args, newTarget)
	}
	if _, isTyped := private.TypedLength(source); isTyped || source.ExportType() == bufferType {
		g.Reserve(impliedKeys(source) * elementSize) // a view of a buffer costs nothing
		return stock(args, newTarget)
	}
	made := g.consumeItems(source, elementSize, func(call goja.FunctionCall) goja.Value {
		return stock(call.Arguments, newTarget)
	}, call)
	g.Check(impliedKeys(made) * elementSize) // an iterator's length is known only now
	return made.(*goja.Object)
}

// joinNumbers is the wrapper for a typed array's join.
func (g *Guard) joinNumbers(stock native, call goja.FunctionCall) goja.Value {
	length, _ := private.TypedLength(call.This)
	if length == 0 || g.isDetached(call.This) {
		return stock(call)
	}
	reserve := func(separator goja.Value) goja.Value {
		text := g.text(separator)
		g.Reserve(float64(length-1) * float64(1+text.Length()))
		return text
	}
	if separator := call.Argument(0); goja.IsUndefined(separator) {
		reserve(comma)
	} else if _, isObject := separator.(*goja.Object); !isObject {
		reserve(separator)
	} else { // converting it may detach the buffer, so the engine must be the one to ask
		standIn := g.vm.CreateObject(nil)
		realm.Must(standIn.Set("toString", func(goja.FunctionCall) goja.Value { return reserve(separator) }))
		call.Arguments = []goja.Value{standIn}
	}
	return g.checked(stock(call))
}

// encodesEachByteAs makes the wrapper for a method that writes each byte as that many characters.
func encodesEachByteAs(characters float64) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		g.Reserve(impliedKeys(call.This) * characters)
		return g.checked(stock(call))
	}
}

func (g *Guard) transfer(stock native, call goja.FunctionCall) goja.Value {
	if buffer, ok := call.This.(*goja.Object); ok && buffer.ExportType() == bufferType {
		g.Reserve(integer(&call, 0))
	}
	return stock(call)
}
