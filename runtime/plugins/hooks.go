package plugins

import (
	"context"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Declared is a hook from NewHook, whatever its types. List hooks in Config.Hooks.
type Declared interface{ declaration() declaration }

type declaration struct {
	name, doc string
	in, out   reflect.Type
}

// Hook is a hook that takes an In and returns an Out. Its methods are the functions of the same
// names, with the types checked by the compiler.
type Hook[In, Out any] struct{ name, doc string }

// NewHook declares a hook. In is struct{} for one that takes nothing, and Out for one whose result
// is of no interest. The doc is for the editor types.
func NewHook[In, Out any](name, doc string) Hook[In, Out] { return Hook[In, Out]{name, doc} }

func (h Hook[In, Out]) declaration() declaration {
	return declaration{h.name, h.doc, reflect.TypeFor[In](), reflect.TypeFor[Out]()}
}

// Emit calls the hook in each plugin that has it, and goes on past failures.
func (h Hook[In, Out]) Emit(ctx context.Context, s *Set, in In) []Result[Out] {
	return Emit[Out](ctx, s, h.name, arguments(in)...)
}

// Each calls the hook in one plugin after another, as the loop asks for their results.
func (h Hook[In, Out]) Each(ctx context.Context, s *Set, in In) iter.Seq[Result[Out]] {
	return Each[Out](ctx, s, h.name, arguments(in)...)
}

// Call calls the hook in one plugin.
func (h Hook[In, Out]) Call(ctx context.Context, s *Set, plugin string, in In) (Out, error) {
	return Call[Out](ctx, s, plugin, h.name, arguments(in)...)
}

// ChainHook is Chain for a declared hook.
func ChainHook[T any](ctx context.Context, s *Set, hook Hook[T, T], value T) (result T, kept bool, err error) {
	return Chain(ctx, s, hook.name, value)
}

func arguments[In any](in In) []any {
	if reflect.TypeFor[In]() == reflect.TypeFor[struct{}]() {
		return nil
	}
	return []any{in}
}

// checkSpelling refuses an export that was probably meant to be one of the hooks, as it would never be called.
func checkSpelling(exports []string, hooks []Declared) error {
	for _, export := range exports {
		isExport := func(hook Declared) bool {
			name := hook.declaration().name
			return name == export || name == bridge.OtherSpelling(export)
		}
		if slices.ContainsFunc(hooks, isExport) {
			continue
		}
		for _, hook := range hooks {
			if name := hook.declaration().name; isLikelyTypo(export, name) {
				return fault.New(fault.Name, "the export %s is no hook; did you mean %s? If not, give it another name",
					fault.Quote(export), fault.Quote(name))
			}
		}
	}
	return nil
}

// isLikelyTypo is stricter than fault.Nearest, since a match fails a load: on_load is not a typo for on_join.
func isLikelyTypo(export, hook string) bool {
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	a, b := fold(export), fold(hook)
	if max(len(a)-len(b), len(b)-len(a)) > 2 {
		return false
	}
	longer := max(len(a), len(b))
	switch levenshtein.ComputeDistance(a, b) {
	case 0:
		return true
	case 1:
		return longer >= 4
	case 2:
		swapped := slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
		return swapped || longer >= 8
	}
	return false
}
