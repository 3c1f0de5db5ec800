// Package sennit is an overview of the module, and holds no code.
//
// Sennit puts Lua (gopher-lua) and JavaScript (goja) into a Go program, with one set of fast modules behind both.
// It needs no cgo. A Go function is declared once:
//
//	var words = bindings.NewModule("words", "Word tools.",
//		bindings.Func2("has_prefix", "Reports whether s starts with prefix.", bindings.Pure2(strings.HasPrefix),
//			bindings.String.Arg("s"), bindings.String.Arg("prefix"), bindings.Bool),
//	)
//
// Lua then calls require("sennit.words").has_prefix, and JavaScript require("sennit/words").hasPrefix.
// Help and editor types come from the same declaration. A script gets no files, environment or output
// until the host grants them.
//
// # Running scripts
//
//   - [github.com/sennit/sennit/runtime/script] is the place to start: VMs, pools, limits and errors.
//   - [github.com/sennit/sennit/runtime/luavm] and [github.com/sennit/sennit/runtime/jsvm]
//     are the engines. A program links only those that it imports.
//   - [github.com/sennit/sennit/runtime/typescript] adds TypeScript and ES modules, and
//     [github.com/sennit/sennit/runtime/node] adds Node's built-in modules.
//   - [github.com/sennit/sennit/runtime/plugins] loads and reloads a folder of scripts.
//   - [github.com/sennit/sennit/runtime/worker] runs an engine in a child process, with hard limits.
//
// # Giving scripts functions
//
//   - [github.com/sennit/sennit/bindings] declares modules of your own.
//   - [github.com/sennit/sennit/bindings/std] has the standard modules, and their grants.
//   - [github.com/sennit/sennit/bindings/stubs] writes help and editor types.
//   - [github.com/sennit/sennit/runtime/scripttest] runs one table of tests in both languages.
//   - [github.com/sennit/sennit/bindings/luabind] and [github.com/sennit/sennit/bindings/jsbind]
//     add modules to an engine that you already have.
//
// # Without scripts
//
// The packages under core are the standard modules as plain Go, and link no engine. Among them,
// [github.com/sennit/sennit/core/utf] converts text between encodings,
// [github.com/sennit/sennit/core/floats] parses numbers, and
// [github.com/sennit/sennit/core/rows] reads tables of numbers.
//
// The sennit command is built from [github.com/sennit/sennit/cmd/repl].
// The manual is in the repository's docs folder.
package sennit
