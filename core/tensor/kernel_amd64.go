//go:build !purego

package tensor

import "golang.org/x/sys/cpu"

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
func multiplyPatchAVX2(sums *float64, stride int, left, right *float64, depth int)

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

func multiplyPatch(sums []float64, stride int, left, right []float64, depth int) {
	if !hasKernels {
		plainMultiplyPatch(sums, stride, left, right, depth)
		return
	}
	_, _, _ = sums[(patchRows-1)*stride+patchColumns-1], left[depth*patchRows-1], right[depth*patchColumns-1]
	multiplyPatchAVX2(&sums[0], stride, &left[0], &right[0], depth)
}
