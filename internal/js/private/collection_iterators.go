package private

import (
	"errors"
	"reflect"

	"github.com/dop251/goja"
)

// Remaining is the entries that an iterator of a Map or Set has not yet yielded.
type Remaining struct {
	// Class is "Map" or "Set".
	Class string
	// Keys and Values say which parts of an entry it gives.
	Keys, Values bool
	next         reflect.Value
}

var iteratedClasses = map[string]string{"mapIterObject": "Map", "setIterObject": "Set"}

// RemainingIn looks into an iterator of a Map or Set without advancing it. It returns nil for any other object.
func RemainingIn(iterator *goja.Object) *Remaining {
	self := implementation(iterator)
	class, ok := iteratedClasses[self.Type().Name()]
	if !ok {
		return nil
	}
	const keys, values = 0, 1
	kind := fieldNamed(self, "kind").Int()
	r := &Remaining{Class: class, Keys: kind != values, Values: kind != keys}
	cursor := fieldNamed(self, "iter").Elem()
	if !cursor.IsValid() || fieldNamed(cursor, "m").IsNil() {
		return r
	}
	// The entry that was yielded last may have been deleted since, which clears its key. If so, step back to a live
	// one.
	last := fieldNamed(cursor, "cur").Elem()
	for last.IsValid() && fieldNamed(last, "key").IsNil() {
		last = fieldNamed(last, "iterPrev").Elem()
	}
	if last.IsValid() {
		r.next = fieldNamed(last, "iterNext").Elem()
	} else {
		r.next = fieldNamed(fieldNamed(cursor, "m").Elem(), "iterFirst").Elem()
	}
	return r
}

// Entries yields each key and value, which for a Set are the same. No script code may run meanwhile.
func (r *Remaining) Entries(yield func(key, value goja.Value) bool) {
	for entry := r.next; entry.IsValid(); entry = fieldNamed(entry, "iterNext").Elem() {
		key := *privateField[goja.Value](entry, "key")
		value := key
		if r.Class == "Map" {
			value = *privateField[goja.Value](entry, "value")
		}
		if !yield(key, value) {
			return
		}
	}
}

func checkCollectionIterators(vm *goja.Runtime) error {
	samples := evaluate(vm, `(map => {
		const values = map.values(); values.next(); map.delete(1)
		return [values, new Set([5]).entries()]
	})(new Map([[1, 2], [3, 4]]))`)
	values, entries := RemainingIn(samples.GetIdx(0).(*goja.Object)), RemainingIn(samples.GetIdx(1).(*goja.Object))
	seen := ""
	for _, remaining := range []*Remaining{values, entries} {
		for key, value := range remaining.Entries {
			seen += key.String() + value.String()
		}
	}
	if seen != "3455" || values.Keys || !values.Values || !entries.Keys || !entries.Values {
		return errors.New("its iterators of Map and Set work in another way")
	}
	return nil
}
