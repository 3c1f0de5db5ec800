package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

// A person's own script gets limits that only a runaway reaches.
const (
	largestScript = 256 << 20
	deepestCalls  = 10000
)

var (
	luaEngine = luavm.Engine(luavm.WithMaxSource(largestScript))
	jsEngine  = jsvm.Engine(jsvm.WithMaxSource(largestScript), jsvm.WithTransform(typescript.Transform))
)

func (o *options) execute() error {
	switch {
	case o.help:
		_, err := io.WriteString(os.Stdout, usage)
		return err
	case o.code != nil:
		return o.runCode()
	case len(o.args) > 0 && o.args[0] == "types":
		return writeTypes(o.args[1:])
	case len(o.args) > 0 && commands[o.args[0]].script != "":
		return o.runBundled(commands[o.args[0]], o.args[1:])
	case len(o.args) > 0:
		return o.runFile(o.args)
	case isTerminal(os.Stdin):
		return o.prompt()
	}
	return o.runFile([]string{"-"})
}

// engineFor picks the language by the file's ending, else by the flag.
func (o *options) engineFor(path string) script.Engine {
	for _, engine := range []script.Engine{luaEngine, jsEngine} {
		if slices.Contains(engine.Extensions(), strings.ToLower(filepath.Ext(path))) {
			return engine
		}
	}
	if o.js {
		return jsEngine
	}
	return luaEngine
}

func (o *options) config(args []string, extra ...std.Option) script.Config {
	c := script.Config{
		Modules: std.Modules(append(extra, std.AllFiles(), std.Stdio(os.Stdin, stdout))...),
		Stdin:   os.Stdin, Stdout: stdout, Stderr: os.Stderr, Args: args, Trusted: true,
		Timeout: o.timeout, MaxDepth: deepestCalls, MaxBytes: math.MaxInt / 2,
	}
	if o.timeout == 0 {
		c.Timeout = -1
	}
	return c
}

func (o *options) runFile(args []string) error {
	source, err := files.Access{All: true, Stdin: os.Stdin}.ReadBytes(args[0], largestScript)
	if err != nil {
		return usageError{error: err}
	}
	name := args[0]
	if name == "-" {
		name = "stdin"
	}
	return withVM(o.engineFor(name), o.config(args), func(ctx context.Context, vm *script.VM) error {
		return vm.Run(ctx, name, string(source))
	})
}

func (o *options) runCode() error {
	name := "-e"
	if o.print {
		name = "-p"
	}
	c := o.config(append([]string{name}, o.args...))
	c.ModuleGlobals = true
	return withVM(o.engineFor(""), c, func(ctx context.Context, vm *script.VM) error {
		if !o.print {
			return vm.Run(ctx, name, *o.code)
		}
		shown, err := vm.Show(ctx, script.Entry{Name: name, Source: *o.code})
		if err == nil {
			_, err = fmt.Fprintln(c.Stdout, shown)
		}
		return err
	})
}

func withVM(engine script.Engine, c script.Config, use func(context.Context, *script.VM) error) error {
	vm, err := script.New(engine, c)
	if err != nil {
		return err
	}
	err = interruptibly(func(ctx context.Context) error { return use(ctx, vm) })
	if closeErr := vm.Close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}
