package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// concat joins off the stack, which the stock one overflows, and reports a range
// with missing items where the stock one shortens it.
func (l CoreLimits) concat(L *lua.LState) int {
	items := checkList(L)
	separator := TextOr(L, 2, "")
	first, last := items.span(L, 3)

	// A number counts as one byte here, so that it is formatted only once.
	leastSize := -len(separator)
	for i := first; i <= last; i++ {
		pollAt(L, i)
		switch item := items.at(i).(type) {
		case lua.LString:
			leastSize += len(separator) + len(item)
		case lua.LNumber:
			leastSize += len(separator) + 1
		default:
			Raise(L, "invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		l.checkSize(L, "table.concat", leastSize)
	}

	var joined strings.Builder
	joined.Grow(max(0, leastSize))
	for i := first; i <= last; i++ {
		pollAt(L, i)
		if i > first {
			joined.WriteString(separator)
		}
		text, _ := AsText(items.at(i))
		l.checkSize(L, "table.concat", joined.Len()+len(text))
		joined.WriteString(text)
	}
	L.Push(lua.LString(joined.String()))
	return 1
}
