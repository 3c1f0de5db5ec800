package jsvm

import (
	"io"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/source"
)

func (m *machine) defineGlobals() {
	must(m.vm.Set("require", m.binding.Native("require", m.require)))
	console := m.vm.NewObject()
	must(console.Set("log", m.printer("log", m.config.Stdout)))
	must(console.Set("error", m.printer("error", m.config.Stderr)))
	must(m.vm.Set("console", console))
	process := m.vm.NewObject()
	argv := []any{"sennit"}
	for _, arg := range m.config.Args {
		argv = append(argv, arg)
	}
	must(process.Set("argv", m.vm.NewArray(argv...)))
	if m.config.Exit {
		must(process.Set("exit", m.binding.Native("exit", func(call goja.FunctionCall) goja.Value {
			m.exit = source.Exited(int(call.Argument(0).ToInteger()))
			m.vm.Interrupt(nil)
			return goja.Undefined()
		})))
	}
	must(m.vm.Set("process", process))
	for _, name := range m.binding.Names() {
		if _, short, ok := strings.Cut(name, "/"); ok && m.config.ModuleGlobals {
			must(m.vm.Set(short, m.binding.Require(name)))
		}
	}
}

func (m *machine) require(call goja.FunctionCall) goja.Value {
	name := call.Argument(0).String()
	module := m.binding.Require(name)
	if module == nil {
		m.binding.Throw(fault.New(fault.Name, "there is no module %s", fault.Quote(name)))
	}
	return module
}

func (m *machine) printer(name string, out io.Writer) *goja.Object {
	return m.binding.Native(name, func(call goja.FunctionCall) goja.Value {
		texts := make([]string, len(call.Arguments))
		for i, value := range call.Arguments {
			texts[i] = m.format(value, false)
		}
		if _, err := io.WriteString(out, strings.Join(texts, " ")+"\n"); err != nil {
			m.binding.Throw(fault.New(fault.IO, "cannot print: %v", err).Because(err))
		}
		return goja.Undefined()
	})
}

// format writes objects, and quoted strings, as JSON.
func (m *machine) format(value goja.Value, quoteStrings bool) string {
	object, isObject := value.(*goja.Object)
	if isObject && object.ClassName() != "Error" || quoteStrings && goja.IsString(value) {
		var vector []float64
		if isObject && m.binding.FromJS("", value, &vector) == nil {
			value = m.vm.ToValue(vector)
		}
		stringify, _ := goja.AssertFunction(m.vm.Get("JSON").ToObject(m.vm).Get("stringify"))
		if text, err := stringify(goja.Undefined(), value); err == nil && goja.IsString(text) {
			return text.String()
		}
	}
	return value.String()
}
