//go:build !amd64 || purego

package tensor

func dotRows32(sums []float64, rows []float32, query []float64) { plainDotRows(sums, rows, query) }

func dotRows64(sums, rows, query []float64) { plainDotRows(sums, rows, query) }

func dotDividedRows(sums []float64, rows []float32, query []float64, divisors []float32) {
	plainDotDividedRows(sums, rows, query, divisors)
}

func squareRows(sums []float64, rows []float32, width int) { plainSquareRows(sums, rows, width) }

func multiplyPatch[T float](sums []float64, stride int, left, right []T, depth int) {
	plainMultiplyPatch(sums, stride, left, right, depth)
}

func operateVectors[T float](_ operator, _, _, _ []T) int { return 0 }

func convertVectors[To, From float]([]To, []From) int { return 0 }

func foldVectors[T float](fold, *foldSpace, []T, grid) int { return 0 }

func exponentiate[T float](out, values []T) { plainExp(out, values) }
