package hostvalue

import (
	"maps"
	"reflect"
	"slices"

	"github.com/sennit/sennit/internal/bridge"
)

// eachLentField visits the fields that a lent map or struct has now, with the position -1 if they are new, and those
// that it has lost, with the frame's Nothing. It visits none, and returns false, if only Keys and Get can read them.
func (w *Walk) eachLentField(
	v bridge.Value, from *bridge.Lent, visit func(at place, now bridge.Value) error,
) (peeked bool, err error) {
	f, scratch := w.frame, scratchOf(w.instance)
	start := len(scratch.pairs)
	defer scratch.release(start)
	if scratch.pairs, peeked = f.Peek(v, 0, scratch.pairs); !peeked {
		return false, nil
	}
	seen, next := make([]bool, len(from.Keys)), 0
	for _, pair := range scratch.pairs[start:] {
		position := positionOf(from, pair.Key, next)
		if position >= 0 {
			seen[position], next = true, position+1
		}
		if pair.Value == bridge.Unread && (position < 0 || from.Values[position] != bridge.Unread) {
			pair.Value = f.Get(v, pair.Key) // only a script that forges the mark gets here
		}
		if err := visit(place{from, pair.Key, position}, pair.Value); err != nil {
			return true, err
		}
	}
	for position := 0; position < len(seen) && err == nil; position++ {
		if !seen[position] {
			err = visit(place{from, from.Keys[position], position}, f.Nothing())
		}
	}
	return true, err
}

// eachOwnKey is eachKey for a lent map or struct.
func (w *Walk) eachOwnKey(v bridge.Value, from *bridge.Lent, visit entryVisitor) (peeked bool, err error) {
	if err := w.Enter(v, len(from.Keys)); err != nil {
		return true, err
	}
	defer w.Leave()
	return w.eachLentField(v, from, func(at place, now bridge.Value) error {
		w.at = origin{Lent: from}.field(at.key, max(at.position, 0))
		return w.visitEntry(w.frame, at.key, now, visit)
	})
}

// eachChange is the fast path of eachOwnKey, for a flat record that has all of its keys still, in their order. It visits
// only the fields that are changed, or new with the position -1. Otherwise it visits none, and returns false.
func (w *Walk) eachChange(
	v bridge.Value, from *bridge.Lent, visit func(key string, position int, now bridge.Value) error,
) (ok bool, err error) {
	if !isPatchable(from) {
		return false, nil
	}
	f, scratch := w.frame, scratchOf(w.instance)
	changed, count, ok := f.Compare(v, from.Keys, from.Values)
	if !ok {
		return false, nil
	} else if changed == 0 && count == len(from.Keys) {
		return true, w.Spend(from.Size)
	}
	start, spent := len(scratch.pairs), w.spent
	defer scratch.release(start)
	if count > len(from.Keys) {
		if scratch.pairs, ok = f.Peek(v, len(from.Keys), scratch.pairs); !ok {
			return false, nil
		}
	}
	added := scratch.pairs[start:]
	if slices.ContainsFunc(added, func(pair bridge.Pair) bool { return pair.Value == bridge.Unread }) {
		return false, nil
	}
	if err := w.Enter(v, count); err != nil {
		return true, err
	}
	defer w.Leave()
	w.at = place{}
	for position := 0; changed != 0 && err == nil; position, changed = position+1, changed>>1 {
		if key := from.Keys[position]; changed&1 != 0 {
			err = visit(key, position, f.Get(v, key))
		}
	}
	for i := 0; i < len(added) && err == nil; i++ {
		err = visit(added[i].Key, -1, added[i].Value)
	}
	if unchanged := from.Size - (w.spent - spent); err == nil && unchanged > 0 {
		err = w.Spend(unchanged)
	}
	return true, err
}

func isPatchable(from *bridge.Lent) bool {
	const most = 64 // the bits of what Compare returns
	return from.Flat && len(from.Keys) > 0 && len(from.Keys) <= most
}

// patchMap is the fast path of readGoMap and readMap. It copies the host's map, and converts only the changes.
func (w *Walk) patchMap(v bridge.Value) (patched map[string]any, ok bool, err error) {
	from := w.from
	if !from.isOwn || !isPatchable(from.Lent) || from.Original.Type() != anyMapType {
		return nil, false, nil
	}
	if patched = from.Original.Interface().(map[string]any); len(patched) != len(from.Keys) {
		return nil, false, nil // a Go function has changed it during the call
	}
	if !w.inPlace {
		patched = maps.Clone(patched)
	}
	w.inPlace = false
	ok, err = w.eachChange(v, from.Lent, func(key string, _ int, now bridge.Value) (err error) {
		if w.frame.Kind(now) == bridge.KindNil {
			delete(patched, key)
			return nil
		}
		w.at = place{}
		if err = w.Spend(len(key)); err == nil {
			patched[key], err = w.readAny(w.frame, now)
		}
		if err != nil {
			return bridge.WithinKey(err, key)
		}
		return nil
	})
	return patched, ok, err
}

// patchStruct is the fast path of readStruct, for a target that already equals the struct that v was made from.
func (w *Walk) patchStruct(v bridge.Value, from *bridge.Lent, target reflect.Value, info *structInfo) (bool, error) {
	w.inPlace = false
	return w.eachChange(v, from, func(key string, position int, now bridge.Value) (err error) {
		isAbsent := w.frame.Kind(now) == bridge.KindNil
		if position < 0 && isAbsent {
			return nil
		} else if position < 0 {
			return bridge.WithinKey(bridge.Unknown("field", key, from.Keys), key)
		}
		field := &info.fields[position]
		if slot := target.Field(field.index[0]); isAbsent {
			slot.SetZero()
		} else if err := w.readAs(now, slot, field.traits); err != nil {
			return bridge.WithinKey(err, key)
		}
		return nil
	})
}

// clearVisible leaves in a new copy of a struct only what scripts do not see.
func clearVisible(owner reflect.Value, info *structInfo) {
	for i := range info.fields {
		if field, ok := info.fields[i].detached(owner); ok {
			field.SetZero()
		}
	}
}
