// Package jsvm is JavaScript for package script: goja, made stoppable and confined, with the parts of Node that scripts
// take for granted.
//
// # How a call flows
//
// [Engine] compiles source with goja. ES modules, TypeScript and syntax that goja lacks first go through the transform,
// if there is one. Starting a VM repairs and limits the built-in functions, defines the globals, and binds the modules.
//
// Every call from package script runs inside the machine's Guard method, which arms the deadline. Script code runs in
// turns of the event loop: the code itself, then the nextTick callbacks, then the promise jobs. While a result is a
// pending promise, the loop fires timers and settles async tasks. When the context ends, goja is interrupted. An
// exception or an unhandled rejection becomes a [script.Error] with its position and stack.
//
// # Files
//
//   - engine.go has the options, start.go starts a VM, machine.go has its calls, and run.go runs scripts.
//   - compile.go compiles source, and evals.go treats the source of eval and Function likewise. scope.go keeps
//     top-level names between runs, and async_generators.go gives lowered async generators their classes.
//   - require.go and imports.go load modules; resolve.go, packages.go and location.go find them.
//   - graph.go links and runs ES modules, namespaces.go matches their names, and interop.go lets them import CommonJS.
//     async_modules.go runs those that await at the top level.
//   - loop.go, jobs.go, waiting.go, timers.go and timer_handles.go are the event loop. leftovers.go limits the work
//     that has outlived its call.
//   - globals.go, process.go, environment.go and weak_refs.go define the globals.
//   - errors.go and thrown.go build errors, and sources.go maps them to the source. uncaught.go offers them to the
//     script's listeners.
//   - members.go lists names for completion, and sampling.go serves a profiler.
//
// What needs no machine is under internal/js: repair corrects goja's answers, bounds limits its built-in functions and
// operators, regexps runs regular expressions, resolve has the rules of modules, and adapter binds Go functions.
package jsvm
