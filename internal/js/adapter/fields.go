package adapter

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// FieldValues is the fast path for reading a plain object into a Go struct.
func (f *frame) FieldValues(v bridge.Value, names []string) ([]bridge.Value, bool) {
	object, ok := v.(*goja.Object)
	if !ok {
		return nil, false
	}
	fields, ok := private.FieldsOf(object)
	if !ok {
		return nil, false
	}
	values, found := f.fieldValues[:0], 0
	for _, name := range names {
		value, given := fields.Plain(name)
		if given {
			found++
		}
		if goja.IsUndefined(value) {
			value = nil
		}
		values = append(values, value)
	}
	f.fieldValues = values
	// A getter, an unknown key or a name that is not ASCII leaves the count short, and the caller then takes the slow
	// path.
	return values, found == fields.Len()
}
