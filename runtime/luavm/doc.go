// Package luavm is Lua 5.1 for package script: gopher-lua, made correct, stoppable and confined.
//
// # How a call flows
//
// [Engine] compiles source by parsing it with gopher-lua, rewriting the syntax that its compiler gets wrong, and
// compiling the result for our own instruction loop. Starting a VM opens the libraries that the Config grants, and
// offers its modules to require.
//
// Every call from package script runs inside the machine's Guard method, which arms the deadline. The machine converts
// the arguments, calls the Lua function under protection, and converts the result. When the context ends, the script
// fails at its next jump, call or return, in a way that pcall cannot catch. A Lua error becomes a [script.Error] with
// its position and stack.
//
// # Files
//
//   - engine.go has the options; machine.go has a VM and its calls; exports.go finds what to call.
//   - compile.go compiles source; load.go, dump.go and require.go find and load other code.
//   - libraries.go opens the standard library; protect.go has protected calls; coroutines.go has coroutines.
//   - stop.go and module_context.go stop a running script.
//   - errors.go builds errors; stack.go, coroutine_traces.go and sources.go supply their stacks
//     and source lines.
//   - debug.go and debug_levels.go have the debug functions that read the stack.
//   - prompt.go and inspect.go serve an interactive prompt, and sampling.go a profiler.
//
// The rest is under internal/lua. There, compile rewrites the syntax tree; interp has the loop and the tables;
// adapter converts values and modules; and stdlib, pattern and lfs are the libraries.
package luavm
