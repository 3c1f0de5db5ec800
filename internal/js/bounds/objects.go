package bounds

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// These sizes estimate what a copy of an object will take.
const (
	// propertySize is roughly what goja allocates for a property, in bytes.
	propertySize = 128
	// objectSize is roughly what it allocates for a small array or object with its contents.
	objectSize = 512
)

func (g *Guard) boundObjects() {
	object, reflect := g.global("Object"), g.global("Reflect")
	g.has = *bodyOf(reflect.Get("has"))
	g.wrap(object, listKeys(slotSize), "keys", "values", "getOwnPropertyNames")
	g.wrap(object, listKeys(objectSize), "entries", "getOwnPropertyDescriptors")
	g.wrap(reflect, listKeys(slotSize), "ownKeys")
	g.wrap(reflect, spreadsArgument(1), "construct")
	g.wrap(reflect, spreadsArgument(2), "apply")
	g.wrap(object, (*Guard).assign, "assign")
	g.wrap(object, (*Guard).create, "create")
	g.wrap(object, (*Guard).collects, "groupBy")
}

// impliedKeys counts the indexes of a string or a typed array. They are not stored, so listing them takes far more
// memory than the value itself.
func impliedKeys(value goja.Value) float64 {
	object, ok := value.(*goja.Object)
	if !ok {
		return lengthOf(value)
	}
	if object = behindProxies(object); object == nil {
		return 0
	}
	if object.ClassName() == "String" {
		return lengthOf(object)
	}
	length, _ := private.TypedLength(object)
	return float64(length)
}

// listKeys makes the wrapper for a function that allocates size bytes for each key of its argument.
func listKeys(size float64) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		g.Reserve(impliedKeys(call.Argument(0)) * size)
		return g.checked(stock(call))
	}
}

func (g *Guard) assign(stock native, call goja.FunctionCall) goja.Value {
	for i := 1; i < len(call.Arguments); i++ {
		g.Reserve(impliedKeys(call.Arguments[i]) * propertySize)
	}
	return stock(call)
}
