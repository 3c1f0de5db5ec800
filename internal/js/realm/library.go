package realm

import (
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/script"
)

// This file is the interface between a JavaScript machine and a library of built-in modules, such as Node's.

// Machine is what a library sees of one VM.
type Machine struct {
	VM      *goja.Runtime
	Binding *adapter.Binding
	Config  *script.Config
	// Intrinsic returns one of the machine's own globals, such as process or setTimeout, even if a script has replaced
	// it.
	Intrinsic func(name string) goja.Value
	// HasEvents reports whether a timer is due, or an async call may have finished.
	HasEvents func() bool
	// AsyncContext is a value that follows the running code into its promise jobs, ticks and timers, or nil.
	AsyncContext *goja.Value
	// OnIdle makes the running call wait until it has no timers or tasks, and then run callback, for as long as that
	// returns true. What it throws fails the call. Its argument says whether process.exitCode will count.
	OnIdle func(callback goja.Callable) (wasSet bool)
	// Owe has a step run as a call ends, even a failed one, on behalf of the call that asks now. TakeOwed withdraws it,
	// and reports whether it had yet to run.
	Owe      func(step goja.FunctionCall) (id int64)
	TakeOwed func(id int64) bool
	// Filename returns the __filename of the script that has this name in errors, or else the name.
	Filename func(name string) string
	// RequireFrom makes the require of a script at an absolute path or a file URL. For other text it gives undefined.
	RequireFrom func(pathOrURL string) goja.Value
}

// Library is the built-in modules and globals of one VM. Each is made when it is first asked for.
type Library interface {
	// Has reports whether a request, with or without "node:", names a built-in module, even one that is not provided.
	Has(request string) bool
	// Require returns such a module's exports, or throws.
	Require(request string) goja.Value
	// Lacks reports whether name is an export that Node's module has, and that ours may lack.
	Lacks(request, name string) bool
	// HasGlobal is asked about every global that a script reads and does not find.
	HasGlobal(name string) bool
	Global(name string) goja.Value
	// ExtendProcess adds to the process object, when that is first read.
	ExtendProcess(process *goja.Object)
	// Emit calls the listeners of one of process's events, and reports whether there were any.
	Emit(event string, args ...goja.Value) (heard bool, err error)

	// These serve the toLocale methods and localeCompare, which have checked their receiver. A number may be a BigInt,
	// and which is "any", "date" or "time". ChangeCase returns nil if the locale has no rules of its own.
	FormatNumber(number, locales, options goja.Value) goja.Value
	FormatDate(date goja.Value, which string, locales, options goja.Value) goja.Value
	Compare(a, b goja.String, locales, options goja.Value) goja.Value
	ChangeCase(text goja.String, upper bool, locales goja.Value) goja.Value
	// ZoneName returns the English name of the local time zone at a moment, for Date's toString.
	ZoneName(moment time.Time) string
}

// NodeModules names all the built-in modules of Node 20, whether or not a library provides them.
var NodeModules = strings.Fields(`assert assert/strict async_hooks buffer child_process cluster console constants
	crypto dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector
	inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring readline
	readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers timers/promises
	tls trace_events tty url util util/types v8 vm wasi worker_threads zlib`)

// Settings is what a jsvm.Option changes. It is declared here so that package node can write an option of its own,
// while hosts, which cannot import this package, see only the options that jsvm and node offer.
type Settings struct {
	MaxSource int
	Setups    []func(*goja.Runtime) error
	// Transform is nil if the engine runs only plain JavaScript.
	Transform resolve.Transform
	// StartLibrary gives a new VM its library, and must cost almost nothing. It is nil if there is no library.
	StartLibrary func(*Machine) Library
}
