package hostvalue

import (
	"encoding"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

// Read fills what target points to from a script's value. Everything is copied.
func Read(f bridge.Frame, v bridge.Value, target any) error {
	walk := NewWalk(f)
	return walk.readInto(v, target)
}

// readInto has a fast path without reflection for the most common types.
func (w *Walk) readInto(v bridge.Value, target any) (err error) {
	f := w.frame
	switch target := target.(type) {
	case nil, *struct{}:
		return nil
	case *string:
		*target, err = bridge.ReadText(f, v)
		return err
	case *float64:
		*target, err = bridge.ReadFloat(f, v)
		return err
	case *map[string]any:
		return w.readMapOfAny(v, target)
	case *[]byte:
		if shared, ok := f.Bytes(v); ok && len(shared) > 0 {
			*target, err = copyOf(w, shared)
			return err
		}
	case PortableTarget:
		return target.ReadScript(f, v)
	}
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fault.New(fault.Argument, "the result needs a pointer to go into, not %T", target)
	}
	return w.read(v, pointer.Elem())
}

func (w *Walk) readMapOfAny(v bridge.Value, target *map[string]any) (err error) {
	if own := w.instance.Loans.Find(w.frame.Identity(v)); own != nil && len(own.Keys) > 0 {
		w.from = origin{own, true}
		*target, err = w.readGoMap(w.frame, v)
		return err
	}
	read := new(map[string]any) // the caller's target need not escape to the heap
	err = w.read(v, reflect.ValueOf(read).Elem())
	*target = *read
	return err
}

func (w *Walk) read(v bridge.Value, target reflect.Value) error {
	return w.readAs(v, target, traitsOf(target.Type()))
}

// readAs is read for a caller that has the type's traits at hand.
func (w *Walk) readAs(v bridge.Value, target reflect.Value, of *traits) error {
	f := w.frame
	if w.mayRecall() && (!of.scalar || v == bridge.Unread) {
		kept, now, err := w.recall(v, target.Type())
		if err == nil && kept.IsValid() {
			target.Set(kept)
		}
		if v = now; err != nil || kept.IsValid() {
			return err
		}
	}
	if of.scalar {
		err := w.readScalar(v, target)
		if err != nil && w.assignObject(f.Object(v), target) {
			return nil
		}
		return err
	}
	switch target.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func:
		if f.Kind(v).Absent() {
			target.SetZero()
			return nil
		}
	case reflect.Struct:
		if target.Type() == reflect.TypeFor[struct{}]() {
			return nil // the caller wants no result
		}
	}
	if object := f.Object(v); object != nil {
		if target.Kind() == reflect.Struct || object.Class.Copied { // the struct is copied, and must have its edits
			if err := w.instance.SaveEdits(); err != nil {
				return err
			}
		}
		if w.assignObject(object, target) {
			return nil
		}
	}
	if of.text {
		return w.readTextual(v, target)
	}
	switch target.Kind() {
	case reflect.Interface:
		if target.NumMethod() > 0 {
			return bridge.Expected(f, "a host's "+target.Type().String(), v)
		}
		found, err := w.readChanged(f, v)
		if err == nil {
			target.Set(reflect.ValueOf(found))
		}
		return err
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return w.read(v, target.Elem())
	case reflect.Slice, reflect.Array:
		return w.readList(v, target)
	case reflect.Map:
		return w.readMap(v, target)
	case reflect.Struct:
		if of.declared != nil {
			return bridge.Expected(f, "a "+of.declared.Shape.Name, v)
		}
		if vector, ok := f.Vector(v); ok && target.Type() == reflect.TypeFor[floats.Vector]() {
			target.Set(reflect.ValueOf(floats.Vector{F64: slices.Clone(vector.F64), F32: slices.Clone(vector.F32)}))
			return w.Spend(vector.Len() * vector.Bits() / 8)
		}
		return w.readStruct(v, target, of)
	case reflect.Func:
		if t := target.Type(); isSequence(t) && t.In(0).NumIn() == 1 && f.Kind(v) != bridge.KindFunction {
			return w.readSequence(v, target)
		}
		return readFunc(f, v, target)
	}
	if target.Type() == reflect.TypeFor[time.Duration]() {
		return w.readDuration(v, target)
	}
	return unsupported(target.Type())
}

func (w *Walk) assignObject(object *bridge.Object, target reflect.Value) bool {
	if object == nil {
		return false
	}
	self := reflect.ValueOf(goValueOf(object))
	if self.Kind() == reflect.Pointer && (self.Type().Elem() == target.Type() ||
		w.inField && object.Class.Copied && self.Type().Elem().AssignableTo(target.Type())) {
		self = self.Elem()
	}
	if !self.Type().AssignableTo(target.Type()) {
		return false
	}
	target.Set(self)
	return true
}

func (w *Walk) readTextual(v bridge.Value, target reflect.Value) error {
	if target.Type() == reflect.TypeFor[time.Time]() && w.frame.Kind(v) == bridge.KindDate {
		moment, err := readDate(w.frame, v)
		target.Set(reflect.ValueOf(moment))
		return err
	}
	text, err := w.readText(w.frame, v)
	if wide, ok := w.frame.BigInt(v); ok {
		text, err = wide.String(), w.Spend(wide.BitLen()/8)
	} else if w.frame.Kind(v) == bridge.KindNumber && target.Type() == reflect.TypeFor[big.Int]() {
		var number int64
		number, err = bridge.ReadInt(w.frame, v, math.MinInt64, math.MaxInt64)
		text = strconv.FormatInt(number, 10)
	}
	if err != nil {
		return err
	}
	if isWideNumber(target.Type()) && len(text) > MostDigits {
		return fault.New(fault.Limit, "a number may have at most %d digits; pass a longer one as a string or bytes",
			MostDigits)
	}
	if err := target.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)); err != nil {
		return fault.New(fault.Argument, "%s is not a %s: %v", fault.Quote(text), target.Type(), err).Because(err)
	}
	return nil
}

func isWideNumber(t reflect.Type) bool { return t.PkgPath() == "math/big" }

func (w *Walk) readScalar(v bridge.Value, target reflect.Value) error {
	f := w.frame
	switch kind := target.Kind(); {
	case kind == reflect.Float64:
		number, err := bridge.ReadFloat(f, v)
		target.SetFloat(number)
		return err
	case kind == reflect.Int:
		number, err := bridge.ReadInt(f, v, math.MinInt, math.MaxInt)
		target.SetInt(number)
		return err
	case kind == reflect.Bool:
		truth, err := bridge.ReadBool(f, v)
		target.SetBool(truth)
		return err
	case kind == reflect.String:
		text, err := w.readText(f, v)
		target.SetString(text)
		return err
	case target.CanInt():
		high := int64(math.MaxInt64) >> (64 - target.Type().Bits())
		number, err := bridge.ReadInt(f, v, -high-1, high)
		target.SetInt(number)
		return err
	case target.CanUint() && target.Type().Bits() == 64:
		id, err := bridge.ReadID(f, v)
		target.SetUint(id)
		return err
	case target.CanUint():
		number, err := bridge.ReadInt(f, v, 0, int64(math.MaxInt64)>>(63-target.Type().Bits()))
		target.SetUint(uint64(number))
		return err
	case target.CanFloat():
		number, err := bridge.ReadFloat(f, v)
		if target.OverflowFloat(number) {
			return fault.New(fault.Argument, "%g is too large for a 32-bit float", number)
		}
		target.SetFloat(number)
		return err
	}
	return unsupported(target.Type())
}

func unsupported(t reflect.Type) error {
	return fault.New(fault.Argument, "a Go %s cannot pass to or from a script", t)
}

func (w *Walk) readList(v bridge.Value, target reflect.Value) error {
	f := w.frame
	kind := f.Kind(v)
	if target.Kind() == reflect.Slice && target.Type().Elem().Kind() == reflect.Uint8 && kind != bridge.KindList &&
		kind != bridge.KindEmpty {
		shared, err := bridge.ReadBytes(f, v)
		if err != nil {
			return err
		}
		data, err := copyOf(w, shared)
		target.SetBytes(data)
		return err
	}
	from := w.from
	count, item := bridge.Items(f, kind, v)
	if item == nil {
		return bridge.Expected(f, "a list", v)
	}
	if err := w.Enter(v, count); err != nil {
		return err
	}
	defer w.Leave()
	if target.Kind() == reflect.Slice {
		if err := w.Spend(count * max(int(target.Type().Elem().Size())-bridge.ItemSize, 0)); err != nil {
			return err
		}
		target.Set(reflect.MakeSlice(target.Type(), count, count))
	} else if count != target.Len() {
		return fault.New(fault.Argument, "expected a list of %d items, got %d", target.Len(), count)
	}
	of := traitsOf(target.Type().Elem())
	for i := range count {
		w.at = from.item(i)
		if err := w.readAs(item(i), target.Index(i), of); err != nil {
			return bridge.WithinItem(f, err, i)
		}
	}
	return nil
}

func (w *Walk) readMap(v bridge.Value, target reflect.Value) error {
	t := target.Type()
	if t == anyMapType {
		if patched, ok, err := w.patchMap(v); ok {
			target.Set(reflect.ValueOf(patched))
			return err
		}
	}
	target.Set(reflect.MakeMap(t))
	of := traitsOf(t.Elem())
	visit := func(name string, entry bridge.Value) error {
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if err := parseKey(name, key); err != nil {
			return err
		}
		err := w.readAs(entry, item, of)
		target.SetMapIndex(key, item)
		return err
	}
	if t.Key().Kind() != reflect.String && w.frame.Kind(v) == bridge.KindEntries {
		return w.eachOfMap(w.frame, v, integerKeyNamer(), visit)
	}
	return w.eachEntry(w.frame, v, "a map", visit)
}

// integerKeyNamer spells the keys of one Map as those of an object would be, for parseKey.
func integerKeyNamer() func(bridge.Frame, bridge.Entry) (string, error) {
	seen := map[string]bool{}
	return func(f bridge.Frame, entry bridge.Entry) (name string, err error) {
		if wide, ok := f.BigInt(entry.Key); ok && wide.BitLen() <= 64 {
			name = wide.String()
		} else if f.Kind(entry.Key) == bridge.KindString {
			name, err = bridge.EntryName(f, entry)
		} else {
			var number int64
			number, err = bridge.ReadInt(f, entry.Key, math.MinInt64, math.MaxInt64)
			name, err = strconv.FormatInt(number, 10), bridge.Within(err, "a key of the Map")
		}
		if err == nil && seen[name] {
			err = fault.New(fault.Argument, "the Map has the key %s twice, in two types; use one", fault.Quote(name))
		}
		seen[name] = true
		return name, err
	}
}

// parseKey takes integer keys as decimal strings, as JSON does.
func parseKey(name string, key reflect.Value) error {
	var err error
	switch {
	case key.Kind() == reflect.String:
		key.SetString(name)
	case key.CanInt():
		var number int64
		number, err = strconv.ParseInt(name, 10, key.Type().Bits())
		key.SetInt(number)
	case key.CanUint():
		var number uint64
		number, err = strconv.ParseUint(name, 10, key.Type().Bits())
		key.SetUint(number)
	default:
		return unsupported(reflect.MapOf(key.Type(), reflect.TypeFor[any]()))
	}
	if err != nil {
		return fault.New(fault.Argument, "expected a key that is a Go %s", key.Type())
	}
	return nil
}

func (w *Walk) readStruct(v bridge.Value, target reflect.Value, of *traits) error {
	dialect, info := w.instance.Dialect, of.info()
	if info.distinctNames && w.from.Lent == nil {
		if values, ok := w.frame.FieldValues(v, info.names(dialect)); ok {
			return w.readFields(v, values, target, info)
		}
	}
	if own := w.from.Lent; w.from.isOwn && underlying(own.Original).Type() == target.Type() && !of.noCopy {
		target.Set(underlying(own.Original)) // for the fields that scripts do not see
		if ok, err := w.patchStruct(v, own, target, info); ok {
			return err
		}
		clearVisible(target, info)
	}
	return w.eachEntry(w.frame, v, "a record", func(key string, entry bridge.Value) error {
		field := info.find(dialect, key)
		if field == nil {
			return bridge.Unknown("field", key, info.names(dialect))
		}
		if w.leavesEmbeddedNil(entry, target, field) {
			return nil
		}
		slot, err := field.settable(target)
		if err != nil {
			return err
		}
		return w.readAs(entry, slot, field.traits)
	})
}

// leavesEmbeddedNil reports whether a value is the null that scripts get for a field of a nil embedded struct.
// Reading it back leaves that struct nil.
func (w *Walk) leavesEmbeddedNil(v bridge.Value, owner reflect.Value, field *structField) bool {
	if len(field.index) == 1 || v == bridge.Unread || !w.frame.Kind(v).Absent() {
		return false
	}
	_, err := owner.FieldByIndexErr(field.index)
	return err != nil
}

// readFields fills a struct from the result of Reader.FieldValues.
func (w *Walk) readFields(v bridge.Value, borrowed []bridge.Value, target reflect.Value, info *structInfo) error {
	var few [8]bridge.Value
	values := append(few[:0], borrowed...)
	clear(borrowed)
	if err := w.Enter(v, len(values)); err != nil {
		return err
	}
	defer w.Leave()
	for i, value := range values {
		field := &info.fields[i]
		if value == nil || w.leavesEmbeddedNil(value, target, field) {
			continue
		}
		slot, err := field.settable(target)
		if err == nil {
			w.at = place{}
			err = w.readAs(value, slot, field.traits)
		}
		if err != nil {
			return bridge.WithinKey(err, w.instance.Dialect.Spell(field.name))
		}
	}
	return nil
}

// readDate returns UTC, since a Date has no zone.
func readDate(f bridge.Frame, date bridge.Value) (time.Time, error) {
	milliseconds := f.UnixMilli(date)
	if math.IsNaN(milliseconds) {
		return time.Time{}, fault.New(fault.Argument, "the Date is invalid; check what it was made from")
	}
	return time.UnixMilli(int64(milliseconds)).UTC(), nil
}

// readDuration takes nanoseconds, which in Lua may be a string of digits, or text such as "500ms".
func (w *Walk) readDuration(v bridge.Value, target reflect.Value) error {
	err := w.readScalar(v, target)
	if _, wrongType := err.(*bridge.WrongType); !wrongType {
		return err
	}
	if w.frame.Kind(v) != bridge.KindString {
		return bridge.Expected(w.frame, `a duration such as "500ms", or an integer of nanoseconds`, v)
	}
	text, err := w.readText(w.frame, v)
	if err != nil {
		return err
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return fault.New(fault.Argument,
			`%s is not a duration; write one such as "500ms" or "1h30m", with h the largest unit`,
			fault.Quote(text))
	}
	target.SetInt(int64(duration))
	return nil
}
