package bindings

import (
	"unsafe"

	"github.com/sennit/sennit/internal/bridge"
)

// slot says where in a bridge.Slot a value lies, for the few types that Go holds just as scripts do.
type slot[T any] struct {
	usable bool
	offset uintptr
}

var sampleSlot bridge.Slot

// inSlot takes the field of sampleSlot, so that the compiler checks its type.
func inSlot[T any](t Type[T], field *T) Type[T] {
	t.slot = slot[T]{true, uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&sampleSlot))}
	return t
}

func (s slot[T]) in(slots *bridge.Slots, index int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(&slots[index]), s.offset))
}

// quickly adds the way round the frame, if the result and every parameter have a slot.
func (m Member) quickly(call func(*bridge.Slots) error, usable ...bool) Member {
	quick := &bridge.Quick{Result: m.function.Result.Form, Call: call}
	for _, ok := range usable {
		if !ok {
			return m
		}
	}
	for _, param := range m.function.Params {
		quick.Params = append(quick.Params, param.Shape.Form)
	}
	m.function.Quick = quick
	return m
}
