package script

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// The limits that a zero in Config stands for.
const (
	DefaultTimeout  = 30 * time.Second
	DefaultMaxDepth = 1000
	DefaultMaxBytes = 256 << 20
)

// Config says what a script may use. The zero value grants nothing: no modules,
// files, environment, processes, exit or output.
type Config struct {
	// Modules can be loaded with require.
	Modules []bindings.Module
	// ModuleGlobals also makes each module a global, as a REPL wants.
	ModuleGlobals bool
	// Globals holds Go values under the names that scripts use for them. A function
	// may take a context first and return an error last. Slices, maps and plain structs
	// are copied; a struct with methods is shared. A field or method UserID is user_id in
	// Lua and userId in JavaScript, and a json tag gives a field one name for both.
	Globals map[string]any
	// Imports holds the files that require and import may load.
	Imports fs.FS

	// Stdin feeds Lua's io.read. Stdout and Stderr take print and console. The VMs of one pool or plugin set share them
	// under a lock.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Args is the script's name and arguments, for arg and process.argv.
	Args []string
	// Env is what os.getenv and process.env see.
	Env map[string]string
	// Exit lets os.exit and process.exit end the call, with an error of the code Exit.
	Exit bool
	// Trusted gives a script what it has under lua or node: Lua's io, os and debug, any file to require, this process's
	// environment, and Exit.
	Trusted bool
	// Background lets timers fire, and async functions finish, while the VM is idle, each as a
	// call of its own. Run, and a pool's program, then do not wait for them. Close stops them.
	Background bool
	// OnError takes the failures that belong to no caller, such as that of a timer which has
	// outlived its call. It is called once the VM is free, so it may use the VM, and in a pool
	// it may be called from several goroutines at once. By default they are printed to Stderr.
	OnError func(error)
	// Advice replaces the advice in the errors that a script is given, by its topic. It is for a program whose users
	// cannot follow advice to a Go host, such as "; the host can grant it with std.ReadFrom".
	Advice map[fault.Topic]string

	// Timeout bounds each call. Zero means DefaultTimeout, and a negative value none.
	Timeout time.Duration
	// MaxCPU, if positive, bounds the processor time of each call. Waits do not count, nor do the host's own functions.
	// Outside Linux it bounds the time that the script spends running.
	MaxCPU time.Duration
	// MaxDepth bounds the depth of script calls. Zero means DefaultMaxDepth.
	MaxDepth int
	// MaxBytes bounds one string or list built by a module or a string function.
	// Zero means DefaultMaxBytes. It does not cap a script's memory, as MaxMemory does.
	MaxBytes int
	// MaxMemory, if positive, bounds the bytes that one VM may hold, and a VM that passes it is dropped. In-process Lua
	// counts them to within a factor of two. In a worker it is Limits.Memory, unless that is set lower. In-process
	// JavaScript cannot count, and refuses it. A negative value turns off the memory guard, which stops a script that is
	// about to take the last of the process's memory.
	MaxMemory int64
}

// waitTimeout is the longest that a call which obeys its timeout could plausibly hold a VM.
func waitTimeout(timeout time.Duration) time.Duration { return max(2*timeout, DefaultTimeout) }

func (c Config) withDefaults() Config {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.MaxDepth = cmp.Or(max(c.MaxDepth, 0), DefaultMaxDepth)
	c.MaxBytes = cmp.Or(max(c.MaxBytes, 0), DefaultMaxBytes)
	c.Exit = c.Exit || c.Trusted
	if c.Stdin == nil {
		c.Stdin = strings.NewReader("")
	}
	if c.Stdout == nil {
		c.Stdout = io.Discard
	}
	if c.Stderr == nil {
		c.Stderr = io.Discard
	}
	if c.OnError == nil {
		stderr := c.Stderr
		// A failure to print has nowhere to be reported.
		c.OnError = func(err error) { _, _ = fmt.Fprintln(stderr, AsError(err).Report()) }
	}
	return c
}

// Copy marks a global, argument or result as plain data. Every struct in it crosses as a table or
// object of its exported fields, even one with methods, which a script would otherwise share with Go.
// The copy is made each time the value crosses. A struct that has only hidden fields is an error.
func Copy(value any) any { return hostvalue.Copy{Value: value} }

// Async marks a Go function in Config.Globals as one that runs on a goroutine of its own, while
// the script goes on. JavaScript gets a promise, and Lua a task whose method wait gives the result.
//
// Up to 64 run at once for a VM, and more wait. The function's context has the values of the
// call that started it, and ends with that call unless Config.Background is set.
func Async(function any) any { return hostvalue.Async{Function: function} }

// Lifetime takes the context of a Go function that a script has called, and gives one that ends
// when that script's VM is closed or replaced. It has none of the caller's values. Use it for
// a subscription that a script starts. Any other context is returned as it is.
func Lifetime(ctx context.Context) context.Context {
	if instance := bridge.InstanceIn(ctx); instance != nil {
		return instance.Lifetime()
	}
	return ctx
}
