package hostvalue

import (
	"math"
	"reflect"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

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
