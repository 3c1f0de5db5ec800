package bindings

import (
	"maps"
	"slices"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// List is a Lua sequence or a JavaScript array.
func List[T any](item Type[T]) Type[[]T] {
	return newType(
		&bridge.Shape{Form: bridge.FormList, Item: item.shape},
		func(f frame, v value) ([]T, error) { return bridge.ReadList(f, v, "a list", item.read) },
		func(f frame, items []T) (value, error) { return bridge.WriteList(f, items, item.write) },
	)
}

// Map is a table or object whose keys are data, and so are never respelled. A JavaScript Map is accepted too.
func Map[T any](item Type[T]) Type[map[string]T] {
	read := func(f frame, v value) (map[string]T, error) {
		if f.Kind(v) == bridge.KindEntries {
			return readEntries(f, v, item)
		}
		keys, err := bridge.ReadKeys(f, v, "a map")
		if err != nil {
			return nil, err
		}
		items := make(map[string]T, len(keys))
		for _, key := range keys {
			if items[key], err = item.read(f, f.Get(v, key)); err != nil {
				return nil, bridge.WithinKey(err, key)
			}
		}
		return items, nil
	}
	write := func(f frame, items map[string]T) (value, error) {
		keys := slices.Sorted(maps.Keys(items))
		values := make([]value, len(keys))
		for i, key := range keys {
			var err error
			if values[i], err = item.write(f, items[key]); err != nil {
				return nil, bridge.WithinKey(err, key)
			}
		}
		return f.NewMap(keys, values)
	}
	return newType(&bridge.Shape{Form: bridge.FormMap, Item: item.shape}, read, write)
}

func readEntries[T any](f frame, v value, item Type[T]) (map[string]T, error) {
	entries, err := f.Entries(v)
	if err != nil {
		return nil, err
	}
	items := make(map[string]T, len(entries))
	for _, entry := range entries {
		key, err := bridge.EntryName(f, entry)
		if err != nil {
			return nil, err
		}
		if items[key], err = item.read(f, entry.Value); err != nil {
			return nil, bridge.WithinKey(err, key)
		}
	}
	return items, nil
}

// Optional is a T or nothing: nil in Go and Lua, null in JavaScript. As an argument or a record's field it may be left
// out.
func Optional[T any](item Type[T]) Type[*T] {
	return newType(
		&bridge.Shape{Form: bridge.FormOptional, Item: item.shape},
		func(f frame, v value) (*T, error) {
			if f.Kind(v).Absent() {
				return nil, nil
			}
			present, err := item.read(f, v)
			return &present, err
		},
		func(f frame, present *T) (value, error) {
			if present == nil {
				return f.NoAnswer(), nil
			}
			return item.write(f, *present)
		},
	)
}

// NullAs reads null and json.null as the given value. Unlike [Optional] it does not
// let an argument be left out.
func NullAs[T any](item Type[T], null T) Type[T] {
	read := func(f frame, v value) (T, error) {
		if f.Kind(v) == bridge.KindNull {
			return null, nil
		}
		return item.read(f, v)
	}
	return newType(&bridge.Shape{Form: bridge.FormNullable, Item: item.shape}, read, item.write)
}

// Either holds a value of one of two types.
type Either[A, B any] struct {
	First    A
	Second   B
	IsSecond bool
}

// OneOf is a value of either type. An argument that fits both is the first.
func OneOf[A, B any](first Type[A], second Type[B]) Type[Either[A, B]] {
	read := func(f frame, v value) (either Either[A, B], err error) {
		either.First, err = first.read(f, v)
		notFirst, tryOther := err.(*bridge.WrongType)
		if !tryOther {
			return either, err
		}
		either.IsSecond = true
		either.Second, err = second.read(f, v)
		if notSecond, ok := err.(*bridge.WrongType); ok {
			err = bridge.Expected(f, notFirst.Want+" or "+notSecond.Want, v)
		}
		return either, err
	}
	write := func(f frame, either Either[A, B]) (value, error) {
		if either.IsSecond {
			return second.write(f, either.Second)
		}
		return first.write(f, either.First)
	}
	return newType(&bridge.Shape{Form: bridge.FormOneOf, Choices: []*bridge.Shape{first.shape, second.shape}}, read, write)
}

// SecondWhen tells editors that a [OneOf] result is of the first type, unless the
// call sets the named option to word. It changes no conversion.
func (t Type[T]) SecondWhen(option, word string) Type[T] {
	shape := *t.shape
	shape.Option, shape.Word = option, word
	t.shape = &shape
	return t
}

// Data is whatever JSON can hold: nil, bool, float64, string, []any or [Pairs].
// A script's wide integer arrives as a *big.Int, and its vector as a slice of floats. In Lua a
// *big.Int is a decimal string, and arrives as a *big.Int again from the table that it was given in.
var Data Type[any]

func init() { Data = newType(&bridge.Shape{Form: bridge.FormData}, hostvalue.ReadData, writeData) }

func writeData(f frame, data any) (value, error) {
	if data == nil {
		return f.Null(), nil
	}
	return hostvalue.WriteData(f, data)
}

// Pairs is a map that keeps its order: Keys []string, and the Values []any that go with them.
type Pairs = hostvalue.Pairs

// Of converts by reflection, as script.Config.Globals does. It is slower than the
// other types, and editor stubs show it as any value.
func Of[T any]() Type[T] {
	return newType(
		Data.shape,
		func(f frame, v value) (target T, err error) {
			err = hostvalue.Read(f, v, &target)
			return target, err
		},
		func(f frame, x T) (value, error) { return hostvalue.Write(f, x) },
	)
}

// Callback is a script's function of one argument. Go may keep it and call it from any goroutine until the VM is
// closed; it never runs at the same time as other script code.
func Callback[A, R any](argument Type[A], result Type[R]) Type[func(A) (R, error)] {
	shape := &bridge.Shape{
		Form: bridge.FormCallback, Item: result.shape,
		Fields: []bridge.Field{{Name: bridge.NameOf("value"), Shape: argument.shape}},
	}
	read := func(f frame, v value) (func(A) (R, error), error) {
		callback, err := bridge.ReadCallback(f, v)
		return func(x A) (answer R, err error) {
			err = callback.Call(
				func(f frame) ([]value, error) {
					written, err := argument.write(f, x)
					return []value{written}, err
				},
				func(f frame, returned value) (err error) {
					answer, err = result.read(f, returned)
					return err
				})
			return answer, err
		}, err
	}
	return newType(shape, read, argumentOnly[func(A) (R, error)])
}
