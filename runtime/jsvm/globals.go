package jsvm

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/codec"
	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

type global struct {
	name string
	make func(m *machine) goja.Value
}

func function(name string, body func(*machine, goja.FunctionCall) goja.Value) global {
	return global{name, func(m *machine) goja.Value {
		return m.binding.Native(name, func(call goja.FunctionCall) goja.Value { return body(m, call) })
	}}
}

var globals = []global{
	{"console", func(m *machine) goja.Value {
		return inspect.NewConsole(m.vm, m.binding, m.output(m.config.Stdout), m.output(m.config.Stderr))
	}},
	{"TextEncoder", func(m *machine) goja.Value { return codec.TextEncoder(m.vm, m.binding) }},
	{"TextDecoder", func(m *machine) goja.Value { return codec.TextDecoder(m.vm, m.binding) }},
	{"require", func(m *machine) goja.Value { return m.newRequire(m.entryLocation(evalName), nil) }},
	{"global", func(m *machine) goja.Value { return m.vm.GlobalObject() }},
	{"process", (*machine).newProcess},
	function("setTimeout", (*machine).setTimeout),
	function("setInterval", (*machine).setInterval),
	function("setImmediate", (*machine).setImmediate),
	function("clearTimeout", (*machine).clearTimer),
	function("clearInterval", (*machine).clearTimer),
	function("clearImmediate", (*machine).clearTimer),
	function("queueMicrotask", (*machine).queueMicrotask),
	function(scopeHook, (*machine).takeScope),
	function(rewriteHook, (*machine).rewriteCaller),
}

// lazyGlobals stands behind the global object as its prototype, and puts each global
// there when it is first read. A new VM so pays for one object, however many there are.
type lazyGlobals struct{ *machine }

func (l lazyGlobals) index(name string) int {
	return slices.IndexFunc(globals, func(g global) bool { return g.name == name })
}

func (l lazyGlobals) Get(name string) goja.Value {
	switch {
	case l.made[name] != nil:
	case l.index(name) >= 0:
		l.Set(name, l.intrinsic(name))
	case l.Has(name):
		l.Set(name, l.library.Global(name))
	}
	return l.made[name]
}

// intrinsic returns one of the machine's own globals, whatever a script has put in its place.
func (m *machine) intrinsic(name string) goja.Value {
	if m.intrinsics[name] == nil {
		if m.intrinsics == nil {
			m.intrinsics = map[string]goja.Value{}
		}
		m.intrinsics[name] = globals[lazyGlobals{m}.index(name)].make(m)
		if name == "process" && m.library != nil {
			m.library.ExtendProcess(m.intrinsics[name].(*goja.Object))
		}
	}
	return m.intrinsics[name]
}

func (m *machine) startLibrary() {
	if m.engine.startLibrary != nil {
		m.library = m.engine.startLibrary(&realm.Machine{
			VM: m.vm, Binding: m.binding, Config: &m.config, Intrinsic: m.intrinsic, RequireFrom: m.requireFrom,
			HasEvents: m.hasEvents,
		})
	}
}

func (l lazyGlobals) Set(name string, value goja.Value) bool {
	if l.made == nil {
		l.made = map[string]goja.Value{}
	}
	l.made[name] = value
	// If the global object is frozen, the value is still found here.
	_ = l.vm.GlobalObject().DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	return true
}

func (l lazyGlobals) Has(name string) bool {
	return l.index(name) >= 0 || l.library != nil && l.library.HasGlobal(name)
}

func (lazyGlobals) Delete(string) bool { return false }
func (lazyGlobals) Keys() []string     { return nil }

func (m *machine) defineGlobals() {
	m.prepareBuiltins()
	realm.Must(m.vm.GlobalObject().SetPrototype(m.vm.NewDynamicObject(lazyGlobals{m})))
	if !m.config.ModuleGlobals {
		return
	}
	for _, name := range m.binding.Names() {
		if _, short, ok := strings.Cut(name, "/"); ok {
			realm.Must(m.vm.Set(short, m.binding.Require(name)))
		}
	}
}

func (m *machine) newProcess() goja.Value {
	process := m.vm.NewObject()
	argv := []any{"sennit"}
	for _, arg := range m.config.Args {
		argv = append(argv, arg)
	}
	realm.Must(process.Set("argv", m.vm.NewArray(argv...)))
	realm.Must(process.Set("env", m.newEnvironment()))
	realm.Must(process.Set("stdout", m.stream(m.output(m.config.Stdout))))
	realm.Must(process.Set("stderr", m.stream(m.output(m.config.Stderr))))
	realm.Must(process.Set("nextTick", m.binding.Native("nextTick", m.nextTick)))
	if m.config.Exit {
		realm.Must(process.Set("exit", m.binding.Native("exit", func(call goja.FunctionCall) goja.Value {
			if !goja.IsUndefined(call.Argument(0)) {
				m.setExitCode(call.Argument(0))
			}
			realm.Must(m.emitExit())
			m.abort(vmutil.Exited(m.exitCode))
			return goja.Undefined()
		})))
	}
	m.defineExitCode(process)
	getMain := m.vm.ToValue(func(goja.FunctionCall) goja.Value {
		if m.main == nil {
			return goja.Undefined()
		}
		return m.main
	})
	realm.Must(process.DefineAccessorProperty("mainModule", getMain, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return process
}

// defineExitCode leaves the code undefined until it is set, or "process.exitCode ??= 1" would end in success.
func (m *machine) defineExitCode(process *goja.Object) {
	isSetToZero := false
	get := m.vm.ToValue(func(goja.FunctionCall) goja.Value {
		if m.exitCode == 0 && !isSetToZero {
			return goja.Undefined()
		}
		return m.vm.ToValue(m.exitCode)
	})
	set := m.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		m.setExitCode(call.Argument(0))
		isSetToZero = m.exitCode == 0 && !goja.IsUndefined(call.Argument(0)) && !goja.IsNull(call.Argument(0))
		return goja.Undefined()
	})
	realm.Must(process.DefineAccessorProperty("exitCode", get, set, goja.FLAG_FALSE, goja.FLAG_TRUE))
}

// setExitCode refuses what would pass for success without being zero, such as a message.
func (m *machine) setExitCode(status goja.Value) {
	if status.ToInteger() == 0 && !goja.IsUndefined(status) && status.ToFloat() != 0 {
		panic(m.vm.NewTypeError("the exit code must be an integer, not %s", fault.Quote(status.String())))
	}
	m.exitCode = int(max(min(status.ToInteger(), math.MaxInt32), math.MinInt32))
}

func (m *machine) output(to io.Writer) io.Writer { return blocking.Output(m.binding.Instance(), to) }

func (m *machine) stream(out io.Writer) *goja.Object {
	stream := m.vm.NewObject()
	realm.Must(stream.Set("write", m.binding.Native("write", func(call goja.FunctionCall) goja.Value {
		var data []byte
		if chunk := call.Argument(0); goja.IsString(chunk) {
			data = m.encode(chunk.(goja.String), call.Argument(1))
		} else if goja.IsUndefined(chunk) || goja.IsNull(chunk) {
			panic(m.vm.NewTypeError("the data to write must be a string or bytes, not %s", chunk))
		} else if err := m.binding.FromJS("the data to write", chunk, &data); err != nil {
			m.binding.Throw(err)
		}
		if _, err := out.Write(data); err != nil {
			m.binding.Throw(stdio.CannotPrint(err))
		}
		last := call.Arguments[len(call.Arguments)-1:]
		if _, ok := goja.AssertFunction(last[0]); ok {
			m.nextTick(goja.FunctionCall{Arguments: last})
		}
		return m.vm.ToValue(true)
	})))
	return stream
}
