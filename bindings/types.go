package bindings

import (
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

type (
	frame = bridge.Frame
	value = bridge.Value
)

// Type says how a Go T is read from a script and handed to one. Nothing is coerced.
type Type[T any] struct {
	shape *bridge.Shape
	read  func(frame, value) (T, error)
	write func(frame, T) (value, error)
	// isString tells String from the types that are derived from it.
	isString bool
}

func newType[T any](shape *bridge.Shape, read func(frame, value) (T, error),
	write func(frame, T) (value, error)) Type[T] {
	return Type[T]{shape: shape, read: read, write: write}
}

func basic[T any](form bridge.Form, read func(frame, value) (T, error), write func(frame, T) value) Type[T] {
	return newType(&bridge.Shape{Form: form}, read, func(f frame, x T) (value, error) { return write(f, x), nil })
}

// None is the Go result of a function that gives a script nothing.
type None = struct{}

// UncheckedText is a string that may have no UTF-8 form, as a JavaScript string
// with a lone surrogate has none. Then Text has U+FFFD there and Flaw is the error.
type UncheckedText struct {
	Text string
	Flaw error
}

// The basic types.
var (
	// Nothing is the result of a function that has none.
	Nothing Type[None]

	// Bool is true or false.
	Bool Type[bool]

	// Float is any number.
	Float Type[float64]

	// Int is a whole number.
	Int Type[int]

	// Int64 is a whole number. Past 2^53 it is a decimal string in Lua and a BigInt in JavaScript.
	Int64 Type[int64]

	// Uint64 is an id: a decimal string in Lua and a BigInt in JavaScript.
	Uint64 Type[uint64]

	// Position is an index into a list. It counts from 0 in Go and JavaScript, and from 1 in Lua.
	Position Type[int]

	// StringLength, as a result, gives the length of the Go string in the language's own units.
	StringLength Type[string]

	// String is text. A Lua string arrives byte for byte, valid UTF-8 or not.
	String Type[string]

	// Strings is a list of text.
	Strings Type[[]string]

	// UncheckedString is for a function that deals with bad text itself.
	UncheckedString Type[UncheckedText]

	// Bytes is a string in Lua and a Uint8Array in JavaScript. Nothing is copied:
	// do not change or keep an argument, and return memory that the script may have.
	Bytes Type[[]byte]

	// Units16 is UTF-16 code units: a list of numbers in Lua, a Uint16Array in JavaScript.
	Units16 Type[[]uint16]

	// Units32 is UTF-32 code units: a list of numbers in Lua, a Uint32Array in JavaScript.
	Units32 Type[[]uint32]

	// Vector is userdata in Lua and a typed array in JavaScript, sharing its memory
	// with Go. A plain list of numbers is accepted too.
	Vector Type[floats.Vector]
)

// The types are set here so that the documentation shows only their declarations.
// No package-level variable of this package may therefore be built from one.
func init() {
	Nothing = basic(bridge.FormNothing,
		func(frame, value) (None, error) { return None{}, nil },
		func(f frame, _ None) value { return f.Nothing() })
	Bool = newType(&bridge.Shape{Form: bridge.FormBool}, bridge.ReadBool,
		func(f frame, truth bool) (value, error) { return f.NewBool(truth), nil })
	Float = newType(&bridge.Shape{Form: bridge.FormFloat}, bridge.ReadFloat,
		func(f frame, number float64) (value, error) { return f.NewNumber(number), nil })
	Int = IntBetween(math.MinInt, math.MaxInt)
	Int64 = basic(bridge.FormInt64,
		func(f frame, v value) (int64, error) { return bridge.ReadInt(f, v, math.MinInt64, math.MaxInt64) },
		bridge.WriteInt)
	Uint64 = basic(bridge.FormID, bridge.ReadID, bridge.WriteID)
	Position = basic(bridge.FormPosition, readPosition,
		func(f frame, index int) value { return f.NewNumber(float64(index + f.Instance().Dialect.Origin)) })
	StringLength = basic(bridge.FormInteger, resultOnly[string], writeLength)
	String = Type[string]{
		shape: &bridge.Shape{Form: bridge.FormText}, read: bridge.ReadText, isString: true,
		write: func(f frame, text string) (value, error) { return f.NewText(text) },
	}
	Strings = List(String)
	writeEach := Strings.write
	Strings.write = func(f frame, texts []string) (value, error) {
		if quick, ok := f.(bridge.TextListFrame); ok && len(texts) <= bridge.ShortList {
			return quick.NewTextList(texts), f.Instance().Reserve(len(texts), bridge.ItemSize)
		}
		return writeEach(f, texts)
	}
	UncheckedString = newType(String.shape, readUnchecked,
		func(f frame, text UncheckedText) (value, error) { return f.NewText(text.Text) })
	Bytes = basic(bridge.FormBytes, bridge.ReadBytes, frame.NewBytes)
	Units16 = units(bridge.FormUnits16, frame.Units16, frame.NewUnits16)
	Units32 = units(bridge.FormUnits32, frame.Units32, frame.NewUnits32)
	Vector = basic(bridge.FormVector, bridge.ReadVector, frame.NewVector)
}

// IntBetween is a whole number from low to high.
func IntBetween(low, high int) Type[int] {
	return basic(bridge.FormInteger,
		func(f frame, v value) (int, error) {
			number, err := bridge.ReadInt(f, v, int64(low), int64(high))
			return int(number), err
		},
		func(f frame, number int) value { return bridge.WriteInt(f, int64(number)) })
}

// Word is one of a few fixed strings.
func Word(words ...string) Type[string] {
	read := func(f frame, v value) (string, error) {
		word, err := bridge.ReadText(f, v)
		if err == nil && !slices.Contains(words, word) {
			quoted := make([]string, len(words))
			for i, known := range words {
				quoted[i] = fault.Quote(known)
			}
			err = fault.New(fault.Argument, "expected %s, got %s", strings.Join(quoted, " or "), fault.Quote(word))
		}
		return word, err
	}
	return newType(&bridge.Shape{Form: bridge.FormWord, Words: words}, read, frame.NewText)
}

// Derive makes a type that scripts see as base and Go sees as T. An error from
// parse names the argument. Either function may be nil if T only goes one way.
func Derive[T, B any](base Type[B], parse func(B) (T, error), format func(T) B) Type[T] {
	derived := newType(base.shape, resultOnly[T], argumentOnly[T])
	if parse != nil {
		derived.read = func(f frame, v value) (parsed T, err error) {
			raw, err := base.read(f, v)
			if err != nil {
				return parsed, err
			}
			return parse(raw)
		}
	}
	if format != nil {
		derived.write = func(f frame, x T) (value, error) { return base.write(f, format(x)) }
	}
	return derived
}

func resultOnly[T any](frame, value) (zero T, err error) {
	return zero, fault.New(fault.Argument, "this type can only be a result")
}

func argumentOnly[T any](frame, T) (value, error) {
	return nil, fault.New(fault.Argument, "this type can only be an argument")
}

func readPosition(f frame, v value) (int, error) {
	origin := int64(f.Instance().Dialect.Origin)
	position, err := bridge.ReadInt(f, v, origin, math.MaxInt32)
	return int(position - origin), err
}

func writeLength(f frame, text string) value {
	length := len(text)
	if f.Instance().Dialect.UTF16 {
		length = 0
		for _, r := range text {
			length += utf16.RuneLen(r)
		}
	}
	return f.NewNumber(float64(length))
}

func readUnchecked(f frame, v value) (UncheckedText, error) {
	text, ok, invalid := f.Text(v)
	if !ok {
		return UncheckedText{}, bridge.Expected(f, "a string", v)
	}
	return UncheckedText{text, invalid}, nil
}

func units[U uint16 | uint32](form bridge.Form, shared func(frame, value) ([]U, bool),
	write func(frame, []U) value) Type[[]U] {
	readUnit := func(f frame, v value) (U, error) {
		unit, err := bridge.ReadInt(f, v, 0, int64(^U(0)))
		return U(unit), err
	}
	return newType(
		&bridge.Shape{Form: form},
		func(f frame, v value) ([]U, error) {
			if all, ok := shared(f, v); ok {
				return all, nil
			}
			return bridge.ReadList(f, v, "code units of this width, or a list of numbers", readUnit)
		},
		func(f frame, all []U) (value, error) {
			if err := f.Instance().Reserve(len(all), bridge.ItemSize); err != nil {
				return nil, err
			}
			return write(f, all), nil
		},
	)
}
