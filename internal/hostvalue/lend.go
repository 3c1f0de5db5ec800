package hostvalue

import (
	"errors"
	"reflect"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Lend is Write for the next argument of the running call. It remembers what each part was made from, for ReadResult,
// and leaves the large fields of maps and structs until the script reads them.
func Lend(f bridge.Frame, x any) (v bridge.Value, err error) {
	walk, original := NewWalk(f), reflect.ValueOf(x)
	walk.lending = true
	if relay, ok := x.(*Relay); ok {
		v, original, err = walk.writeRelay(relay)
	} else {
		v, err = walk.writeNamed(argumentName, x)
	}
	if err != nil {
		return nil, bridge.Within(err, argumentName)
	}
	walk.instance.Loans.AddArgument(bridge.Argument{Made: v, Original: original})
	return v, nil
}

const argumentName = "an argument"

// remember records a new container, and returns it. start is what had been spent before it.
func (w *Walk) remember(
	made bridge.Value, x reflect.Value, keys []string, values []bridge.Value, flat bool, start int,
) bridge.Value {
	if w.lending {
		lent := w.instance.Loans.Add(made, w.frame.Identity(made))
		lent.Original, lent.Keys, lent.Values, lent.Flat, lent.Size = x, keys, values, flat, w.spent-start
	}
	return made
}

// rememberPointer records that the container which has just been made was reached through a pointer.
func (w *Walk) rememberPointer(made bridge.Value, pointer reflect.Value) {
	if last := w.instance.Loans.Last(); w.lending && last != nil && last.Identity == w.frame.Identity(made) {
		last.Original = pointer
	}
}

// room returns memory for the values of a map or struct.
func (w *Walk) room(count int) []bridge.Value {
	if w.lending && !w.inCopy {
		return w.instance.Loans.Room(count)
	}
	return make([]bridge.Value, count)
}

// unreadFields is the bridge.Fields of a map or struct. It holds copies, since a script may keep the container after
// the call, when the host is free to change the originals.
type unreadFields struct {
	keys   []string
	values []bridge.Value
	left   map[int]unreadField
	// container is the identity of the script's value, once that has been made.
	container uint64
}

// unreadField has either a copy of the field, or the reason why it cannot be made.
type unreadField struct {
	copied reflect.Value
	err    error
}

func (u *unreadFields) add(index int, field unreadField) bridge.Value {
	if u.left == nil {
		u.left = map[int]unreadField{}
	}
	u.left[index] = field
	return bridge.Unread
}

// writePart writes a field of a map or struct, or else adds it to later and returns bridge.Unread. Besides a large
// field it leaves one with text that the language cannot hold, which is no fault unless the script reads it.
func (w *Walk) writePart(later *unreadFields, index int, x reflect.Value, of *traits) (bridge.Value, error) {
	atOnce := w.atOnce
	if w.lending && !atOnce && !w.instance.Remote && !w.instance.CountsMemory && isLarge(x) {
		if copied, ok := w.copyForLater(x); ok {
			return later.add(index, unreadField{copied: copied}), nil
		}
		w.atOnce = true // to try again at each level would take quadratic time
	}
	v, err := w.writeAs(x, of)
	w.atOnce = atOnce
	if err != nil && w.lending && isBadText(err) {
		return later.add(index, unreadField{err: err}), nil
	}
	return v, err
}

// isLarge reports whether a value has so many parts that a copy in Go, which is far cheaper, is worth the chance that
// the script reads it after all. Bytes are only copied in any case.
func isLarge(x reflect.Value) bool {
	const many = 8
	switch x = underlying(x); x.Kind() {
	case reflect.Slice, reflect.Array:
		return x.Len() >= many && x.Type().Elem().Kind() != reflect.Uint8
	case reflect.Map:
		return x.Len() >= many
	}
	return false
}

// underlying follows an interface and a pointer. It returns the zero Value if it meets a nil.
func underlying(x reflect.Value) reflect.Value {
	if x = concrete(x); x.Kind() == reflect.Pointer {
		return x.Elem()
	}
	return x
}

// concrete is underlying for an interface alone.
func concrete(x reflect.Value) reflect.Value {
	if x.Kind() == reflect.Interface {
		return x.Elem()
	}
	return x
}

func isBadText(err error) bool {
	failure, ok := errors.AsType[*fault.Error](err)
	return ok && failure.Code == fault.Encoding
}

// copyForLater returns false, and spends nothing, for a value that has to be written at once. That then finds the fault,
// if there is one.
func (w *Walk) copyForLater(x reflect.Value) (_ reflect.Value, ok bool) {
	if w.inCopy {
		return x, true
	}
	trial := *w
	trial.forLater = true
	x = pointerToCopy(x).Elem()
	if trial.cloneInPlace(x) != nil {
		return x, false
	}
	w.spent, w.leeway, w.spentAtPoll = trial.spent, trial.leeway, trial.spentAtPoll
	return x, true
}

// newPartial makes a container of which writePart has left some fields.
func (w *Walk) newPartial(
	x reflect.Value, keys []string, values []bridge.Value, later *unreadFields,
) (bridge.Value, error) {
	source := &unreadFields{keys: keys, values: slices.Clone(values), left: later.left}
	made, err := w.frame.NewPartial(keys, values, source)
	if err != nil {
		return nil, err
	}
	source.container = w.frame.Identity(made)
	return w.remember(made, x, keys, source.values, false, w.spent), nil
}

func (u *unreadFields) Field(f bridge.Frame, index int) (v bridge.Value, err error) {
	walk, field := NewWalk(f), u.left[index]
	walk.lending, walk.inCopy, walk.depth = true, true, 1
	write := func() { v, err = walk.write(field.copied) }
	if loans := &walk.instance.Loans; field.err != nil {
		err = field.err
	} else if u.container == 0 {
		write()
	} else {
		loans.Extend(loans.Find(u.container), write)
	}
	if err != nil {
		return nil, bridge.Within(bridge.WithinKey(err, u.keys[index]), argumentName)
	}
	u.values[index] = v
	delete(u.left, index)
	return v, nil
}
