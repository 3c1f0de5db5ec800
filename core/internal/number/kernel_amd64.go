//go:build !purego

package number

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../asmgen ./floats -out ../number/kernel_amd64.s -pkg number

var hasKernel = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// fillVector is Fill for the ordinary numbers that have a separator at or before
// last. It reads from text[at-MarginBefore] up to text[last+MarginAfter].
func fillVector[T Float](dst []T, s *Syntax, text []byte, at, last int) (n, next int) {
	powersOnce.Do(computePowers)
	// The scheduler cannot preempt assembly, so one call of the kernel reads at most 64 KiB.
	last = min(last, at+1<<16)
	if out := unsafe.Pointer(unsafe.SliceData(dst)); isNarrow[T]() {
		return fill32AVX2((*float32)(out), len(dst), &text[0], at, last, &s.ends, s.decimal, s.runs)
	} else {
		return fill64AVX2((*float64)(out), len(dst), &text[0], at, last, &s.ends, s.decimal, s.runs)
	}
}

//go:noescape
func fill32AVX2(dst *float32, room int, text *byte, at, last int, ends *[16]byte, decimal byte, runs bool) (n, next int)

//go:noescape
func fill64AVX2(dst *float64, room int, text *byte, at, last int, ends *[16]byte, decimal byte, runs bool) (n, next int)
