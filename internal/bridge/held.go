package bridge

import "reflect"

// Held estimates the bytes that a handle keeps alive. It also returns the Go value if that is one of ours which
// nothing is changing, and whose bytes the caller must add. The host, or a reader's goroutines, may be changing any other.
func (o *Object) Held() (bytes int, still any) {
	const writersBuffer, goroutine = 64 << 10, 8 << 10
	bytes = int(reflect.TypeFor[Object]().Size())
	if o.Class.Value != nil || o.Class.Serial && o.resource == nil && !o.busy.Load() {
		return bytes, o.Self
	}
	if self := reflect.TypeOf(o.Self); self != nil && self.Kind() == reflect.Pointer {
		bytes += int(self.Elem().Size())
	}
	if task, ok := o.Self.(*Task); ok && task.Ready() {
		return bytes + task.resultBytes, nil
	} else if o.Class.Call != nil && !o.hasEnded() { // a host's sequence
		return bytes + goroutine, nil
	} else if !o.Class.Serial || o.resource == nil || o.hasEnded() {
		return bytes, nil
	} else if reader, ok := o.Self.(interface{ BufferedBytes() int }); ok {
		return bytes + reader.BufferedBytes(), nil
	}
	return bytes + writersBuffer, nil
}

// HeldFunctions yields the script's functions that Go code has been given, until a collection shows that it has dropped
// them.
func (c *callbacks) HeldFunctions(yield func(Value) bool) {
	for _, held := range c.targets {
		if target := held.Value(); target != nil && !yield(target.function) {
			return
		}
	}
}
