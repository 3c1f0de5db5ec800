package node

import (
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/unitext"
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

func (l *library) tasks() *bridge.Instance { return bridge.Of(l.Binding.Instance()) }

// utilNatives makes native/util, whose members are described in lib/utilities.d.ts.
func (l *library) utilNatives() goja.Value {
	exports := l.nativeFunctions(map[string]func(nativeCall) any{
		"inspect": func(c nativeCall) any { return inspect.WithOptions(l.VM, c.Argument(0), c.Argument(1)) },
		"inspectWithValues": func(c nativeCall) any {
			return inspect.WithSummaries(l.VM, c.Argument(0), c.Argument(1), l.Binding.ValueSummary)
		},
		"handlesDiffer": func(c nativeCall) any { return l.Binding.HandlesDiffer(c.Argument(0), c.Argument(1)) },
		"format": func(c nativeCall) any {
			return inspect.Format(l.VM, c.Argument(0), c.Arguments[min(1, len(c.Arguments)):])
		},
		"defaultOptions": func(nativeCall) any { return inspect.Defaults(l.VM) },
		"setStylize": func(c nativeCall) any {
			inspect.SetStylize(l.VM, c.Argument(0))
			return goja.Undefined()
		},
		"isCalledByPackage": func(nativeCall) any { return l.isCalledByPackage() },
		"hasEvents":         func(nativeCall) any { return l.HasEvents() },
		"lastTask":          func(nativeCall) any { return l.tasks().LastTask() },
		"referenceTask": func(c nativeCall) any {
			l.tasks().Reference(uint64(c.Argument(0).ToInteger()), c.Argument(1).ToBoolean())
			return goja.Undefined()
		},
		"cancelTask": func(c nativeCall) any {
			l.tasks().Cancel(uint64(c.Argument(0).ToInteger()))
			return goja.Undefined()
		},
		"intrinsic": func(c nativeCall) any { return l.Intrinsic(c.text(0)) },
		"kindOf": func(c nativeCall) any {
			if object, ok := c.Argument(0).(*goja.Object); ok && object == l.env {
				return objectKindNames[private.Plain]
			} else if ok {
				return objectKindNames[private.KindOf(private.UnwrapGoProxy(object))]
			}
			return "primitive"
		},
		"namedKeys": func(c nativeCall) any { return l.array(private.NamedKeys(c.Argument(0).ToObject(l.VM))) },
		"detach": func(c nativeCall) any {
			buffer, ok := c.Argument(0).Export().(goja.ArrayBuffer)
			return ok && buffer.Detach()
		},
		"width": func(c nativeCall) any {
			columns, _ := unitext.Width(c.text(0), nil)
			return columns
		},
		"now": func(nativeCall) any { return float64(time.Since(l.started)) / float64(time.Millisecond) },
	})
	realm.Must(exports.Set("timeOrigin", float64(l.started.UnixMicro())/1000))
	return exports
}
