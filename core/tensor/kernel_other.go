//go:build !amd64 || purego

package tensor

func dotRows32(sums []float64, rows []float32, query []float64) { plainDotRows(sums, rows, query) }

func dotRows64(sums, rows, query []float64) { plainDotRows(sums, rows, query) }

func dotDividedRows(sums []float64, rows []float32, query []float64, divisors []float32) {
	plainDotDividedRows(sums, rows, query, divisors)
}

func squareRows(sums []float64, rows []float32, width int) { plainSquareRows(sums, rows, width) }

func multiplyPatch(sums []float64, stride int, left, right []float64, depth int) {
	plainMultiplyPatch(sums, stride, left, right, depth)
}
