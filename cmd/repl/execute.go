package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/sennit/sennit/cmd/repl/internal/prompt"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/script"
)

func (o *options) execute() error {
	if o.banner {
		// Tools recognise an interpreter's language by the first words of its version.
		_, err := fmt.Printf("Lua 5.1 (%s)\n", version())
		if err != nil || o.code == nil && len(o.args) == 0 {
			return err
		}
	}
	switch {
	case o.help:
		_, err := io.WriteString(os.Stdout, usage)
		return err
	case o.version:
		_, err := fmt.Println(version())
		return err
	case o.code != nil:
		return o.runCode()
	case len(o.args) > 0 && o.args[0] == "help":
		return o.showHelp(o.args[1:])
	case len(o.args) > 0 && o.args[0] == "types":
		return writeTypes(o.args[1:])
	case len(o.args) > 0 && isCommand(o.args[0]):
		return o.runBundled(commands[o.args[0]], o.args[1:])
	case len(o.args) > 0:
		return o.runFile(o.args)
	case isTerminal(os.Stdin):
		return o.prompt()
	}
	return o.runFile([]string{"-"})
}

func (o *options) prompt() error {
	o.interactive = true
	var entry atomic.Pointer[context.Context]
	o.input = blocking.Keyboard(os.Stdin, func() context.Context { return *entry.Load() })
	return prompt.Run(prompt.Config{
		Running: func(ctx context.Context) { entry.Store(&ctx) },
		Lua:     o.hosted(luaEngine), JS: o.hosted(jsEngine), StartInJS: o.js, Script: o.config(nil),
		Banner: version() + ". Type .help for help, .js or .lua to switch language.",
	})
}

func (o *options) runFile(args []string) error {
	source, err := files.Access{All: true, Stdin: os.Stdin}.ReadBytes(args[0], largestScript)
	if err != nil {
		return usageError{error: err}
	}
	o.runsScript = true
	name, c := o.scriptName(args[0]), o.config(args)
	if o.sandbox != nil {
		name, c.Imports = o.throughLink(args[0], name)
	}
	engine := o.engineFor(o.languageFile(args[0]))
	if engine.Name() == jsEngine.Name() && args[0] != "-" {
		c.Args = append([]string{o.absolutePath(args[0])}, args[1:]...)
	}
	return o.runScript(engine, c, func(ctx context.Context, vm *script.VM) error {
		return vm.Run(ctx, name, string(source))
	})
}

// nodeModuleGlobals makes Node's modules globals, as node -e does.
const nodeModuleGlobals = `require("module").builtinModules.filter(name => !(name in globalThis)).forEach(name => {
  const set = value => void Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  Object.defineProperty(globalThis, name, { get: () => require(name), set, configurable: true });
});`

func (o *options) runCode() error {
	name := "-e"
	if o.print {
		name = "-p"
	}
	o.runsScript = true
	c := o.config(append([]string{name}, o.args...))
	if c.ModuleGlobals = !o.asNode; o.asNode {
		c.Args = o.args
	}
	return o.runScript(o.engineFor(""), c, func(ctx context.Context, vm *script.VM) error {
		if o.asNode {
			if err := vm.Run(ctx, name, nodeModuleGlobals); err != nil {
				return err
			}
		}
		if !o.print {
			return vm.Run(ctx, name, keepFirstLine(*o.code))
		}
		shown, err := vm.Show(ctx, script.Entry{Name: name, Source: *o.code})
		if err == nil {
			_, err = fmt.Fprintln(c.Stdout, shown)
		}
		return err
	})
}

// keepFirstLine stops code such as "#list" from being skipped, as that line would be in a file.
func keepFirstLine(code string) string {
	if strings.HasPrefix(code, "#") && !strings.HasPrefix(code, "#!") {
		return " " + code
	}
	return code
}

type vmUser func(context.Context, *script.VM) error

func withVM(engine script.Engine, c script.Config, use vmUser) error {
	vm, err := script.New(engine, c)
	if err != nil {
		return err
	}
	err = interruptibly(func(ctx context.Context) error {
		defer blocking.FlushOutput() // here, a signal still ends a wait for a reader that never reads
		return use(ctx, vm)
	})
	closeErr := vm.Close()
	if printErr := releaseOutput(); closeErr == nil {
		closeErr = printErr
	}
	if exit, ok := err.(*script.Error); ok && exit.Code == script.Exit && exit.Status == statusOK {
		err = nil
	}
	if err != nil && closeErr != nil { // joining the errors would lose the script's status
		fmt.Fprintln(os.Stderr, "sennit:", script.AsError(closeErr).Report())
	}
	return cmp.Or(err, closeErr)
}
