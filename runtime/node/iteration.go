package node

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// native/yielded gives what an async iterator's next returns for a value that is ready. Readline and streams call it
// for each line or object, and Promise.resolve would take longer than all the rest of a short loop.
func init() {
	natives["yielded"] = func(l *library) goja.Value {
		maker := private.NewMaker(l.VM)
		keys, notDone := []string{"value", "done"}, l.VM.ToValue(false)
		return l.Binding.Native("yielded", func(call goja.FunctionCall) goja.Value {
			values := [...]goja.Value{call.Argument(0), notDone}
			return maker.Fulfilled(maker.Object(keys, true, func(i int) goja.Value { return values[i] }))
		})
	}
}
