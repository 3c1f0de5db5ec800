package hostvalue

import (
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

// FieldType returns the type of the field of struct t that a script knows by name, or nil if there is none.
func FieldType(d *bridge.Dialect, t reflect.Type, name string) reflect.Type {
	field := structOf(t).find(d, name)
	if field == nil {
		return nil
	}
	return t.FieldByIndex(field.index).Type
}
