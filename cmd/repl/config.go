package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/store"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/node"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
	"github.com/sennit/sennit/runtime/worker"
)

// The user's own script gets limits that only a runaway script reaches.
const (
	largestScript = 256 << 20
	maxCallDepth  = 20000 // as in Lua 5.1
	largestValue  = min(16<<30, math.MaxInt/2)
)

var (
	luaEngine = luavm.Engine(luavm.WithMaxSource(largestScript))
	jsEngine  = jsvm.Engine(jsvm.WithMaxSource(largestScript), jsvm.WithTransform(typescript.Transform), node.Builtins())
	engines   = []script.Engine{luaEngine, jsEngine}
)

// advice replaces what the library tells a Go host, whose options a person at the command line does not have. There,
// only --sandbox withholds anything from a script.
var advice = map[fault.Topic]string{
	fault.Grant:         "; run the script without --sandbox",
	fault.HostGrant:     "; grant it with --allow-host",
	fault.ImportRoot:    "outside the folder given to --sandbox",
	fault.EncodingNames: `use a name such as "utf-8", "utf-16le" or "windows-1252"; "sennit convert -l" lists all`,
}

// needsWorker reports whether the script must run in a worker. A timeout and the prompt need one too, since only
// a worker can always be stopped. A profile does without, since its samples would be lost with a worker that is killed.
func (o *options) needsWorker() bool {
	return o.timeout > 0 && o.profile == "" || o.memory > 0 || o.sandbox != nil || o.interactive
}

// engineFor picks the language by the file's ending, else by the flag.
func (o *options) engineFor(path string) script.Engine {
	if engine := engineOfFile(path); engine != nil {
		return o.hosted(engine)
	} else if o.js {
		return o.hosted(jsEngine)
	}
	return o.hosted(luaEngine)
}

// engineOfFile returns nil unless the path ends as a script's does.
func engineOfFile(path string) script.Engine {
	for _, engine := range engines {
		if slices.Contains(engine.Extensions(), strings.ToLower(filepath.Ext(path))) {
			return engine
		}
	}
	return nil
}

func (o *options) hosted(engine script.Engine) script.Engine {
	switch {
	case !o.needsWorker():
		return engine
	case o.sandbox != nil:
		return worker.Engine(engine, worker.Limits{Memory: o.memory, Sandbox: true})
	}
	return worker.Engine(engine, worker.Limits{Memory: cmp.Or(o.memory, -1), Stack: maxStack})
}

func (o *options) config(args []string, grants ...std.Option) script.Config {
	c := script.Config{Stdout: stdout, Stderr: os.Stderr, Args: args, Timeout: cmp.Or(o.timeout, -1),
		MaxDepth: maxCallDepth, Advice: advice}
	c.OnError = func(err error) {
		blocking.FlushOutput()
		fmt.Fprintln(os.Stderr, script.AsError(err).Report())
	}
	if o.timeout > 0 {
		c.Stdout = timedOutput{stdout, os.Stdout}
	} else if o.runsScript && !isTerminal(os.Stdout) && !o.needsWorker() {
		// A worker reads its input ahead, so we could not tell when its script waits for the answer to what it printed.
		c.Stdout = heldOutput{blocking.HoldOutput(stdout)}
	}
	grants = append(grants, std.Stdio(o.input, c.Stdout))
	c.Modules = []bindings.Module{o.httpModule(), store.ForCommand()}
	if o.sandbox != nil {
		c.Imports, c.Exit = o.sandbox.FS(), true
		grants = append(grants, std.ReadFrom(c.Imports), std.WriteTo(o.sandbox), std.ManageIn(o.sandbox))
		c.Modules = append(std.Modules(grants...), c.Modules...)
		return c
	}
	c.Modules = append(std.Modules(append(grants, std.AllFiles(), std.AllPrograms())...), c.Modules...)
	c.Trusted, c.Stdin, c.MaxBytes = true, os.Stdin, largestValue
	if o.needsWorker() {
		c.Stdout = os.Stdout // so that the worker, and what it starts, write there themselves
	}
	return c
}

// scriptName is the name in errors, from which imports start. In a sandbox it is relative to the sandbox's folder.
func (o *options) scriptName(path string) string {
	if path == "-" {
		return "stdin"
	} else if o.sandbox == nil {
		return path
	}
	file, _ := filepath.Abs(path) // a failure here fails Rel too
	folder, _ := filepath.Abs(o.sandbox.Name())
	if inside, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return filepath.Base(path)
}
