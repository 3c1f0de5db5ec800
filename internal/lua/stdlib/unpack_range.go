package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
)

// maxResults leaves room for the callers on a stack of 2^20 values.
const maxResults = 1_000_000

// unpack reads keys below 1, and refuses a huge range before it fills the stack.
func (l CoreLimits) unpack(L *lua.LState) int {
	items := checkList(L)
	first, last := items.span(L, 2)
	count := max(0, last-first+1)
	if count > maxResults {
		l.Raise(L, fault.New(fault.Limit, "too many results to unpack: the limit is %d; use a loop or a smaller range",
			maxResults))
	}
	for i := range count {
		pollAt(L, i+1)
		L.Push(items.at(first + i))
	}
	return count
}
