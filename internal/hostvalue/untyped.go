package hostvalue

import (
	"context"
	"math/big"
	"reflect"
	"slices"

	"github.com/sennit/sennit/internal/bridge"
)

// Pairs is a map that keeps its order.
type Pairs struct {
	Keys   []string
	Values []any
}

// ReadData reads what JSON can hold, with maps as Pairs.
func ReadData(f bridge.Frame, v bridge.Value) (any, error) {
	walk := NewWalk(f)
	walk.dataOnly = true
	return walk.readAny(f, v)
}

// untypedCallback is what a script's function becomes when Go asks for no type.
type untypedCallback = func(ctx context.Context, args ...any) (any, error)

// readAny gives an unchanged value the Go type that it was lent with.
func (w *Walk) readAny(f bridge.Frame, v bridge.Value) (any, error) {
	if w.mayRecall() {
		if kept, _, err := w.recall(v, anyType); err != nil {
			return nil, err
		} else if kept.IsValid() {
			return kept.Interface(), nil
		}
	}
	return w.readChanged(f, v)
}

// readChanged picks the Go type that fits the script's value.
func (w *Walk) readChanged(f bridge.Frame, v bridge.Value) (any, error) {
	switch kind := f.Kind(v); kind {
	case bridge.KindNil, bridge.KindNull:
		return nil, nil
	case bridge.KindBool:
		return bridge.ReadBool(f, v)
	case bridge.KindNumber:
		return bridge.ReadFloat(f, v)
	case bridge.KindString:
		return w.readText(f, v)
	case bridge.KindBigInt:
		wide, _ := f.BigInt(v)
		switch {
		case !w.dataOnly && wide.IsInt64():
			return wide.Int64(), nil
		case !w.dataOnly && wide.IsUint64():
			return wide.Uint64(), nil
		}
		return wide, w.Spend(wide.BitLen() / 8)
	case bridge.KindVector:
		vector, _ := f.Vector(v)
		if vector.Bits() == 32 {
			return copyOf(w, vector.F32)
		}
		return copyOf(w, vector.F64)
	case bridge.KindUnits16:
		units, _ := f.Units16(v)
		return copyOf(w, units)
	case bridge.KindUnits32:
		units, _ := f.Units32(v)
		return copyOf(w, units)
	case bridge.KindList, bridge.KindEmpty:
		if err := w.Enter(v, f.Len(v)); err != nil {
			return nil, err
		}
		defer w.Leave()
		from, position := w.from, 0
		items, err := bridge.ReadList(f, v, "a list", func(f bridge.Frame, item bridge.Value) (any, error) {
			w.at = from.item(position)
			position++
			return w.readAny(f, item)
		})
		if err == nil && w.dataOnly {
			err = restoreIntegers(f, v, nil, items)
		}
		return items, err
	case bridge.KindMap:
		return w.readAnyMap(f, v)
	default:
		if w.dataOnly && sharedStruct(f, v) != nil {
			return w.readAnyMap(f, v)
		}
		if w.dataOnly {
			return nil, bridge.Expected(f, "plain data", v)
		}
		return w.readReference(f, kind, v)
	}
}

func (w *Walk) readReference(f bridge.Frame, kind bridge.Kind, v bridge.Value) (any, error) {
	switch kind {
	case bridge.KindBytes:
		data, _ := f.Bytes(v)
		return copyOf(w, data)
	case bridge.KindObject:
		return goValueOf(f.Object(v)), nil
	case bridge.KindDate:
		return readDate(f, v)
	case bridge.KindEntries:
		return w.readAnyMap(f, v)
	case bridge.KindFunction:
		var callback untypedCallback
		err := readFunc(f, v, reflect.ValueOf(&callback).Elem())
		return callback, err
	}
	return nil, bridge.Expected(f, "a value that Go can hold", v)
}

func (w *Walk) readText(f bridge.Frame, v bridge.Value) (string, error) {
	text, err := bridge.ReadText(f, v)
	if err != nil {
		return "", err
	}
	return text, w.Spend(len(text))
}

func copyOf[T any](w *Walk, shared []T) ([]T, error) {
	if err := w.Spend(len(shared) * int(reflect.TypeFor[T]().Size())); err != nil {
		return nil, err
	}
	return slices.Clone(shared), nil
}

func (w *Walk) readAnyMap(f bridge.Frame, v bridge.Value) (any, error) {
	if !w.dataOnly {
		return w.readGoMap(f, v)
	}
	var entries Pairs
	err := w.eachEntry(f, v, "a map", func(key string, entry bridge.Value) error {
		item, err := w.readAny(f, entry)
		entries.Keys, entries.Values = append(entries.Keys, key), append(entries.Values, item)
		return err
	})
	if err == nil {
		err = restoreIntegers(f, v, entries.Keys, entries.Values)
	}
	return entries, err
}

func (w *Walk) readGoMap(f bridge.Frame, v bridge.Value) (map[string]any, error) {
	if patched, ok, err := w.patchMap(v); ok {
		return patched, err
	}
	items := map[string]any{}
	err := w.eachEntry(f, v, "a map", func(key string, entry bridge.Value) (err error) {
		items[key], err = w.readAny(f, entry)
		return err
	})
	return items, err
}

// eachEntry visits the entries of a map. It skips undefined ones, as Lua has none and JSON.stringify drops
// them.
func (w *Walk) eachEntry(f bridge.Frame, v bridge.Value, want string, visit entryVisitor) error {
	if w.from.isOwn && w.from.Keys != nil {
		if ok, err := w.eachOwnKey(v, w.from.Lent, visit); ok {
			return err
		}
	}
	switch f.Kind(v) {
	case bridge.KindMap, bridge.KindEmpty:
		return w.eachKey(f, v, visit)
	case bridge.KindEntries:
		return w.eachOfMap(f, v, bridge.EntryName, visit)
	}
	if object := sharedStruct(f, v); object != nil {
		return w.eachField(f, object, visit)
	}
	return bridge.Expected(f, want, v)
}

type entryVisitor func(key string, entry bridge.Value) error

func (w *Walk) eachOfMap(
	f bridge.Frame, v bridge.Value, nameOf func(bridge.Frame, bridge.Entry) (string, error), visit entryVisitor,
) error {
	from := w.from
	entries, err := f.Entries(v)
	if err != nil {
		return err
	}
	if err := w.Enter(v, len(entries)); err != nil {
		return err
	}
	defer w.Leave()
	for _, entry := range entries {
		key, err := nameOf(f, entry)
		if err == nil {
			w.at = from.field(key, 0)
			err = w.visitEntry(f, key, entry.Value, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Walk) visitEntry(f bridge.Frame, key string, entry bridge.Value, visit entryVisitor) error {
	if err := w.Spend(len(key)); err != nil || entry != bridge.Unread && f.Kind(entry) == bridge.KindNil {
		return err
	}
	if err := visit(key, entry); err != nil {
		return bridge.WithinKey(err, key)
	}
	return nil
}

func (w *Walk) eachKey(f bridge.Frame, v bridge.Value, visit entryVisitor) error {
	from := w.from
	keys, err := f.Keys(v)
	if err != nil {
		return err
	}
	if err := w.Enter(v, len(keys)); err != nil {
		return err
	}
	defer w.Leave()
	for i, key := range keys {
		w.at = from.field(key, i)
		if err := w.visitEntry(f, key, f.Get(v, key), visit); err != nil {
			return err
		}
	}
	return nil
}

// sharedStruct returns the object if v is a host's struct with fields to show.
func sharedStruct(f bridge.Frame, v bridge.Value) *bridge.Object {
	if object := f.Object(v); object != nil && len(object.Class.Properties) > 0 {
		return object
	}
	return nil
}

// eachField lets a shared struct stand wherever a copy of it could.
func (w *Walk) eachField(f bridge.Frame, object *bridge.Object, visit entryVisitor) error {
	if err := w.Enter(object.Self, len(object.Class.Properties)); err != nil {
		return err
	}
	defer w.Leave()
	for _, property := range object.Class.Properties {
		key := f.Instance().Dialect.Spell(property.Name)
		entry, err := property.Get(f, object.Self)
		if err == nil && f.Kind(entry) != bridge.KindNil {
			w.at = place{}
			err = visit(key, entry)
		}
		if err != nil {
			return bridge.WithinKey(err, key)
		}
	}
	return nil
}

// markIntegers has a new container remember which of its values are wide integers. A list has no keys.
func markIntegers(f bridge.Frame, container bridge.Value, keys []string, values []any) {
	digits, ok := f.(bridge.DigitsFrame)
	var marks []bool
	for i := 0; ok && i < len(values); i++ {
		if wide, _ := values[i].(*big.Int); wide != nil {
			if marks == nil {
				marks = make([]bool, len(values))
			}
			marks[i] = true
		}
	}
	if marks != nil {
		digits.MarkIntegers(container, keys, marks)
	}
}

// restoreIntegers replaces the strings among a container's values that it remembers as wide integers.
func restoreIntegers(f bridge.Frame, container bridge.Value, keys []string, values []any) error {
	marks := bridge.Integers(f, container, keys)
	for i := range min(len(marks), len(values)) {
		if text, ok := values[i].(string); ok && marks[i] && len(text) <= MostDigits {
			if wide, ok := bridge.ParseWide(text); ok {
				values[i] = wide
			}
			if err := pollAfterDigits(f, len(text)); err != nil {
				return err
			}
		}
	}
	return nil
}

// pollAfterDigits checks the deadline if an integer of so many digits is slow to convert.
func pollAfterDigits(f bridge.Frame, digits int) error {
	const quick = 100
	if digits <= quick {
		return nil
	}
	return f.Instance().Context().Err()
}
