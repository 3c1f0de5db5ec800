package stdlib

import (
	"math/bits"
	"sort"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// sortTable sorts up to the table's length and can be stopped. The stock one also
// sorts the nils left in its storage, and refuses nil as the order function.
func sortTable(L *lua.LState) int {
	table := Table(L, 1)
	s := sorter{state: L, items: make([]lua.LValue, interp.Length(table))}
	if L.Get(2) != lua.LNil {
		s.order = Function(L, 2)
	}
	for i := range s.items {
		s.items[i] = interp.Item(table, i+1)
	}
	s.quicksort(0, len(s.items)-1, 4*bits.Len(uint(len(s.items))))
	if watcher := interp.WatcherOf(table); watcher != nil && watcher.Reorder(L, s.items) {
		return 0
	}
	for i, item := range s.items {
		interp.SetItem(L, table, i+1, item)
	}
	return 0
}

type sorter struct {
	state *lua.LState
	order *lua.LFunction
	items []lua.LValue
	// steps counts the comparisons of numbers, which are too short to poll in each.
	steps int
}

func (s *sorter) less(a, b lua.LValue) bool {
	L := s.state
	if left, ok := a.(lua.LNumber); ok && s.order == nil {
		if right, ok := b.(lua.LNumber); ok {
			s.steps++
			pollAt(L, s.steps)
			return left < right
		}
	}
	poll(L) // one comparison of long strings is already a long step
	if s.order != nil {
		L.Push(s.order)
		L.Push(a)
		L.Push(b)
		interp.Call(L, 2, 1)
		result := L.Get(-1)
		L.Pop(1)
		return lua.LVAsBool(result)
	}
	if left, ok := a.(lua.LString); ok {
		if right, ok := b.(lua.LString); ok {
			return left < right
		}
	}
	return interp.Less(L, a, b)
}

func (s *sorter) swap(i, j int) { s.items[i], s.items[j] = s.items[j], s.items[i] }

// arrange puts two items in order and reports whether they moved.
func (s *sorter) arrange(i, j int) bool {
	moved := s.less(s.items[j], s.items[i])
	if moved {
		s.swap(i, j)
	}
	return moved
}

// quicksort picks the pivots that Lua 5.1 picks, so equal items end in the same order as there. Input that would take
// quadratic time uses up depthLeft, and the rest of its range goes to Go's sort.
func (s *sorter) quicksort(low, high, depthLeft int) {
	if low >= high {
		return
	}
	if depthLeft == 0 {
		part := s.items[low : high+1]
		sort.Slice(part, func(i, j int) bool { return s.less(part[i], part[j]) })
		return
	}
	s.arrange(low, high)
	middle := (low + high) / 2
	if middle > low && !s.arrange(low, middle) {
		s.arrange(middle, high)
	}
	if high-low > 2 {
		s.swap(middle, high-1)
		split := s.partition(low, high)
		s.quicksort(low, split-1, depthLeft-1)
		s.quicksort(split+1, high, depthLeft-1)
	}
}

// partition splits the range around the pivot at high-1 and returns its new position.
func (s *sorter) partition(low, high int) int {
	pivot := s.items[high-1]
	for up, down := low+1, high-2; ; up, down = up+1, down-1 {
		for s.less(s.items[up], pivot) {
			up++
			s.checkInside(up <= high+1 && up < len(s.items))
		}
		for s.less(pivot, s.items[down]) {
			down--
			s.checkInside(down >= low-1 && down >= 0)
		}
		if down < up {
			s.swap(up, high-1)
			return up
		}
		s.swap(up, down)
		s.checkInside(up+1 < len(s.items) && down > 0)
	}
}

// checkInside raises Lua's error for an inconsistent order function, which shows itself by driving a scan out of its
// range.
func (s *sorter) checkInside(inside bool) {
	if !inside {
		s.state.RaiseError("invalid order function for sorting")
	}
}
