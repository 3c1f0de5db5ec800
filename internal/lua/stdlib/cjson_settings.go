package stdlib

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/hostvalue"
)

const (
	// deepestJSON is how deep the json module lets a value nest.
	deepestJSON = hostvalue.MaxDepth
	// exactPrecision is how many digits tell every double apart.
	exactPrecision = 17
)

type cjsonSettings struct {
	encodeDepth, decodeDepth int
	precision                int
	// A list is too sparse if it is longer than both sparseSafe and sparseRatio times the count of its items.
	sparseRatio, sparseSafe int
	convertSparse           bool
	// invalidNumbers is true, false or "null".
	invalidNumbers       lua.LValue
	decodeInvalidNumbers bool
	emptyAsObject        bool
	escapeSlash          bool
	markArrays           bool
	// keepBuffer is only remembered, since it tunes CJSON's use of memory and changes no result.
	keepBuffer bool
}

var defaultCJSONSettings = cjsonSettings{
	encodeDepth: deepestJSON, decodeDepth: deepestJSON, precision: exactPrecision, sparseRatio: 2, sparseSafe: 10,
	invalidNumbers: lua.LFalse, decodeInvalidNumbers: true, emptyAsObject: true, escapeSlash: true, keepBuffer: true,
}

// setting changes one value from argument n, unless that is nil, and returns what the value is now.
type setting func(L *lua.LState, n int) lua.LValue

func (s *cjsonSettings) offerSettings(l library) {
	offer := func(name string, settings ...setting) {
		l.set(name, func(L *lua.LState) int {
			if L.GetTop() > len(settings) {
				Refuse(L, len(settings)+1, "found too many arguments")
			}
			L.SetTop(len(settings))
			for i, change := range settings {
				L.Push(change(L, i+1))
			}
			return len(settings)
		})
	}
	offer("encode_max_depth", countSetting(&s.encodeDepth, 1, deepestJSON))
	offer("decode_max_depth", countSetting(&s.decodeDepth, 1, deepestJSON))
	offer("encode_number_precision", countSetting(&s.precision, 1, exactPrecision))
	offer("encode_sparse_array", switchSetting(&s.convertSparse),
		countSetting(&s.sparseRatio, 0, math.MaxInt32), countSetting(&s.sparseSafe, 0, math.MaxInt32))
	offer("encode_invalid_numbers", s.changeInvalidNumbers)
	offer("decode_invalid_numbers", switchSetting(&s.decodeInvalidNumbers))
	offer("encode_empty_table_as_object", switchSetting(&s.emptyAsObject))
	offer("encode_escape_forward_slash", switchSetting(&s.escapeSlash))
	offer("decode_array_with_array_mt", switchSetting(&s.markArrays))
	offer("encode_keep_buffer", switchSetting(&s.keepBuffer))
	for _, name := range []string{"encode_skip_unsupported_value_types", "decode_allow_comment"} {
		offer(name, alwaysOff(name))
	}
}

func countSetting(count *int, least, most int64) setting {
	return func(L *lua.LState, n int) lua.LValue {
		if L.Get(n) != lua.LNil {
			given := wideInteger(L, n)
			if given < least || given > most {
				Refuse(L, n, fmt.Sprintf("expected integer between %d and %d", least, most))
			}
			*count = int(given)
		}
		return lua.LNumber(*count)
	}
}

func switchSetting(on *bool) setting {
	return func(L *lua.LState, n int) lua.LValue {
		*on = switchOr(L, n, *on)
		return lua.LBool(*on)
	}
}

func (s *cjsonSettings) changeInvalidNumbers(L *lua.LState, n int) lua.LValue {
	if given := L.Get(n); given == lua.LString("null") {
		s.invalidNumbers = given
	} else if given != lua.LNil {
		s.invalidNumbers = lua.LBool(switchOr(L, n, false))
	}
	return s.invalidNumbers
}

func alwaysOff(name string) setting {
	return func(L *lua.LState, n int) lua.LValue {
		if switchOr(L, n, false) {
			Raise(L, "cjson.%s cannot be turned on, since Sennit's json module has no such mode; remove the call", name)
		}
		return lua.LFalse
	}
}

// switchOr reads an optional boolean, which may also be spelled "on" or "off".
func switchOr(L *lua.LState, n int, absent bool) bool {
	switch given := L.Get(n); given {
	case lua.LNil:
		return absent
	case lua.LTrue, lua.LString("on"):
		return true
	case lua.LFalse, lua.LString("off"):
	default:
		Refuse(L, n, "invalid option "+fault.Quote(Text(L, n)))
	}
	return false
}
