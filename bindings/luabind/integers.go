package luabind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lualayout"
)

// integerFields is a map's note of the strings in it that stand for wide integers.
type integerFields map[string]lua.LValue

// integerItems is that note for a list. It has each string that the list was made with, and nil for any other item.
type integerItems struct {
	strings []lua.LValue
	marks   []bool
}

func (f *frame) MarkIntegers(container bridge.Value, keys []string, marks []bool) {
	table := container.(*lua.LTable)
	if keys == nil {
		note := &integerItems{make([]lua.LValue, len(marks)), marks}
		for i := range marks {
			if item := lualayout.Item(table, i+1); item.Type() == lua.LTString {
				note.strings[i] = item
			}
		}
		lualayout.SetNote(table, note)
		return
	}
	note := integerFields{}
	for i, key := range keys {
		if marks[i] {
			note[key] = table.RawGetString(key)
		} else { // the last value of a repeated key counts
			delete(note, key)
		}
	}
	lualayout.SetNote(table, note)
}

func (f *frame) Integers(container bridge.Value, keys []string) (marks []bool) {
	table, ok := container.(*lua.LTable)
	if !ok {
		return nil
	}
	switch note := lualayout.Note(table).(type) {
	case integerFields:
		marks = make([]bool, len(keys))
		for i, key := range keys {
			digits := note[key]
			marks[i] = digits != nil && digits == table.RawGetString(key)
		}
	case *integerItems:
		marks = note.findIn(table, f.Len(table))
	}
	return marks
}

// findIn follows an integer that has moved, as with table.remove and table.sort. That is not possible if the list had
// the same digits as a string too.
func (note *integerItems) findIn(list *lua.LTable, length int) (marks []bool) {
	marks = make([]bool, length)
	moved := map[lua.LValue]int{}
	for i, digits := range note.strings {
		if note.marks[i] && i < length && lualayout.Item(list, i+1) == digits {
			marks[i] = true
		} else if note.marks[i] {
			moved[digits]++
		}
	}
	if len(moved) == 0 {
		return marks
	}
	for i, text := range note.strings {
		if !note.marks[i] {
			delete(moved, text)
		}
	}
	for i := range marks {
		if item := lualayout.Item(list, i+1); !marks[i] && moved[item] > 0 {
			marks[i] = true
			moved[item]--
		}
	}
	return marks
}
