package hostvalue

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

// A list, map or struct that comes back is known by its identity, wherever the script has put it. Any other value is
// compared with the one that was lent in the same place: under the same key or position of that container, or of the
// one that a new container has replaced, as in {...record}.

// ReadResult is Read for what a function returns, which may be one of the arguments from Lend.
func ReadResult(f bridge.Frame, v bridge.Value, target any) (err error) {
	if _, unwanted := target.(*struct{}); unwanted {
		return nil
	}
	walk := NewWalk(f)
	if err := walk.startResult(); err != nil {
		return err
	}
	if _, ok := target.(*Relayed); ok {
		err = walk.readRelay(v, walk.instance.Loans.Relay.(*Relay))
	} else {
		err = walk.readInto(v, target)
	}
	if err != nil {
		return bridge.Within(err, "the result")
	}
	return nil
}

// startResult saves the script's edits of shared structs, without which one of those would pass for unchanged.
func (w *Walk) startResult() error {
	w.isResult = true
	return w.instance.SaveAllEdits()
}

// place is where a part of a lent container was. The zero value is nowhere.
type place struct {
	in *bridge.Lent
	// key is used in a map or struct, and position is then only a hint.
	key      string
	position int
}

// find returns what was lent there.
func (p place) find() (_ bridge.Argument, ok bool) {
	if p.in == nil {
		return bridge.Argument{}, false
	}
	owner, position := underlying(p.in.Original), p.position
	if p.in.Keys != nil {
		position = positionOf(p.in, p.key, position)
	}
	if position < 0 || position >= len(p.in.Values) {
		return bridge.Argument{}, false
	}
	var part reflect.Value
	switch owner.Kind() {
	case reflect.Struct:
		part, _ = owner.FieldByIndexErr(structOf(owner.Type()).fields[position].index)
	case reflect.Map:
		if items, ok := owner.Interface().(map[string]any); ok {
			part = reflect.ValueOf(items[p.key])
		} else if key := reflect.New(owner.Type().Key()).Elem(); parseKey(p.key, key) == nil {
			part = owner.MapIndex(key)
		}
	case reflect.Slice, reflect.Array:
		if position < owner.Len() { // a Go function may have changed the original during the call
			part = owner.Index(position)
		}
	}
	return bridge.Argument{Made: p.in.Values[position], Original: concrete(part)}, true
}

// positionOf returns -1 for a key that was not lent.
func positionOf(from *bridge.Lent, key string, hint int) int {
	const few = 16
	if hint < len(from.Keys) && from.Keys[hint] == key {
		return hint
	} else if len(from.Keys) <= few || underlying(from.Original).Kind() == reflect.Struct {
		return slices.Index(from.Keys, key)
	} else if position, found := slices.BinarySearch(from.Keys, key); found {
		return position
	}
	return -1
}

// origin is the lent container that a script's value is, or stands in the place of.
type origin struct {
	*bridge.Lent
	// isOwn is false if the script has made the value.
	isOwn bool
}

// item and field give the place of a part.
func (o origin) item(position int) place {
	if o.Lent == nil || o.Keys != nil {
		return place{}
	}
	return place{in: o.Lent, position: position}
}

func (o origin) field(key string, hint int) place {
	if o.Lent == nil || o.Keys == nil {
		return place{}
	}
	return place{o.Lent, key, hint}
}

var (
	anyType     = reflect.TypeFor[any]()
	anyMapType  = reflect.TypeFor[map[string]any]()
	anyListType = reflect.TypeFor[[]any]()
)

// mayRecall reports whether a value that is being read could be one that was lent.
func (w *Walk) mayRecall() bool {
	last := w.instance.Loans.Last()
	return w.isResult || last != nil && last.Original.IsValid() && !w.dataOnly
}

// recall returns a copy of the Go value that v was made from, if v is unchanged and that value suits the target.
// Otherwise it returns the value to read, which is v unless that is bridge.Unread, and sets w.from to its origin.
func (w *Walk) recall(v bridge.Value, target reflect.Type) (kept reflect.Value, _ bridge.Value, err error) {
	f, loans := w.frame, &w.instance.Loans
	w.from = origin{}
	if v == bridge.Unread {
		if kept, v, err = w.recallUnread(target); v == nil || err != nil {
			return kept, nil, err
		}
	}
	identity := f.Identity(v)
	if own := loans.Find(identity); own != nil && own.Original.IsValid() {
		w.from = origin{own, true}
		// Reading the parts gives the same as a copy would, unless that is nil, or its type is not known to the target.
		t := own.Original.Type()
		if len(own.Values) == 0 || target.Kind() == reflect.Interface && t != anyMapType && t != anyListType {
			if kept = suited(own.Original, target); kept.IsValid() && !w.isUnchanged(v, own) {
				kept = reflect.Value{}
			}
		}
	} else {
		kept = w.recallByPlace(v, identity != 0, target)
	}
	if kept.IsValid() {
		if kept, err = w.clone(kept); err == errNoCopy { // as inside an error, whose parts the script has not seen
			return reflect.Value{}, v, nil
		}
	}
	return kept, v, err
}

// recallUnread returns either a copy of the field at w.at or, if the target cannot hold that, the field as the script
// would have got it.
func (w *Walk) recallUnread(target reflect.Type) (kept reflect.Value, v bridge.Value, err error) {
	lent, _ := w.at.find()
	if !lent.Original.IsValid() {
		return reflect.Zero(target), nil, nil
	} else if kept = suited(lent.Original, target); kept.IsValid() {
		if kept, err = w.clone(kept); err != errNoCopy {
			return kept, nil, err
		}
	}
	if _, err := w.frame.Keys(w.at.in.Made); err != nil { // this makes every field that can be made
		return reflect.Value{}, nil, err
	}
	if lent, _ = w.at.find(); lent.Made == bridge.Unread {
		lent.Made, err = w.write(lent.Original) // for its error
	}
	return reflect.Value{}, lent.Made, err
}

// recallByPlace is recall for a value that is not itself a lent container.
func (w *Walk) recallByPlace(v bridge.Value, mayHaveParts bool, target reflect.Type) (kept reflect.Value) {
	f := w.frame
	var candidates []bridge.Argument
	if w.isResult && w.depth == 0 {
		// The sum of two arguments often equals one of them, and its type must not depend on that. Nor must a result of
		// nil become an interface that holds a nil pointer.
		candidates = w.instance.Loans.Arguments()
		if kind := f.Kind(v); kind.Absent() || kind == bridge.KindNumber && len(candidates) > 1 {
			return kept
		}
	} else if lent, ok := w.at.find(); ok {
		candidates = []bridge.Argument{lent}
	}
	isContainer := mayHaveParts && len(candidates) > 0 && f.Object(v) == nil
	for _, lent := range candidates {
		switch {
		case lent.Made == bridge.Unread || !lent.Original.IsValid():
		case isContainer:
			if w.from.Lent = w.instance.Loans.Find(f.Identity(lent.Made)); w.from.Lent != nil {
				return kept
			}
		case suited(lent.Original, target).IsValid() && w.isSameLeaf(v, lent):
			return suited(lent.Original, target)
		}
	}
	return kept
}

// suited returns the value, or what it points to, if the target can hold that. Otherwise it returns the zero Value.
func suited(x reflect.Value, target reflect.Type) reflect.Value {
	if x.Type().AssignableTo(target) {
		return x
	} else if x.Kind() == reflect.Pointer && x.Type().Elem() == target && !traitsOf(target).isSharedByPointer() {
		return x.Elem()
	}
	return reflect.Value{}
}

// isSameLeaf compares a value that has no parts with the one that was lent. Typed arrays and handles can change in
// place, and cross a pipe as copies, so it compares their contents.
func (w *Walk) isSameLeaf(v bridge.Value, lent bridge.Argument) bool {
	f, x := w.frame, underlying(lent.Original)
	if x.Kind() == reflect.Slice && x.Type().Elem().Kind() == reflect.Uint8 && !traitsOf(x.Type()).text {
		data, ok := f.Bytes(v)
		kind := f.Kind(v)
		isBytes := kind == bridge.KindString || kind == bridge.KindBytes && f.ElementKind(v) == reflect.Uint8
		return ok && isBytes && bytes.Equal(data, x.Bytes())
	}
	if x.Kind() == reflect.Struct && x.Type() == reflect.TypeFor[floats.Vector]() {
		now, ok := f.Vector(v)
		before := x.Interface().(floats.Vector)
		return ok && now.Bits() == before.Bits() && slices.Equal(now.F64, before.F64) && slices.Equal(now.F32, before.F32)
	}
	if made, now := f.Object(lent.Made), f.Object(v); made != nil {
		isShared := lent.Original.Kind() != reflect.Struct
		return now != nil && now.Identity() == made.Identity() &&
			(isShared || reflect.DeepEqual(underlying(reflect.ValueOf(now.Self)).Interface(), x.Interface()))
	}
	return f.Identity(lent.Made) == 0 && f.Same(lent.Made, v) && canComeBack(x)
}

// canComeBack is false of what has no copy, and of a function, since a worker can only give a callback for one.
func canComeBack(x reflect.Value) bool {
	switch x.Kind() {
	case reflect.Struct:
		return !traitsOf(x.Type()).noCopy
	case reflect.Func:
		return x.IsNil()
	}
	return true
}

// isUnchanged reports whether a lent container, at any depth, still has the parts that it was made with.
func (w *Walk) isUnchanged(v bridge.Value, from *bridge.Lent) bool {
	f := w.frame
	if w.changed[from.Identity] || !canComeBack(underlying(from.Original)) {
		return false
	} else if w.Spend(0) != nil { // the reading that follows fails too
		return false
	}
	isSame := func(at place, now bridge.Value) bool {
		made := from.Values[at.position]
		if now == bridge.Unread || made == bridge.Unread {
			return now == made
		} else if from.Flat {
			return f.Same(made, now)
		} else if part := w.instance.Loans.Find(f.Identity(made)); part != nil {
			return part.Identity == f.Identity(now) && w.isUnchangedPart(now, part)
		}
		lent, _ := at.find()
		return w.isSameLeaf(now, lent)
	}
	if from.Keys == nil {
		same := (f.Kind(v) == bridge.KindList || f.Kind(v) == bridge.KindEmpty) && f.Len(v) == len(from.Values)
		for i := 0; same && i < len(from.Values); i++ {
			same = isSame(place{in: from, position: i}, f.Item(v, i))
		}
		return same
	}
	same := true
	peeked, _ := w.eachLentField(v, from, func(at place, now bridge.Value) error {
		same = same && at.position >= 0 && isSame(at, now)
		return nil
	})
	return peeked && same
}

// isUnchangedPart notes a change, since reading the part asks again. That would take quadratic time for a deep value.
func (w *Walk) isUnchangedPart(v bridge.Value, from *bridge.Lent) bool {
	if w.isUnchanged(v, from) {
		return true
	} else if w.changed == nil {
		w.changed = map[uint64]bool{}
	}
	w.changed[from.Identity] = true
	return false
}
