package adapter

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// record is a row or a like result of a Go function. It behaves as a plain object, and costs a third as much to make.
type record struct {
	keys   []string       // shared with other records, so copied before any change
	values []bridge.Value // nil for a field of source that has not been read
	source bridge.Fields
	frame  *frame
	// reshaped is set once the script has added a key, which may be any string.
	reshaped bool
	// few holds the values of a small record, and storage holds the object itself, so that a record is one allocation.
	few     [4]bridge.Value
	storage private.DynamicStorage
}

// widerRecord keeps a record of a few more fields to one allocation too.
type widerRecord struct {
	record
	more [8]bridge.Value
}

// NewLazyRecord makes a record that asks source for each field when the script first reads it.
func (f *frame) NewLazyRecord(keys []string, source bridge.Fields) bridge.Value {
	r := &record{keys: keys, source: source, frame: f}
	r.values = slices.Grow(r.few[:0], len(keys))[:len(keys)]
	return f.maker.Dynamic(&r.storage, r)
}

func (r *record) Has(key string) bool { return slices.Contains(r.keys, key) }
func (r *record) Keys() []string      { return r.keys }

func (r *record) Get(key string) goja.Value {
	i := slices.Index(r.keys, key)
	if i < 0 {
		return nil
	}
	if r.values[i] == nil {
		r.values[i] = r.frame.orThrow(r.source.Field(r.frame, i))
	}
	return r.values[i].(goja.Value)
}

func (r *record) Set(key string, value goja.Value) bool {
	if i := slices.Index(r.keys, key); i >= 0 {
		r.values[i] = value
	} else {
		r.keys, r.values = append(slices.Clip(r.keys), key), append(r.values, value)
		r.reshaped = true
	}
	return true
}

func (r *record) Delete(key string) bool {
	if i := slices.Index(r.keys, key); i >= 0 {
		for _, other := range r.keys {
			r.Get(other) // read every field now, since source knows them only by their original indexes
		}
		r.keys, r.values = slices.Delete(slices.Clone(r.keys), i, i+1), slices.Delete(r.values, i, i+1)
	}
	return true
}
