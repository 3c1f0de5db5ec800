// Package node gives JavaScript the built-in modules and globals of Node that scripts and npm packages use most.
//
//	jsvm.Engine(jsvm.WithTransform(typescript.Transform), node.Builtins())
//
// They grant nothing: fs and child_process work through the modules of package std, and fetch through that of package
// web, as far as those are granted. There are no servers, sockets or threads. Using something that is absent throws an
// error that names it.
//
// The modules are written in JavaScript, in the folder lib. node.go loads them, and modules.go knows which names exist.
// The other files are the parts that are written in Go, with their helpers in natives.go:
//
//   - buffer.go, console.go, crypto.go, events.go, fetch.go, net.go, os*.go, url.go, util.go and zlib.go serve their
//     namesakes.
//   - system.go, usage*.go and errno.go serve fs, os and process, and terminal*.go serves tty.
//   - iteration.go serves readline and streams, and async.go serves async_hooks and test.
//   - cldr.go and intl*.go are Intl, and stacks.go has the stack traces.
package node

import (
	"embed"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/runtime/jsvm"
)

// Builtins adds Node's modules and globals to an engine. Each loads when a script first uses it.
func Builtins() jsvm.Option {
	return func(s *realm.Settings) { s.StartLibrary = start }
}

// Each module is a CommonJS file in lib, named as Node names it. Its require finds the others, Sennit's
// modules, the shared files as "internal/NAME", and the parts that are written in Go as "native/NAME".
//
//go:embed lib
var sources embed.FS

// natives holds the parts that are written in Go, by name. Each file of this package adds its own in an init function.
var natives = map[string]func(*library) goja.Value{}

// globals holds the function that makes each of Node's globals. The files of this package add to it likewise.
var globals = map[string]func(*library) goja.Value{}

// exportOf returns an entry for globals that takes its value from one of a module's exports.
func exportOf(module, name string) func(*library) goja.Value {
	return func(l *library) goja.Value { return l.load(module).ToObject(l.VM).Get(name) }
}

// library implements realm.Library. It holds the modules that one VM has loaded.
type library struct {
	*realm.Machine
	loaded  map[string]*goja.Object
	started time.Time
	// emit raises one of process's events. It is nil until the script has read process.
	emit goja.Callable
	// env is process.env. It is written in Go, but util.types must take it for a plain object.
	env  goja.Value
	intl intlCache
	// isPreparingStack says that Error.prepareStackTrace is running.
	isPreparingStack bool
}

func start(m *realm.Machine) realm.Library {
	l := &library{Machine: m, started: time.Now()}
	l.extendError()
	return l
}

func (l *library) Has(request string) bool {
	return strings.HasPrefix(request, "node:") || slices.Contains(realm.NodeModules, request)
}

func (l *library) Require(request string) goja.Value {
	name := strings.TrimPrefix(request, "node:")
	if !isModule(request) {
		l.Binding.Throw(fault.New(fault.Name, "Node has no module %s; the manual lists those that it has", fault.Quote(name)))
	}
	return l.load(name)
}

func (l *library) HasGlobal(name string) bool    { return globals[name] != nil }
func (l *library) Global(name string) goja.Value { return globals[name](l) }

// ExtendProcess passes the object to the function in lib/internal/process.js, which adds Node's members to it.
func (l *library) ExtendProcess(process *goja.Object) {
	l.env = process.Get("env")
	extend, _ := goja.AssertFunction(l.load("internal/process"))
	emit, err := extend(nil, process)
	realm.Must(err)
	l.emit, _ = goja.AssertFunction(emit)
}

func (l *library) Emit(event string, args ...goja.Value) (heard bool, err error) {
	if l.emit == nil {
		return false, nil
	}
	result, err := l.emit(nil, append([]goja.Value{l.VM.ToValue(event)}, args...)...)
	return err == nil && result.ToBoolean(), err
}

// load returns the exports of a file in lib or of a native part, and runs it the first time.
func (l *library) load(name string) goja.Value {
	if module := l.loaded[name]; module != nil {
		return module.Get("exports")
	}
	if l.loaded == nil {
		l.loaded = map[string]*goja.Object{}
	}
	module, finished := l.VM.NewObject(), false
	l.loaded[name] = module
	defer func() {
		if !finished { // the deadline or the depth of calls can cut a load short
			delete(l.loaded, name)
		}
	}()
	if native, isNative := strings.CutPrefix(name, "native/"); isNative {
		realm.Must(module.Set("exports", natives[native](l)))
	} else {
		l.run(name, module)
		l.addAbsent(name, module.Get("exports"))
	}
	finished = true
	return module.Get("exports")
}

func (l *library) run(name string, module *goja.Object) {
	program, err := compile(name)
	if err != nil {
		l.Binding.Throw(err)
	}
	wrapper, err := l.VM.RunProgram(program)
	realm.Must(err)
	exports := l.VM.NewObject()
	realm.Must(module.Set("exports", exports))
	body, _ := goja.AssertFunction(wrapper)
	_, err = body(exports, exports, l.Binding.Native("require", l.requireInside), module)
	realm.Must(err)
}

// requireInside is the require of the files in lib.
func (l *library) requireInside(call goja.FunctionCall) goja.Value {
	name := call.Argument(0).String()
	if !strings.HasPrefix(name, "sennit/") {
		return l.load(name)
	}
	return l.granted(name, l.Binding.Require(name))
}

// programs holds each compiled file, which all VMs share.
var programs sync.Map

func compile(name string) (*goja.Program, error) {
	if known, ok := programs.Load(name); ok {
		return known.(*goja.Program), nil
	}
	source, err := sources.ReadFile("lib/" + name + ".js")
	if isAbsent := errors.Is(err, fs.ErrNotExist) && lacking[name] != ""; err != nil && !isAbsent {
		return nil, err
	}
	program, err := goja.Compile("node:"+name, "(function (exports, require, module) {"+string(source)+"\n})", true)
	if err == nil {
		programs.Store(name, program)
	}
	return program, err
}
