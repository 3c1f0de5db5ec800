package node

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

func init() {
	natives["module"] = func(l *library) goja.Value {
		native := l.VM.NewObject()
		realm.Must(native.Set("names", strings.Join(realm.NodeModules, " ")))
		realm.Must(native.Set("requireFrom", l.Binding.Native("requireFrom", func(call goja.FunctionCall) goja.Value {
			return l.RequireFrom(call.Argument(0).String())
		})))
		return native
	}
}
