package plugins

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// Result is the outcome of calling a hook in one plugin.
type Result[R any] struct {
	// Plugin is the plugin's name.
	Plugin string
	Value  R
	Err    error
}

// Emit calls hook in each plugin that has it, in the set's order, and goes on past
// failures. Values convert as in script.Call, and on_event also finds onEvent.
// After Close the one result has no plugin and the error script.ErrClosed.
func Emit[R any](ctx context.Context, s *Set, hook string, args ...any) []Result[R] {
	all := s.hold()
	if all == nil {
		return []Result[R]{{Err: script.AsError(errClosed)}}
	}
	defer all.release()
	var results []Result[R]
	for _, v := range all.versions {
		if export, ok := v.hooks[hook]; ok {
			value, err := call[R](ctx, v, hook, export, args)
			results = append(results, Result[R]{v.name, value, err})
		}
	}
	return results
}

// Each is Emit with each call made as the loop asks for its result, so that break calls no more
// plugins. The body of the loop may use the set, even to reload or close it.
func Each[R any](ctx context.Context, s *Set, hook string, args ...any) iter.Seq[Result[R]] {
	return func(yield func(Result[R]) bool) {
		names := s.Names()
		closed := s.isClosed()
		for i := 0; i < len(names) && !closed; i++ {
			result, called := callIfPresent[R](ctx, s, names[i], hook, args)
			if called && !yield(result) {
				return
			}
			closed = !called && s.isClosed()
		}
		if closed {
			yield(Result[R]{Err: script.AsError(errClosed)})
		}
	}
}

func callIfPresent[R any](ctx context.Context, s *Set, plugin, hook string, args []any) (Result[R], bool) {
	v := s.holdOne(plugin)
	if v == nil {
		return Result[R]{}, false
	}
	defer s.release(v)
	export, ok := v.hooks[hook]
	if !ok {
		return Result[R]{}, false
	}
	value, err := call[R](ctx, v, hook, export, args)
	return Result[R]{plugin, value, err}, true
}

// Call calls hook in one plugin. An unknown plugin is an error of the code fault.Name. So is
// a plugin that lacks the hook, and then errors.Is finds script.ErrNoFunction.
func Call[R any](ctx context.Context, s *Set, plugin, hook string, args ...any) (R, error) {
	var zero R
	v := s.holdOne(plugin)
	if v == nil {
		return zero, script.AsError(s.noPlugin(plugin))
	}
	defer s.release(v)
	export, ok := v.hooks[hook]
	if !ok {
		return zero, v.named(vmutil.NoFunction(hook, slices.Sorted(maps.Values(v.hooks))), "in")
	}
	value, err := call[R](ctx, v, hook, export, args)
	if err != nil {
		return zero, v.named(err, "in")
	}
	return value, nil
}

// noPlugin returns the error for an unknown plugin. It suggests no similar name, which could be another
// tenant's.
func (s *Set) noPlugin(plugin string) error {
	if s.isClosed() {
		return errClosed
	}
	err := fault.New(fault.Name, "no plugin %s is loaded", fault.Quote(plugin))
	for _, engine := range s.config.Engines {
		for _, ending := range engine.Extensions() {
			if v := s.current(plugin + ending); v != nil && v.own.folder == "" {
				err.Message += "; a file's name keeps its ending, as in " + fault.Quote(v.name)
				return err
			}
		}
	}
	return err
}

// Chain passes value through each plugin that has hook, in the set's order. A plugin returns the
// next value, or false to drop it; returning nothing is an error. A drop or the first error stops
// the chain, and gives the zero T with kept false. The error names the plugin.
//
// A chain of bool is refused, since false could mean either.
func Chain[T any](ctx context.Context, s *Set, hook string, value T) (result T, kept bool, err error) {
	if t := reflect.TypeFor[T](); isBool(t) || t.Kind() == reflect.Interface && isBool(reflect.TypeOf(value)) {
		return result, false, script.AsError(fault.New(fault.Argument,
			"a chain cannot carry a bool, since false drops the value; put it in a struct, or use Each"))
	}
	all := s.hold()
	if all == nil {
		return result, false, script.AsError(errClosed)
	}
	defer all.release()
	next := &struct {
		hostvalue.Relay
		value T
		args  [1]any
	}{value: value}
	next.Value, next.args[0] = &next.value, &next.Relay
	for _, v := range all.versions {
		export, ok := v.hooks[hook]
		if !ok {
			continue
		}
		_, err := call[hostvalue.Relayed](ctx, v, hook, export, next.args[:])
		switch {
		case err != nil:
			return result, false, v.named(err, "in")
		case next.Dropped:
			return result, false, nil
		case !next.Given:
			return result, false, v.named(fault.New(fault.Argument,
				"%s returned no value for the chain; return the next value, or false to drop it",
				fault.Quote(export)), "in")
		}
	}
	return next.value, true, nil
}

func isBool(t reflect.Type) bool {
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t != nil && t.Kind() == reflect.Bool
}

// callExport calls a hook by the plugin's own name for it. The caller must hold the version.
func callExport[R any](ctx context.Context, v *version, export string, args []any) (R, error) {
	ctx, overflow := v.watchLog(ctx)
	value, err := script.Call[R](ctx, v.pool, export, args...)
	// The method, unlike errors.Is, ignores the loss of another VM that a Go function has passed on.
	restarted := err != nil && script.AsError(err).Is(script.ErrLost)
	err = overflow.apply(err)
	if err == nil {
		return value, nil
	}
	if restarted {
		v.reportRestart(err)
	}
	var zero R
	return zero, err
}
