package node

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

func init() { natives["async"] = asyncNatives }

// asyncNatives makes native/async, whose members are described in lib/async_types.d.ts.
func asyncNatives(l *library) goja.Value {
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"context": func(nativeCall) any { return realm.OrUndefined(*l.AsyncContext) },
		"setContext": func(c nativeCall) any {
			if *l.AsyncContext = c.Argument(0); goja.IsUndefined(c.Argument(0)) {
				*l.AsyncContext = nil
			}
			return goja.Undefined()
		},
		"onIdle": func(c nativeCall) any {
			callback, _ := goja.AssertFunction(c.Argument(0))
			return l.OnIdle(callback)
		},
		"owe":      func(c nativeCall) any { return l.Owe(c.FunctionCall) },
		"takeOwed": func(c nativeCall) any { return l.TakeOwed(c.Argument(0).ToInteger()) },
	})
}
