package interp

import (
	"iter"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// This file has what other packages may do with a table, in either layout.

// hasCompactTables is false for a thread that is not ours.
func hasCompactTables(L *lua.LState) bool {
	t := own(L)
	return t != nil && t.compactTag == tableTag
}

// NewTable makes a table with room for some list items and other keys.
func NewTable(L *lua.LState, items, fields int) *lua.LTable {
	if t := own(L); t != nil && t.compactTag == tableTag {
		return t.newTable(items, fields).public()
	}
	return L.CreateTable(items, fields)
}

// NewList makes a table of the items, which may include nils. It does not keep the slice.
func NewList(L *lua.LState, items []lua.LValue) *lua.LTable {
	return MakeList(L, len(items), func(i int) lua.LValue { return items[i] })
}

// MakeList is NewList with a function that gives each item, by its position from 0.
func MakeList(L *lua.LState, count int, item func(int) lua.LValue) *lua.LTable {
	list := open(NewTable(L, count, 0))
	for i := range count {
		list.initItem(i+1, fromEngine(item(i)))
	}
	return admitContents(L, list)
}

// MakeNumbers is MakeList for numbers, which it need not box.
func MakeNumbers(L *lua.LState, count int, item func(int) float64) *lua.LTable {
	list := open(NewTable(L, count, 0))
	for i := range count {
		list.initItem(i+1, number(item(i)))
	}
	return list.public()
}

// NewTextList is NewList for strings. A few of them share an allocation for their headers, which would otherwise be one
// for each.
func NewTextList(L *lua.LState, texts []string) *lua.LTable {
	const few = 4
	if len(texts) > few || !hasCompactTables(L) {
		return MakeList(L, len(texts), func(i int) lua.LValue { return stringValue(texts[i]).asInterface() })
	}
	list, headers := own(L).newTable(len(texts), 0), make([]string, len(texts))
	list.array = list.array[:len(texts)]
	for i, text := range texts {
		headers[i], list.array[i] = text, value{stringTag, unsafe.Pointer(&headers[i])}
	}
	return admitContents(L, list)
}

// Get is rawget.
func Get(from *lua.LTable, key lua.LValue) lua.LValue {
	return open(from).get(fromEngine(key)).toEngine()
}

// Item is Get for a whole number.
func Item(from *lua.LTable, position int) lua.LValue {
	return open(from).get(number(float64(position))).toEngine()
}

// Field is Get for a string.
func Field(from *lua.LTable, key string) lua.LValue {
	t := open(from)
	if t.isStock() {
		return from.RawGetString(key)
	} else if weak := t.weak(); weak != nil {
		return weak.get(stringValue(key)).toEngine()
	} else if position := t.findText(key); position >= 0 {
		return t.entries[position].value.toEngine()
	}
	return lua.LNil
}

// Set is rawset. It raises an error for a key that is nil or NaN.
func Set(L *lua.LState, into *lua.LTable, key, v lua.LValue) {
	if watcher := WatcherOf(into); watcher == nil || !watcher.Set(L, key, v) {
		SetUnwatched(L, into, key, v)
	}
}

// SetUnwatched is Set without asking the table's watcher.
func SetUnwatched(L *lua.LState, into *lua.LTable, key, v lua.LValue) {
	if refusal := badKey(fromEngine(key)); refusal != "" {
		raise(L, refusal)
	}
	setFromGo(L, open(into), fromEngine(key), fromEngine(v))
}

// badKey returns the message for a key that no table can have, and otherwise "".
func badKey(key value) string {
	if key.isNil() {
		return "table index is nil"
	} else if key.isNumber() && key.number() != key.number() {
		return "table index is NaN"
	}
	return ""
}

// SetItem is SetUnwatched for a whole number.
func SetItem(L *lua.LState, into *lua.LTable, position int, v lua.LValue) {
	setFromGo(L, open(into), number(float64(position)), fromEngine(v))
}

// AnnounceItem is called before a script adds an item at the end of a list. It may raise an error.
func AnnounceItem(L *lua.LState, into *lua.LTable) {
	if list := open(into); list.isLongAndFull() && own(L) != nil {
		own(L).vm.announceGrowth(L, list, number(float64(len(list.array)+1)))
	}
}

// SetField is SetUnwatched for a string.
func SetField(L *lua.LState, into *lua.LTable, key string, v lua.LValue) {
	setFromGo(L, open(into), stringValue(key), fromEngine(v))
}

// Length is the # operator without __len.
func Length(of *lua.LTable) int { return open(of).length() }

// Next is Lua's next. It gives the indexes first, in rising order, and then the other keys in order of arrival.
func Next(_ *lua.LState, in *lua.LTable, after lua.LValue) (key, v lua.LValue) {
	foundKey, found := open(in).next(fromEngine(after))
	return foundKey.toEngine(), found.toEngine()
}

// Pairs goes through a table as Next does.
func Pairs(in *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, v lua.LValue) bool) {
		key, v := open(in).next(nilValue)
		for !key.isNil() && yield(key.toEngine(), v.toEngine()) {
			key, v = open(in).next(key)
		}
	}
}

// contents returns the table that holds the pairs of a compact one.
func (t *table) contents() *table {
	if weak := t.weak(); weak != nil {
		return weak.swept()
	}
	return t
}

// measured is contents as Length last saw them. Another sweep could shorten the list to less than a position in it.
func (t *table) measured() *table {
	if weak := t.weak(); weak != nil {
		return weak.pairs
	}
	return t
}

// Indexes returns the greatest index of a table, and the count of its keys that are no indexes.
func Indexes(of *lua.LTable) (greatest, otherKeys int) {
	if open(of).isStock() {
		t := open(of).stock()
		return t.length(), len(t.dict) + len(t.strdict)
	}
	t := open(of).contents()
	if x := t.irregular(); x != nil && x.far.count > 0 {
		return x.far.last(), int(t.live)
	}
	return len(t.array), int(t.live)
}

// CountIndexes counts the indexes that have a value.
func CountIndexes(of *lua.LTable) (count int) {
	if open(of).isStock() {
		for _, item := range open(of).stock().array {
			if !fromEngine(item).isNil() {
				count++
			}
		}
		return count
	}
	t := open(of).contents()
	if x := t.irregular(); x != nil {
		count = x.far.count
	}
	return count + t.filled()
}

// Insert moves up the items from a position in the list, and puts a value there.
func Insert(L *lua.LState, into *lua.LTable, position int, v lua.LValue) {
	t := open(into)
	if t.isStock() {
		t.stock().array = slices.Insert(t.stock().array[:t.length()], position-1, lua.LNil)
		t.stock().setIndex(position, v)
		return
	}
	if b := budgetOf(L); b != nil {
		b.admit(fromEngine(v))
		defer b.chargeGrowth(t, t.room())
	}
	t.measured().openGap(position)
	t.set(number(float64(position)), fromEngine(v))
}

// Remove takes out the item at a position in the list, and moves down those after it.
func Remove(L *lua.LState, from *lua.LTable, position int) lua.LValue {
	t, removed := open(from), Item(from, position)
	if !t.isStock() {
		list := t.measured()
		room := cap(list.array)
		list.closeGap(position)
		// A queue moves along its array, and a census cannot see the part that it has left behind.
		if budgetOf(L) != nil && cap(list.array) == room-1 && !sameScale(room-1, room) {
			list.array = append(make([]value, 0, room-1), list.array...)
		}
	} else if items := &t.stock().array; position == 1 { // a queue need not be copied each time
		(*items)[0], *items = nil, (*items)[1:]
	} else {
		*items = shrunk(slices.Delete(*items, position-1, position))
	}
	return removed
}

// Watcher intercepts the writes to a table; reads are not affected. A method reports whether it has made the write, or
// else leaves it to the caller, and may raise an error. The engine's own loop does not ask it.
type Watcher interface {
	Set(L *lua.LState, key, value lua.LValue) bool
	// Splice replaces `remove` items, from a position on, with the given ones.
	Splice(L *lua.LState, position, remove int, items ...lua.LValue) bool
	// Reorder is given all of the list's items in their new order.
	Reorder(L *lua.LState, items []lua.LValue) bool
}

// Watch gives a table its watcher.
func Watch(t *lua.LTable, watcher Watcher) { open(t).attach().watcher = watcher }

// WatcherOf returns nil for a table that has none. Set asks it, but SetItem, Insert and Remove do not.
func WatcherOf(t *lua.LTable) Watcher {
	if attached := open(t).attachments(); attached != nil {
		return attached.watcher
	}
	return nil
}

// MarkAsMap notes that a table stands for a map even when it is empty. A metatable would not do as the mark,
// since a script could change it for all the tables that share it.
func MarkAsMap(t *lua.LTable) {
	if open(t).isStock() {
		open(t).stock().extend().isMap = true
	} else {
		open(t).head |= mapMark
	}
}

// IsMarkedAsMap reports whether MarkAsMap was called on a table.
func IsMarkedAsMap(t *lua.LTable) bool {
	if open(t).isStock() {
		x := open(t).stock().extension()
		return x != nil && x.isMap
	}
	return open(t).head&mapMark != 0
}

// SetNote attaches a Go value to a table, where no script can see it.
func SetNote(t *lua.LTable, note any) { open(t).attach().note = note }

// Note returns what SetNote has kept, or nil.
func Note(t *lua.LTable) any {
	if attached := open(t).attachments(); attached != nil {
		return attached.note
	}
	return nil
}

// NewTableWith makes an empty compact table with Go data behind it, in the same allocation.
func NewTableWith[T any](metatable *lua.LTable, data T) *lua.LTable {
	made := &withRoom[table, T]{table{head: compactMark, metatable: open(metatable)}, data}
	return made.head.public()
}

// DataOf returns the data of a table from NewTableWith, if it still has that metatable, and otherwise nil. No other
// table may be given that metatable.
func DataOf[T any](t, metatable *lua.LTable) *T {
	if open(t).isStock() || open(t).metatable != open(metatable) {
		return nil
	}
	return &(*withRoom[table, T])(unsafe.Pointer(t)).room
}
