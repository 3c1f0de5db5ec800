package private

import "unsafe"

// RoomForResult is for the end of an iterator's native method that may have called the script. goja's `for await`
// grows the stack by two values before it calls next, and panics if a nested call has cut it back meanwhile.
func (m *Maker) RoomForResult() {
	l := &machineLayout
	machine := *l.machine.in(unsafe.Pointer(m.vm))
	for stack := l.stack.in(machine); len(*stack) < *l.sp.in(machine)+2; {
		*stack = append(*stack, nil)
	}
}
