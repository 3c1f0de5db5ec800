package node

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/realm"
)

func init() {
	natives["console"] = func(l *library) goja.Value {
		exports := l.nativeFunctions(map[string]func(nativeCall) any{"create": func(c nativeCall) any {
			return inspect.NewConsole(l.VM, l.Binding, scriptWriter{l.VM, c.Argument(0)}, scriptWriter{l.VM, c.Argument(1)})
		}})
		realm.Must(exports.Set("own", l.Intrinsic("console")))
		return exports
	}
}

// scriptWriter passes each write to a script's function, as text. What that throws reaches the script unchanged.
type scriptWriter struct {
	vm    *goja.Runtime
	write goja.Value
}

func (w scriptWriter) Write(text []byte) (int, error) {
	write, _ := goja.AssertFunction(w.write)
	_, err := write(nil, w.vm.ToValue(string(text)))
	realm.Must(err)
	return len(text), nil
}
