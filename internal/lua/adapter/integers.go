package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// integerFields is a map's note of the strings in it that stand for wide integers.
type integerFields map[string]lua.LValue

// integerItems is that note for a list, whose items move, as with table.remove and table.sort. It knows them by their
// memory, since the list may have the same digits as a string too.
type integerItems []interp.StringIdentity

func identityOf(item lua.LValue) interp.StringIdentity {
	text, _ := item.(lua.LString)
	return interp.IdentityOf(string(text))
}

func (f *frame) MarkIntegers(container bridge.Value, keys []string, marks []bool) {
	table := container.(*lua.LTable)
	if keys == nil {
		var note integerItems
		for i, marked := range marks {
			if marked {
				note = append(note, identityOf(interp.Item(table, i+1)))
			}
		}
		interp.SetNote(table, note)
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
	interp.SetNote(table, note)
}

func (f *frame) Integers(container bridge.Value, keys []string) (marks []bool) {
	table, ok := container.(*lua.LTable)
	if !ok {
		return nil
	}
	switch note := interp.Note(table).(type) {
	case integerFields:
		marks = make([]bool, len(keys))
		for i, key := range keys {
			digits := note[key]
			marks[i] = digits != nil && digits == table.RawGetString(key)
		}
	case integerItems:
		integers := make(map[interp.StringIdentity]bool, len(note))
		for _, integer := range note {
			integers[integer] = true
		}
		marks = make([]bool, f.Len(table))
		for i := range marks {
			marks[i] = integers[identityOf(interp.Item(table, i+1))]
		}
	}
	return marks
}
