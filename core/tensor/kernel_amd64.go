//go:build !purego

package tensor

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../internal/asmgen ./tensor -out ../../tensor/kernel_amd64.s

var hasKernels = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// The kernels check no bounds, and need counts above 0. So each caller indexes the last value that will be touched.

//go:noescape
func dotRows32AVX2(sums *float64, rows *float32, query *float64, count, width int)

//go:noescape
func dotRows64AVX2(sums *float64, rows *float64, query *float64, count, width int)

//go:noescape
func dotDividedRowsAVX2(sums *float64, rows *float32, query *float64, divisors *float32, count, width int)

//go:noescape
func squareRowsAVX2(sums *float64, rows *float32, count, width int)

//go:noescape
func multiplyPatch32AVX2(sums *float64, stride int, left, right *byte, depth int)

//go:noescape
func multiplyPatch64AVX2(sums *float64, stride int, left, right *byte, depth int)

//go:noescape
func operate32AVX2(op operator, out, a, b *byte, count int)

//go:noescape
func operate64AVX2(op operator, out, a, b *byte, count int)

//go:noescape
func convertTo32AVX2(out, values *byte, count int)

//go:noescape
func convertTo64AVX2(out, values *byte, count int)

//go:noescape
func exp32AVX2(out, values, constants *byte, count int)

//go:noescape
func exp64AVX2(out, values, constants *byte, count int)

//go:noescape
func fold32AVX2(op fold, totals, lost, centres *float64, values *byte, stride, rows, columns int)

//go:noescape
func fold64AVX2(op fold, totals, lost, centres *float64, values *byte, stride, rows, columns int)

//go:noescape
func foldLanes32AVX2(op fold, totals, lost, centres *float64, values *byte, stride, rows, columns int)

//go:noescape
func foldLanes64AVX2(op fold, totals, lost, centres *float64, values *byte, stride, rows, columns int)

func dotRows32(sums []float64, rows []float32, query []float64) {
	if !hasKernels {
		plainDotRows(sums, rows, query)
		return
	}
	_ = rows[len(sums)*len(query)-1]
	dotRows32AVX2(&sums[0], &rows[0], &query[0], len(sums), len(query))
}

func dotRows64(sums, rows, query []float64) {
	if !hasKernels {
		plainDotRows(sums, rows, query)
		return
	}
	_ = rows[len(sums)*len(query)-1]
	dotRows64AVX2(&sums[0], &rows[0], &query[0], len(sums), len(query))
}

func dotDividedRows(sums []float64, rows []float32, query []float64, divisors []float32) {
	if !hasKernels {
		plainDotDividedRows(sums, rows, query, divisors)
		return
	}
	_, _ = rows[len(sums)*len(query)-1], divisors[len(sums)-1]
	dotDividedRowsAVX2(&sums[0], &rows[0], &query[0], &divisors[0], len(sums), len(query))
}

func squareRows(sums []float64, rows []float32, width int) {
	if !hasKernels {
		plainSquareRows(sums, rows, width)
		return
	}
	_ = rows[len(sums)*width-1]
	squareRowsAVX2(&sums[0], &rows[0], len(sums), width)
}

// addressOf returns the address of the first of count values, having checked that there are so many.
func addressOf[T float](values []T, count int) *byte {
	_ = values[count-1]
	return (*byte)(unsafe.Pointer(&values[0]))
}

// wholeVectors returns how many of count values the kernels can take.
func wholeVectors(count int) int {
	if !hasKernels {
		return 0
	}
	return count &^ 7
}

func multiplyPatch[T float](sums []float64, stride int, left, right []T, depth int) {
	_ = sums[(patchRows-1)*stride+patchColumns[T]()-1]
	a, b := addressOf(left, (patchRows-1)*tileDepth+depth), addressOf(right, depth*patchColumns[T]())
	switch {
	case !hasKernels:
		plainMultiplyPatch(sums, stride, left, right, depth)
	case isNarrow[T]():
		multiplyPatch32AVX2(&sums[0], stride, a, b, depth)
	default:
		multiplyPatch64AVX2(&sums[0], stride, a, b, depth)
	}
}

// operateVectors does the start of operate's work, and returns how many values that was.
func operateVectors[T float](op operator, out, a, b []T) int {
	count := wholeVectors(len(out))
	switch {
	case count == 0:
	case isNarrow[T]():
		operate32AVX2(op, addressOf(out, count), addressOf(a, count), addressOf(b, count), count)
	default:
		operate64AVX2(op, addressOf(out, count), addressOf(a, count), addressOf(b, count), count)
	}
	return count
}

// convertVectors is operateVectors for convert, between different widths.
func convertVectors[To, From float](to []To, from []From) int {
	count := wholeVectors(len(to))
	switch {
	case count == 0:
	case isNarrow[To]():
		convertTo32AVX2(addressOf(to, count), addressOf(from, count), count)
	default:
		convertTo64AVX2(addressOf(to, count), addressOf(from, count), count)
	}
	return count
}

// foldVectors is operateVectors for foldTable, and returns a number of columns.
func foldVectors[T float](op fold, s *foldSpace, values []T, g grid) int {
	columns := wholeVectors(g.columns)
	if g.step == 1 {
		columns &^= stripWidth - 1
	} else if g.stride != 1 {
		return 0
	}
	if columns == 0 {
		return 0
	}
	_ = s.totals[columns-1]
	totals, lost, centres := &s.totals[0], &s.lost[0], &s.centres[0]
	switch table := addressOf(values, (g.rows-1)*g.stride+(columns-1)*g.step+1); {
	case g.step == 1 && isNarrow[T]():
		fold32AVX2(op, totals, lost, centres, table, g.stride, g.rows, columns)
	case g.step == 1:
		fold64AVX2(op, totals, lost, centres, table, g.stride, g.rows, columns)
	case isNarrow[T]():
		foldLanes32AVX2(op, totals, lost, centres, table, g.step, g.rows, columns)
	default:
		foldLanes64AVX2(op, totals, lost, centres, table, g.step, g.rows, columns)
	}
	return columns
}

func exponentiate[T float](out, values []T) {
	if !hasKernels {
		plainExp(out, values)
		return
	}
	count := wholeVectors(len(out))
	switch {
	case count == 0:
	case isNarrow[T]():
		exp32AVX2(addressOf(out, count), addressOf(values, count), (*byte)(unsafe.Pointer(&exp32)), count)
	default:
		exp64AVX2(addressOf(out, count), addressOf(values, count), (*byte)(unsafe.Pointer(exp64())), count)
	}
	if count < len(out) { // One more vector is quicker than the plain version of the last few.
		var last [8]T
		copy(last[:], values[count:len(out)])
		exponentiate(last[:], last[:])
		copy(out[count:], last[:])
	}
}
