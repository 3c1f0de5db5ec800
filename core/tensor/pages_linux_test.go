package tensor

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hasHugeAdvice reports whether the kernel lists the flag "hg" for the mapping that holds an address.
func hasHugeAdvice(address uintptr) bool {
	inside := false
	for line := range strings.Lines(string(must(os.ReadFile("/proc/self/smaps")))) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &to); err == nil {
			inside = from <= address && address < to
		} else if inside && strings.HasPrefix(line, "VmFlags:") {
			return strings.Contains(line, " hg")
		}
	}
	return false
}

func TestHugePagesObeyGODEBUG(t *testing.T) {
	const size = 8 << 20
	for setting, want := range map[string]bool{
		"": true, "disablethp=1": false, "gctrace=0,disablethp=1": false, "disablethp=1,disablethp=0": true,
	} {
		t.Run(setting, func(t *testing.T) {
			t.Setenv("GODEBUG", setting)
			// The heap would keep the advice that earlier tests gave.
			memory := must(unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON))
			defer func() { _ = unix.Munmap(memory) }()
			start := unsafe.Pointer(&memory[0])
			preferHugePages(unsafe.Slice((*float32)(start), size/4))
			got := hasHugeAdvice(uintptr(start))
			if unix.Madvise(memory, unix.MADV_HUGEPAGE) != nil || !hasHugeAdvice(uintptr(start)) {
				t.Skip("this system takes no advice about huge pages")
			}
			if got != want {
				t.Errorf("asking for huge pages is %v, want %v", got, want)
			}
		})
	}
}
