package jsvm

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
)

// thrownReader looks inside thrown values. It is a bridge.CauseReader and a wire.ObjectReader.
type thrownReader struct{ m *machine }

// keepThrown gives failure a copy of the thrown value, and the value's causes.
func (m *machine) keepThrown(failure *script.Error, value goja.Value) {
	reader := thrownReader{m}
	_ = m.try(func() error { // if a script's code gets in the way, the failure stands as it is
		if causes, ok := bridge.FollowCauses[goja.Value](reader, value).(*bridge.Causes); ok {
			failure.Cause = causes
		}
		return nil
	})
	snapshot := new(wire.Snapshot)
	if m.try(func() error { return m.binding.FromJS("", value, snapshot.Target(reader)) }) == nil {
		failure.Thrown = snapshot
	}
}

func (r thrownReader) Next(value goja.Value) (goja.Value, bool) {
	object, ok := value.(*goja.Object)
	if !ok || private.OwnProperty(object, "cause") != private.Data {
		return nil, false
	}
	cause := object.Get("cause")
	return cause, cause != nil && !goja.IsUndefined(cause) && !goja.IsNull(cause)
}

// GoError returns the Go error behind a thrown value, or nil. It also unwraps goja's own GoError, which the functions
// that a setup has added throw.
func (r thrownReader) GoError(value goja.Value) error {
	err := adapter.Cause(value)
	if err == nil && len(r.m.engine.Setups) > 0 && isError(value) {
		return r.m.rethrow(value).Unwrap()
	}
	return err
}

func (r thrownReader) Describe(value goja.Value) bridge.Cause {
	cause := bridge.Cause{Message: "a value that has no text"}
	_ = r.m.try(func() error { // if formatting the value fails, the message above stands
		cause.Message = r.m.thrownMessage(value)
		return nil
	})
	if isError(value) {
		cause.Stack = r.m.addPosition(new(script.Error), r.m.rethrow(value).Stack()).Stack
	}
	return cause
}

func (r thrownReader) ErrorKeys(v bridge.Value) (keys []string, ok bool) {
	object, ok := v.(*goja.Object)
	if !ok || !isError(object) {
		return nil, false
	}
	keys = private.EnumerableNames(object)
	for _, hidden := range []string{"message", "name", "cause"} {
		if !slices.Contains(keys, hidden) && private.Property(object, hidden) == private.Data {
			keys = append(keys, hidden)
		}
	}
	return keys, true
}

func (r thrownReader) IsGetter(v bridge.Value, key string) bool {
	return private.OwnProperty(v.(*goja.Object), key) == private.Accessor
}
