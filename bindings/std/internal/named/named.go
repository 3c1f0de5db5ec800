// Package named gives package dimname's operations on lists for names that are
// still strings, as scripts hold them.
package named

import (
	"maps"
	"slices"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/tensor"
)

type (
	rules = *dimname.Rules
	list  = dimname.List
)

// parser keeps the first error, so that a call's arguments can be parsed in a row.
type parser struct {
	rules rules
	err   error
}

func parsed[S, T any](p *parser, parse func(S) (T, error), text S) (value T) {
	if p.err == nil {
		value, p.err = parse(text)
	}
	return value
}

func (p *parser) name(text string) dimname.Name { return parsed(p, p.rules.Parse, text) }
func (p *parser) list(texts []string) list      { return parsed(p, p.rules.ParseList, texts) }

func (p *parser) pattern(texts []string) dimname.Pattern {
	return parsed(p, p.rules.ParsePattern, texts)
}

// with runs an operation, whose outcome counts only if all of its arguments parsed.
func with[R any](r rules, operate func(*parser) (R, error)) (result R, err error) {
	p := &parser{rules: r}
	outcome, err := operate(p)
	if p.err != nil {
		return result, p.err
	}
	return outcome, err
}

// Check is dimname.Check.
func Check(r rules, names []string) error {
	parsedNames, err := r.ParseList(names)
	if err != nil {
		return err
	}
	return dimname.Check(parsedNames)
}

// Position is dimname.Position.
func Position(r rules, names []string, name string) (int, error) {
	return with(r, func(p *parser) (int, error) { return dimname.Position(p.list(names), p.name(name)) })
}

// Broadcast is dimname.Broadcast.
func Broadcast(r rules, a, b []string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Broadcast(p.list(a), p.list(b)) })
}

// Matmul is dimname.Matmul.
func Matmul(r rules, a, b []string, strict bool) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Matmul(p.list(a), p.list(b), strict) })
}

// MatmulExact is dimname.MatmulExact.
func MatmulExact(r rules, a, b []string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.MatmulExact(p.list(a), p.list(b)) })
}

// Contract is tensor.Pair for axes of unknown size.
func Contract(r rules, a, b, summed []string) (list, error) {
	return with(r, func(p *parser) (list, error) {
		axes, err := tensor.Pair(unsized(p.list(a)), unsized(p.list(b)), p.list(summed).Strings()...)
		names := make([]string, len(axes))
		for i, axis := range axes {
			names[i] = axis.Name
		}
		return p.list(names), err
	})
}

func unsized(names list) []tensor.Axis {
	axes := make([]tensor.Axis, len(names))
	for i, name := range names {
		axes[i] = tensor.Axis{Name: name.String(), Size: -1}
	}
	return axes
}

// Concat is dimname.Concat.
func Concat(r rules, texts [][]string) (list, error) {
	return with(r, func(p *parser) (list, error) {
		lists := make([]list, len(texts))
		for i := range lists {
			lists[i] = p.list(texts[i])
		}
		return dimname.Concat(lists...)
	})
}

// Refine is dimname.Refine.
func Refine(r rules, names, refined []string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Refine(p.list(names), p.pattern(refined)) })
}

// AlignTo is dimname.AlignTo.
func AlignTo(r rules, names, order []string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.AlignTo(p.list(names), p.pattern(order)) })
}

// Permutation is dimname.Permutation.
func Permutation(r rules, names, order []string) ([]int, error) {
	return with(r, func(p *parser) ([]int, error) { return dimname.Permutation(p.list(names), p.pattern(order)) })
}

// Rename is dimname.Rename.
func Rename(r rules, names []string, texts map[string]string) (list, error) {
	return with(r, func(p *parser) (list, error) {
		replacements := make(map[dimname.Name]dimname.Name, len(texts))
		for _, old := range slices.Sorted(maps.Keys(texts)) {
			replacements[p.name(old)] = p.name(texts[old])
		}
		return dimname.Rename(p.list(names), replacements)
	})
}

// Transpose is dimname.Transpose.
func Transpose(r rules, names []string, a, b string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Transpose(p.list(names), p.name(a), p.name(b)) })
}

// Reduce is dimname.Reduce.
func Reduce(r rules, names, dims []string, keep bool) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Reduce(p.list(names), p.list(dims), keep) })
}

// Flatten is dimname.Flatten.
func Flatten(r rules, names, dims []string, out string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Flatten(p.list(names), p.list(dims), p.name(out)) })
}

// Unflatten is dimname.Unflatten.
func Unflatten(r rules, names []string, dim string, parts []string) (list, error) {
	return with(r, func(p *parser) (list, error) { return dimname.Unflatten(p.list(names), p.name(dim), p.list(parts)) })
}

// Sizes is dimname.Sizes.
func Sizes(r rules, names []string, shape []int, known map[string]int) (map[string]int, error) {
	return with(r, func(p *parser) (map[string]int, error) {
		earlier := make(map[dimname.Name]int, len(known))
		for _, text := range slices.Sorted(maps.Keys(known)) {
			earlier[p.name(text)] = known[text]
		}
		sizes, err := dimname.Sizes(p.list(names), shape, earlier)
		result := make(map[string]int, len(sizes))
		for name, size := range sizes {
			result[name.String()] = size
		}
		return result, err
	})
}
