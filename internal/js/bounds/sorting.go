package bounds

import (
	"cmp"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// Without a comparison function, goja's sort runs no script code, so it never sees an interrupt. It can take minutes
// over a long list.

// maxUnwatchedSort is a length that goja sorts in a few hundredths of a second.
const maxUnwatchedSort = 1 << 14

// sortArray wraps sort, or toSorted if the result is a copy.
func sortArray(check lengthCheck, copies bool) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		if length, certain := peekLength(call.This); !goja.IsUndefined(call.Argument(0)) ||
			certain && length <= maxUnwatchedSort {
			return g.callWithLengthCheck(call.This, check, stock, call)
		}
		items := private.Elements(call.This)
		if items == nil || slices.ContainsFunc(items, func(v goja.Value) bool {
			return !goja.IsString(v) && !goja.IsNumber(v)
		}) {
			call.Arguments = []goja.Value{g.vm.ToValue(g.compareAsText)}
			return g.callWithLengthCheck(call.This, check, stock, call)
		}
		check(g, call, float64(len(items)))
		sorted := g.sortedAsText(items)
		if copies {
			return g.maker.ShortArray(sorted)
		}
		copy(items, sorted)
		return call.This
	}
}

func (g *Guard) compareAsText(pair goja.FunctionCall) goja.Value {
	g.Poll()
	return g.vm.ToValue(g.text(pair.Arguments[0]).CompareTo(g.text(pair.Arguments[1])))
}

// sortedAsText sorts strings and numbers in the default order. Converting those to text runs no script code, so it is
// done once for each item instead of once for each comparison.
func (g *Guard) sortedAsText(items []goja.Value) []goja.Value {
	type entry struct {
		text  goja.String
		index int
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		g.Poll()
		entries[i] = entry{realm.Text(g.vm, item), i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		g.Poll()
		return cmp.Or(a.text.CompareTo(b.text), a.index-b.index)
	})
	sorted := make([]goja.Value, len(items))
	for i, entry := range entries {
		sorted[i] = items[entry.index]
	}
	return sorted
}

// sortNumbers makes the wrapper for a typed array's sort. For toSorted, makeCopy is a stock method that copies the
// array.
func sortNumbers(makeCopy native) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		if length, _ := private.TypedLength(call.This); length <= maxUnwatchedSort ||
			!goja.IsUndefined(call.Argument(0)) || g.isDetached(call.This) {
			return stock(call)
		}
		if makeCopy != nil {
			call.This = makeCopy(call)
		}
		switch items := private.ExportNumbers(call.This.(*goja.Object)).(type) {
		case []int8:
			sortPolling(g, items)
		case []uint8:
			sortPolling(g, items)
		case []int16:
			sortPolling(g, items)
		case []uint16:
			sortPolling(g, items)
		case []int32:
			sortPolling(g, items)
		case []uint32:
			sortPolling(g, items)
		case []int64:
			sortPolling(g, items)
		case []uint64:
			sortPolling(g, items)
		case []float32:
			sortPolling(g, items)
		case []float64:
			sortPolling(g, items)
		default:
			call.Arguments = []goja.Value{g.vm.ToValue(func(pair goja.FunctionCall) goja.Value {
				g.Poll()
				return g.vm.ToValue(compareNumbers(pair.Arguments[0].ToFloat(), pair.Arguments[1].ToFloat()))
			})}
			return stock(call)
		}
		return call.This
	}
}

// isDetached reports whether a typed array has lost its buffer. The array must have been made with at least one
// element.
func (*Guard) isDetached(array goja.Value) bool { return isNullish(array.(*goja.Object).GetIdx(0)) }

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

func sortPolling[T number](g *Guard, items []T) {
	slices.SortFunc(items, func(a, b T) int {
		g.Poll()
		return compareNumbers(a, b)
	})
}

// compareNumbers puts -0 before 0, and NaN last.
func compareNumbers[T number](a, b T) int {
	switch x, y := float64(a), float64(b); {
	case a < b:
		return -1
	case a > b:
		return 1
	case a == b:
		return cmp.Compare(math.Copysign(1, x), math.Copysign(1, y))
	default:
		return cmp.Compare(y, x) // one is NaN, which cmp.Compare puts first
	}
}
