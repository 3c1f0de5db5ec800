package tensor

import (
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for large values to be mapped in huge pages, as NumPy does. Otherwise the faults of a new
// result's small pages take several times as long as the arithmetic.
func preferHugePages[T float](values []T) {
	const least = 4 << 20
	size, page := len(values)*int(unsafe.Sizeof(T(0))), os.Getpagesize()
	if size < least || hugePagesDisabled() {
		return
	}
	start := unsafe.Pointer(&values[0])
	skipped := int(-uintptr(start) % uintptr(page))
	// This is only advice, which a kernel without huge pages refuses.
	_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[skipped:][:(size-skipped)/page*page], unix.MADV_HUGEPAGE)
}

// hugePagesDisabled reads the setting with which Go keeps huge pages out of its heap, and which our advice would undo.
func hugePagesDisabled() (disabled bool) {
	for setting := range strings.SplitSeq(os.Getenv("GODEBUG"), ",") {
		if value, ok := strings.CutPrefix(setting, "disablethp="); ok {
			disabled = value != "0"
		}
	}
	return disabled
}
