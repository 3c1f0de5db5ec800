// Package bridge is where declarations and engines meet. It has the call frame that an adapter implements, the
// declarations of package bindings with their Go types erased, and the state that the modules keep for one VM.
//
// There are three adapters: internal/lua/adapter for gopher-lua, internal/js/adapter for goja, and internal/wire for
// an engine in a worker process. No declaration knows which of them has called it.
//
// # How a call flows
//
// A call from the host enters through [Instance.Do], which marks the engine as running and sets the current context.
// When the script calls a declared function, the adapter presents the engine's arguments as a [Frame] and passes it to
// [Function.Call]. The declaration reads each argument from the frame, runs the Go function, and writes the result
// through the same frame. An error returns to the adapter, which uses [Instance.Describe] to raise it in the script's
// language.
//
// While the Go function runs, [EngineLock] lets other goroutines call the script's callbacks. An async function runs
// as a [Task] on its own goroutine, and its result is converted when the script collects it. If the call from the host
// fails, the unfinished files that it used are discarded.
//
// # Files
//
// Declarations:
//
//   - declarations.go has modules, functions and classes; shape.go describes their types for help and stubs.
//   - dialect.go has each language's conventions, and converts between snake_case and camelCase.
//
// Values and errors:
//
//   - frame.go has the interfaces that an adapter implements.
//   - values.go reads and writes numbers, strings, lists and maps through a frame.
//   - errors.go has conversion errors and what a script sees of an error; causes.go follows chains of causes.
//   - views.go turns a script's writes to the maps and slices of a host's struct into edits; shared_fields.go tracks
//     the fields that the script has read, and says when the edits must be saved.
//
// The state of one VM:
//
//   - instance.go has that state; lifetime.go has the context that ends with the VM.
//   - calls.go tracks the running calls; caller.go has what a Go function is given of its own call.
//   - lock.go keeps the engine on one goroutine at a time; callback.go calls a script's function from Go.
//   - progress.go tells the memory guard whether the script is running or waiting; sampling.go tells a profiler where it is.
//   - async.go and tasks.go run async functions; queue.go bounds what they hold, as size.go measures it.
//   - objects.go has the Go objects that scripts hold; identity.go gives a pointer one object.
//   - resources.go and descriptors_*.go track the objects that are open, and close those that a script has dropped.
package bridge
