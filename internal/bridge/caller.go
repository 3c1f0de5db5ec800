package bridge

import "context"

// State is the underlying type of bindings.Instance: a VM's instance, as one call sees it. A callback can run while a
// Go function does, so the function is handed its call here, and never asks the instance which call is running.
type State stateFields

type stateFields = struct {
	instance *Instance
	// call is nil in the VM's own State, which follows the running call. The instance's mutex guards it.
	call *callContext
	// kept marks the State of a function that makes a handle. It passes to each call that uses that handle.
	kept bool
}

// Of returns the Instance inside a *bindings.Instance. It is generic only because this package cannot import that one.
func Of[P ~stateFields](public *P) *Instance { return State(*public).instance }

// Context returns the context of the State's call. Any goroutine may call it.
func (s *State) Context() context.Context {
	s.instance.mutex.Lock()
	defer s.instance.mutex.Unlock()
	return s.context()
}

// Err returns the error of that context. It holds the lock while it checks, since a call's context is canceled just
// after the call has succeeded.
func (s *State) Err() error {
	s.instance.mutex.Lock()
	defer s.instance.mutex.Unlock()
	return s.context().Err()
}

// context picks the context for a State, which Go code may go on using after its call has ended. A handle's background
// work then runs under the idle context, until the next call uses the handle. Other work runs under the host's
// outermost call, since a callback's deadline must fail only that callback. The caller must hold the mutex.
func (s *State) context() *callContext {
	in := s.instance
	switch {
	case s.call == nil:
		return in.current
	case !s.call.ended:
		return s.call
	case s.kept:
		return &in.idle
	}
	outermost := in.current
	for outermost.outer != nil && outermost.outer != &in.idle {
		outermost = outermost.outer
	}
	return outermost
}

// follow passes a kept State to the running call.
func (s *State) follow() {
	if in := s.instance; s.call != in.current {
		in.mutex.Lock()
		defer in.mutex.Unlock()
		s.call = in.current
	}
}

// ContextOf returns the context for the Go function whose arguments f is reading.
func ContextOf(f Frame) context.Context {
	if starting, ok := f.(taskFrame); ok {
		return starting.task.ctx
	}
	return f.Instance().current
}

// CallerOf returns the State for the Go function whose arguments f is reading, and which gives the result. A task
// gets an instance of its own, since it may outlast the VM.
func CallerOf(f Frame, result *Shape) *State {
	in := f.Instance()
	if starting, ok := f.(taskFrame); ok {
		own := NewInstance(in.Dialect)
		own.MaxBytes, own.idle.Context = in.MaxBytes, starting.task.ctx
		own.idle.key.instance = in
		return &own.Public
	}
	if !result.givesHandle() {
		return &in.current.state
	}
	in.handleMaker = &State{instance: in, call: in.current, kept: true}
	return in.handleMaker
}

func (s *Shape) givesHandle() bool {
	switch s.Form {
	case FormOptional:
		return s.Item.givesHandle()
	case FormOneOf:
		return s.Choices[0].givesHandle() || s.Choices[1].givesHandle()
	}
	return s.Form == FormObject && s.Class.Value == nil
}
