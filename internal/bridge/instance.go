package bridge

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// DefaultMaxBytes bounds one string, list or file that a module builds.
const DefaultMaxBytes = 256 << 20

// Instance is what the modules keep for one VM. It belongs to the goroutine that holds its [EngineLock]. A Go function
// runs without that lock, and may use only its [State], [StateOf], Reserve, Track, Forget and Reclaim.
type Instance struct {
	Dialect  *Dialect
	MaxBytes int
	// Advice is script.Config's field of that name.
	Advice map[fault.Topic]string
	Resources
	EngineLock
	// Supervisor is nil in an engine that the host runs by itself.
	Supervisor Supervisor
	// Unwound is set by the engine after a call whose context ended, if the script finished by itself and was never
	// interrupted. Its state is then consistent, so a pool may keep the VM.
	Unwound bool
	// CountsMemory says that the engine counts what its values hold, so they must keep no data that it cannot see.
	CountsMemory bool
	// OverMemory is set by the engine once it has stopped its script for Config.MaxMemory. The VM must then be dropped.
	OverMemory error
	// Grown adds up the bytes by which handles have grown in place, for an engine that counts its memory.
	Grown atomic.Int64
	// Bound is the running function's limit on its arguments. The first conversion that starts takes it, and clears the
	// field.
	Bound *Bound
	// Remote says that the engine runs in another process.
	Remote bool
	// Background lets timers and tasks outlive the calls that start them.
	Background bool
	// Plugin is set if running a script loads a plugin, whose likely mistakes the engine then refuses.
	Plugin *Plugin
	// Due is when the engine next has work of its own, or zero. RunDue does one piece of that work, inside Do.
	Due    time.Time
	RunDue func(context.Context) error
	// OnError takes the failures of tasks that nobody has waited for. It may be nil.
	OnError func(error)
	Public  State
	Loans   Loans
	// Scratch is memory that package hostvalue uses again in each conversion.
	Scratch any
	tasks
	edits
	lifetime
	progress
	metering
	callbacks

	// current is the context of the running code, and idle stands for it between calls. Changes take the mutex.
	current *callContext
	idle    callContext
	// handleMaker is the State that was given to the running Go function, if that makes a handle.
	handleMaker *State

	calls    []call // the running ones, the outermost first
	lastCall CallID
	nested   int // how many callbacks are running inside those calls
	// states maps each *StateKey to its value.
	states sync.Map
}

// Plugin is what an engine needs to know of a plugin's host.
type Plugin struct {
	// Hooks names the hooks that the host has declared.
	Hooks []string
}

// StateKey names a module's state by its address.
type StateKey struct{ _ byte }

// NewInstance returns the state of a VM in which nothing has run.
func NewInstance(dialect *Dialect) *Instance {
	in := &Instance{Dialect: dialect, MaxBytes: DefaultMaxBytes}
	in.Public.instance, in.current = in, &in.idle
	in.idle = callContext{Context: context.Background(), key: callKey{instance: in}, state: in.Public}
	in.changed.L = &in.mutex
	return in
}

// Context returns the context of the running code.
func (in *Instance) Context() context.Context { return in.current }

// StateOf returns the instance's own T for key, which starts as zero.
func StateOf[T any](in *Instance, key *StateKey) *T {
	state, ok := in.states.Load(key)
	if !ok {
		state, _ = in.states.LoadOrStore(key, new(T))
	}
	return state.(*T)
}

// Reserve refuses to build count things of the given size when they pass MaxBytes.
func (in *Instance) Reserve(count, size int) error {
	if size > 0 && count > in.MaxBytes/size {
		return fault.New(fault.Limit, "this needs more than the %d bytes allowed for one value; work in smaller pieces",
			in.MaxBytes)
	}
	return nil
}
