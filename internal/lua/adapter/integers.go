package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// Lua has no number for an integer past 2^53, so a script gets one as a string of digits. To write it back as an
// integer, its table has a note of which strings those are. integerFields is that note for a map.
type integerFields map[string]lua.LValue

// integerItems is that note for a list. Positions would not do, since table.remove and table.sort move items, and nor
// would the digits, since the list may have the same ones as an ordinary string. So it knows the strings by their
// memory.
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
			note[key] = interp.Field(table, key)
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
			marks[i] = digits != nil && digits == interp.Field(table, key)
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
