package luabind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lualayout"
)

// integers is a table's note of the strings in it that stand for wide integers.
type integers struct {
	at map[bridge.Step]lua.LValue
	// movable has the digits that a list holds only as integers, and which can so be known in any position.
	movable map[lua.LValue]bool
}

func valueAt(table *lua.LTable, position bridge.Step) lua.LValue {
	if position.InList {
		return lualayout.Item(table, position.Index+1)
	}
	return table.RawGetString(position.Key)
}

func (f *frame) MarkIntegers(container bridge.Value, positions map[bridge.Step]bool) {
	table := container.(*lua.LTable)
	note := &integers{at: make(map[bridge.Step]lua.LValue, len(positions))}
	for position := range positions {
		note.at[position] = valueAt(table, position)
	}
	if length := f.Len(table); length > 0 {
		note.movable = map[lua.LValue]bool{}
		for _, digits := range note.at {
			note.movable[digits] = true
		}
		for i := range length {
			if position := bridge.StepTo(nil, i); !positions[position] {
				delete(note.movable, valueAt(table, position))
			}
		}
	}
	lualayout.SetNote(table, note)
}

// Integers follows an item that has moved in its list, as with table.remove and table.sort.
func (f *frame) Integers(container bridge.Value) map[bridge.Step]bool {
	table, ok := container.(*lua.LTable)
	if !ok {
		return nil
	}
	note, ok := lualayout.Note(table).(*integers)
	if !ok {
		return nil
	}
	positions, moved := make(map[bridge.Step]bool, len(note.at)), map[lua.LValue]int{}
	for position, digits := range note.at {
		if valueAt(table, position) == digits {
			positions[position] = true
		} else if note.movable[digits] {
			moved[digits]++
		}
	}
	for i, length := 0, f.Len(table); len(moved) > 0 && i < length; i++ {
		position := bridge.StepTo(nil, i)
		if digits := valueAt(table, position); !positions[position] && moved[digits] > 0 {
			positions[position] = true
			moved[digits]--
		}
	}
	return positions
}
