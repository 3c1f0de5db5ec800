package hostvalue

import (
	"bytes"
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

// Relay carries a value through a chain of calls, as the only argument of each. From the first result on the value is
// the chain's own, so a later call changes a flat record in place, and copies nothing that is unchanged.
type Relay struct {
	// Value points to the value.
	Value any
	// Given says that the last call returned the next value, and Dropped that it returned false. Neither is set for
	// nothing, nor for true.
	Given, Dropped bool

	isOwn bool
	// target is what Value points to, and traits is found on first use.
	target reflect.Value
	traits *traits
	// text is the value as a string of Lua's, for as long as it is the same bytes. Those suit any VM.
	text bridge.Value
}

// Relayed is the type of result to ask of such a call. The result itself goes into the Relay.
type Relayed struct{}

func (w *Walk) writeRelay(r *Relay) (v bridge.Value, original reflect.Value, err error) {
	w.instance.Loans.Relay = r
	if !r.target.IsValid() {
		r.target = reflect.ValueOf(r.Value).Elem()
	}
	original = r.target
	switch value := r.Value.(type) {
	case *map[string]any:
		v, err = w.writeAnyMap(*value)
	case *[]byte:
		if !w.copiesBytes() {
			v, err = w.writeBytes(*value)
		} else if v = r.text; v == nil || len(*value) > w.instance.MaxBytes {
			v, err = w.writeBytes(*value)
			r.text = v
		}
	case *any:
		original = original.Elem()
		v, err = w.writeNamed(argumentName, *value)
	default:
		if r.traits == nil {
			r.traits = traitsOf(original.Type())
		}
		v, err = w.writeAs(original, r.traits)
	}
	return v, concrete(original), err
}

func (w *Walk) readRelay(v bridge.Value, r *Relay) (err error) {
	f := w.frame
	own := w.instance.Loans.Find(f.Identity(v))
	r.Given, r.Dropped = false, false
	if own == nil {
		if truth, ok := f.Bool(v); ok {
			r.Dropped = !truth
			return nil
		} else if data, ok := r.Value.(*[]byte); ok && r.isOwn {
			if now, ok := f.Bytes(v); ok && bytes.Equal(now, *data) {
				r.Given = true
				return nil
			}
		}
		if f.Kind(v).Absent() {
			return nil
		}
	}
	r.Given = true
	defer func() { r.isOwn = true }()
	target := r.target
	if own != nil && own.Flat && own.Keys != nil && own.Original.Kind() == target.Kind() &&
		f.Same(w.instance.Loans.Arguments()[0].Made, v) {
		w.inPlace = r.isOwn || target.Kind() == reflect.Struct
	}
	switch value := r.Value.(type) {
	case *map[string]any:
		var next map[string]any
		if err = w.readMapOfAny(v, &next); err == nil {
			*value = next
		}
		return err
	case *[]byte:
		if now, ok := f.Bytes(v); ok && len(now) > 0 {
			if !bytes.Equal(now, *value) {
				r.text = nil
			}
			*value, err = copyOf(w, now)
			return err
		}
		r.text = nil
	}
	if w.inPlace && target.Kind() == reflect.Struct {
		if ok, err := w.patchStruct(v, own, target, r.traits.info()); ok {
			return err
		}
	}
	w.inPlace = false
	next := reflect.New(target.Type()).Elem() // the value must stay as it is while the result is compared with it
	if err = w.read(v, next); err == nil {
		target.Set(next)
	}
	return err
}
