package plugins

import (
	"context"
	"errors"
	"iter"
	"slices"
)

// Each is Emit with each call made as the loop asks for its result.
func Each[R any](ctx context.Context, s *Set, hook string, args ...any) iter.Seq[Result[R]] {
	return slices.Values(Emit[R](ctx, s, hook, args...))
}

// Call calls hook in one plugin.
func Call[R any](ctx context.Context, s *Set, plugin, hook string, args ...any) (result R, err error) {
	return result, errors.ErrUnsupported
}

// Chain passes value through each plugin that has hook.
func Chain[T any](ctx context.Context, s *Set, hook string, value T) (result T, kept bool, err error) {
	return result, false, errors.ErrUnsupported
}
