// Package jsvm is JavaScript for package script: goja, made stoppable and
// confined, with the parts of Node that scripts take for granted.
//
// # How a call flows
//
// [Engine] compiles source with goja. ES modules, TypeScript and syntax that goja lacks first go through the
// transform, if there is one. Starting a VM limits the built-in functions, defines the globals, and adds the
// modules through package jsbind.
//
// Every call from package script runs inside the machine's Guard method, which arms the deadline. Script code
// runs in turns of the event loop: the code itself, then the nextTick callbacks, then the promise jobs. While a
// result is a pending promise, the loop fires timers and settles async tasks. When the context ends, goja is
// interrupted. An exception or an unhandled rejection becomes a [script.Error] with its position and stack.
//
// # Files
//
//   - engine.go and setup.go have the options; machine.go has a VM and its calls; run.go runs scripts.
//   - compile.go compiles source; nesting.go limits its depth; scope.go keeps top-level names between runs.
//   - builtins.go makes the language's own functions stoppable; evals.go does so for eval and Function.
//   - require.go and imports.go load modules; resolve.go, packages.go and location.go find them.
//   - graph.go links and runs ES modules; namespaces.go matches their names; interop.go shows them CommonJS.
//   - loop.go, timers.go, jobs.go and waiting.go are the event loop; callers.go tracks which call each piece of
//     work belongs to, and leftovers.go limits the work that has outlived its call.
//   - globals.go, environment.go, process_events.go, before_exit.go and encodings.go define the globals.
//   - errors.go and thrown.go build errors; positions.go and listings.go map them to the source.
//   - repairs.go corrects goja's wrong results.
//   - members.go lists names for completion.
//
// Under internal, bounds limits the built-in functions and operators, regexps runs regular expressions and
// surrogates rewrites them, jsonparse is JSON.parse, console and textcodec are globals, manifest reads
// package.json, and linkage splits a lowered ES module into its phases.
package jsvm
