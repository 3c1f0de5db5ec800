package stdlib

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
)

// shaper copies a value into one that the json module writes as CJSON would write the original. The two have other
// rules for empty tables, for lists with gaps and for keys that are numbers.
type shaper struct {
	*cjson
	state *lua.LState
	// copies keeps a table that is reached by many paths from being copied for each.
	copies map[*lua.LTable]shapedTable
	// gaps counts the nulls put into lists, which unlike other items took no memory before.
	gaps  int
	steps int
}

type shapedTable struct {
	table  *lua.LTable
	height int
}

// shape converts a value that lies inside depth tables. height is how deep tables nest in the value itself.
func (s *shaper) shape(value lua.LValue, depth int) (_ lua.LValue, height int, _ error) {
	s.step()
	switch typed := value.(type) {
	case *lua.LNilType:
		return s.null, 0, nil
	case lua.LNumber:
		if math.IsNaN(float64(typed)) || math.IsInf(float64(typed), 0) {
			return s.invalidNumber(value)
		}
		if s.precision < exactPrecision {
			value = s.round(typed)
		}
	case *lua.LTable:
		shaped, err := s.shapeTable(typed, depth)
		return shaped.table, shaped.height, err
	case *lua.LFunction, *lua.LState:
		return nil, 0, cannotSerialise(value, "type not supported")
	case *lua.LUserData:
		if typed == s.emptyArray {
			value = interp.NewTable(s.state, 0, 0)
		}
	}
	return value, 0, nil
}

func (s *shaper) step() {
	s.steps++
	pollAt(s.state, s.steps)
}

func cannotSerialise(value lua.LValue, reason string) error {
	return wording("Cannot serialise %s: %s", value.Type(), reason)
}

func (s *shaper) invalidNumber(number lua.LValue) (_ lua.LValue, height int, _ error) {
	switch s.invalidNumbers {
	case lua.LTrue:
		return number, 0, nil
	case lua.LFalse:
		return nil, 0, cannotSerialise(number, "must not be NaN or Inf")
	}
	return s.null, 0, nil
}

func (s *shaper) round(number lua.LNumber) lua.LNumber {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(float64(number), 'e', s.precision-1, 64), 64)
	if err != nil { // it has been rounded past the largest double
		return number
	}
	return lua.LNumber(rounded)
}

func (s *shaper) shapeTable(table *lua.LTable, depth int) (shapedTable, error) {
	shaped, known := s.copies[table]
	if depth+max(1, shaped.height) > s.encodeDepth {
		return shaped, wording("Cannot serialise, excessive nesting (%d)", s.encodeDepth+1)
	}
	if known {
		return shaped, nil
	}
	s.modules.Fill(s.state, table)
	count, length, err := s.measure(table)
	switch {
	case err != nil:
	case length < 0:
		shaped, err = s.shapeObject(table, count, depth+1)
	default:
		shaped, err = s.shapeArray(table, count, length, depth+1)
	}
	shaped.height++
	if depth > 0 {
		if s.copies == nil {
			s.copies = map[*lua.LTable]shapedTable{}
		}
		s.copies[table] = shaped
	}
	return shaped, err
}

// measure counts a table's keys, and gives its length as an array, or -1 if it is an object.
func (s *shaper) measure(table *lua.LTable) (count int, length float64, _ error) {
	L, metatable := s.state, interp.MetatableOf(s.state, table)
	for key, _ := interp.Next(L, table, lua.LNil); key != lua.LNil; key, _ = interp.Next(L, table, key) {
		s.step()
		count++
		number, _ := key.(lua.LNumber)
		if index := float64(number); length >= 0 && index >= 1 && index == math.Floor(index) {
			length = max(length, index)
		} else {
			length = -1
		}
	}
	switch {
	case metatable == s.arrayMetatable:
		length = float64(interp.Length(table))
	case count == 0 && s.emptyAsObject && metatable != s.emptyArrayMetatable:
		length = -1
	case s.sparseRatio > 0 && length > float64(count)*float64(s.sparseRatio) && length > float64(s.sparseSafe):
		if !s.convertSparse {
			return 0, 0, cannotSerialise(table, "excessively sparse array")
		}
		length = -1
	}
	return count, length, nil
}

func (s *shaper) shapeArray(table *lua.LTable, count int, length float64, depth int) (shaped shapedTable, _ error) {
	if gaps := length - float64(count); gaps > 0 {
		const valueSize = 16
		if gaps > float64(s.options.MaxBytes/valueSize-s.gaps) {
			return shaped, s.options.sizeError("cjson.encode")
		}
		s.gaps += int(gaps)
		if s.options.Allocating != nil {
			s.options.Allocating(s.state, int(gaps)*valueSize)
		}
	}
	shaped.table = interp.NewTable(s.state, int(length), 0)
	for i := 1; i <= int(length); i++ {
		item, height, err := s.shape(interp.Item(table, i), depth)
		if err != nil {
			return shaped, err
		}
		interp.SetItem(s.state, shaped.table, i, item)
		shaped.height = max(shaped.height, height)
	}
	return shaped, nil
}

func (s *shaper) shapeObject(table *lua.LTable, count, depth int) (shaped shapedTable, _ error) {
	L := s.state
	shaped.table = interp.NewTable(L, 0, count)
	interp.MarkAsMap(shaped.table)
	for key, value := interp.Next(L, table, lua.LNil); key != lua.LNil; key, value = interp.Next(L, table, key) {
		name, ok := AsText(key)
		if !ok {
			return shaped, cannotSerialise(key, "table key must be a number or string")
		}
		if key.Type() == lua.LTNumber && interp.Field(table, name) != lua.LNil {
			return shaped, cannotSerialise(table, "the key "+fault.Quote(name)+" is there as a number and as a string")
		}
		field, height, err := s.shape(value, depth)
		if err != nil {
			return shaped, err
		}
		interp.SetField(L, shaped.table, name, field)
		shaped.height = max(shaped.height, height)
	}
	return shaped, nil
}
