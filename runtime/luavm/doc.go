// Package luavm is Lua 5.1 for package script: gopher-lua, made correct,
// stoppable and confined.
//
// # How a call flows
//
// [Engine] compiles source by parsing it with gopher-lua, rewriting the syntax that its compiler gets wrong, and
// compiling the result. Starting a VM opens the libraries that the Config grants and adds the modules through
// package luabind.
//
// Every call from package script runs inside the machine's Guard method, which arms the deadline. The machine
// converts the arguments, calls the Lua function under protection, and converts the result. When the context
// ends, the script fails at its next instruction, in a way that pcall cannot catch. A Lua error becomes a
// [script.Error] with its position and stack.
//
// # Files
//
//   - engine.go and setup.go have the options; machine.go has a VM and its calls; exports.go finds what to call.
//   - compile.go compiles source; load.go, require.go and working_folder.go find and load other files.
//   - libraries.go opens the standard library; string_arithmetic.go and lazy_rows.go adjust it.
//   - protect.go has protected calls; coroutines.go has coroutines.
//   - stop.go and module_context.go stop a running script.
//   - errors.go, thrown.go and error_messages.go build errors; stack.go, coroutine_traces.go and sources.go
//     supply their stacks and source lines.
//   - debug_*.go are the debug library.
//   - show.go, inspect.go, members.go and prompt_locals.go serve a prompt.
//
// Under internal, repair rewrites the syntax tree; corelib, stringlib, pattern, iolib and lfs are the libraries;
// and luaarg and luanumber read arguments and numbers as Lua does.
package luavm
