package bridge

import (
	"context"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// DefaultMaxBytes bounds one string, list or file that a module builds.
const DefaultMaxBytes = 256 << 20

// State is the part of an Instance that the public type wraps.
type State struct{ instance *Instance }

// Instance returns the wrapped instance.
func (s *State) Instance() *Instance { return s.instance }

// Of returns the Instance inside a *bindings.Instance, for the packages that run engines.
func Of[P ~struct{ instance *Instance }](public *P) *Instance { return State(*public).instance }

// Instance is what the modules keep for one VM.
type Instance struct {
	Dialect  *Dialect
	MaxBytes int
	// Context belongs to the running call.
	Context context.Context
	Resources
	Turns
	// Supervisor is nil in an engine that the host runs by itself.
	Supervisor Supervisor
	// Unwound is set by the engine after a call whose context ended, if the script
	// came to an end by ordinary means and was never interrupted.
	Unwound bool
	// Background lets timers and tasks outlive the calls that start them.
	Background bool
	// Due is when the engine next has work of its own, or zero. RunDue does one piece of that work, inside Do.
	Due    time.Time
	RunDue func(context.Context) error
	// OnError takes the failures of tasks that nobody has waited for. It may be nil.
	OnError func(error)
	Public  State
	tasks
	lifetime

	calls    []call // the running ones, the outermost first
	lastCall CallID
	nested   int // how many callbacks are running inside those calls
	states   map[*StateKey]any
}

// StateKey names a module's state by its address.
type StateKey struct{ _ byte }

// NewInstance returns the state of a VM in which nothing has run.
func NewInstance(dialect *Dialect) *Instance {
	in := &Instance{Dialect: dialect, MaxBytes: DefaultMaxBytes, Context: context.Background()}
	in.Public.instance = in
	in.changed.L = &in.mutex
	return in
}

// Err holds the lock while it checks the context, since a call's context is canceled just after the call has
// succeeded.
func (in *Instance) Err() error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return in.Context.Err()
}

// StateOf returns the instance's own T for key, which starts as zero.
func StateOf[T any](in *Instance, key *StateKey) *T {
	state, ok := in.states[key].(*T)
	if !ok {
		if in.states == nil {
			in.states = map[*StateKey]any{}
		}
		state = new(T)
		in.states[key] = state
	}
	return state
}

// Reserve refuses to build count things of the given size when they pass MaxBytes.
func (in *Instance) Reserve(count, size int) error {
	if size > 0 && count > in.MaxBytes/size {
		return fault.New(fault.Limit, "this needs more than the %d bytes allowed for one value; work in smaller pieces",
			in.MaxBytes)
	}
	return nil
}
