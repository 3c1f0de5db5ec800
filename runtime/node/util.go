package node

import (
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

func init() {
	natives["util"] = (*library).utilNatives
	globals["performance"] = exportOf("perf_hooks", "performance")
	globals["structuredClone"] = exportOf("internal/clone", "structuredClone")
}

var objectKindNames = [...]string{
	private.Plain: "Object", private.Array: "Array", private.TypedArray: "TypedArray", private.Buffer: "ArrayBuffer",
	private.DataView: "DataView", private.Map: "Map", private.Set: "Set", private.Weak: "Weak",
	private.Promise: "Promise", private.Proxy: "Proxy", private.Function: "Function", private.Error: "Error",
	private.Date: "Date", private.RegExp: "RegExp", private.Box: "Box", private.Arguments: "Arguments",
	private.Dynamic: "Handle",
}

// utilNatives is described in lib/utilities.d.ts.
func (l *library) utilNatives() goja.Value {
	exports := l.VM.NewObject()
	add := func(name string, body func(goja.FunctionCall) any) {
		realm.Must(exports.Set(name, l.Binding.Native(name, func(call goja.FunctionCall) goja.Value {
			return l.VM.ToValue(body(call))
		})))
	}
	add("inspect", func(call goja.FunctionCall) any {
		return inspect.WithOptions(l.VM, call.Argument(0), call.Argument(1))
	})
	add("format", func(call goja.FunctionCall) any {
		return inspect.Format(l.VM, call.Argument(0), call.Arguments[min(1, len(call.Arguments)):])
	})
	add("defaultOptions", func(goja.FunctionCall) any { return inspect.Defaults(l.VM) })
	add("setStylize", func(call goja.FunctionCall) any {
		inspect.SetStylize(l.VM, call.Argument(0))
		return goja.Undefined()
	})
	add("isCalledByPackage", func(goja.FunctionCall) any { return l.isCalledByPackage() })
	add("hasEvents", func(goja.FunctionCall) any { return l.HasEvents() })
	add("intrinsic", func(call goja.FunctionCall) any { return l.Intrinsic(call.Argument(0).String()) })
	add("kindOf", func(call goja.FunctionCall) any {
		if object, ok := call.Argument(0).(*goja.Object); ok && object == l.env {
			return objectKindNames[private.Plain]
		} else if ok {
			return objectKindNames[private.KindOf(private.Behind(object))]
		}
		return "primitive"
	})
	add("namedKeys", func(call goja.FunctionCall) any {
		var keys []any
		for _, key := range private.NamedKeys(call.Argument(0).ToObject(l.VM)) {
			keys = append(keys, key)
		}
		return l.VM.NewArray(keys...)
	})
	add("detach", func(call goja.FunctionCall) any {
		buffer, ok := call.Argument(0).Export().(goja.ArrayBuffer)
		return ok && buffer.Detach()
	})
	add("now", func(goja.FunctionCall) any { return float64(time.Since(l.started)) / float64(time.Millisecond) })
	realm.Must(exports.Set("timeOrigin", float64(l.started.UnixMicro())/1000))
	return exports
}
