package tensor

import "math"

// These are the portable versions of the kernels in kernel_amd64.s. Both add in the same order and fuse each product
// with its addition, so every processor gives the same bits.

// plainDot keeps eight running sums over whole groups of four terms, joins them, and then adds the last terms.
func plainDot[A, B float](a []A, b []B) float64 {
	var s [8]float64
	whole := len(a) &^ 3
	for i, x := range a[:whole] {
		s[i&7] = math.FMA(float64(x), float64(b[i]), s[i&7])
	}
	sum := ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
	for i := whole; i < len(a); i++ {
		sum = math.FMA(float64(a[i]), float64(b[i]), sum)
	}
	return sum
}

// plainDotRows sets each sum to the inner product of a row with query.
func plainDotRows[T float](sums []float64, rows []T, query []float64) {
	for i := range sums {
		sums[i] = plainDot(rows[i*len(query):][:len(query)], query)
	}
}

// plainDotDividedRows is plainDotRows after dividing each row, in 32 bits, by its divisor.
func plainDotDividedRows(sums []float64, rows []float32, query []float64, divisors []float32) {
	row := make([]float32, len(query))
	for i := range sums {
		for k, x := range rows[i*len(row):][:len(row)] {
			row[k] = x / divisors[i]
		}
		sums[i] = plainDot(row, query)
	}
}

// plainSquareRows sets each sum to the inner product of a row with itself.
func plainSquareRows(sums []float64, rows []float32, width int) {
	for i := range sums {
		row := rows[i*width:][:width]
		sums[i] = plainDot(row, row)
	}
}

// plainMultiplyPatch adds the product of two panels to a patch of sums, whose rows are stride apart.
func plainMultiplyPatch(sums []float64, stride int, left, right []float64, depth int) {
	for i := range patchRows {
		for j := 0; j < patchColumns; j += 4 {
			s := sums[i*stride+j:][:4]
			s0, s1, s2, s3 := s[0], s[1], s[2], s[3]
			for k := range depth {
				x, y := left[k*patchRows+i], right[k*patchColumns+j:][:4]
				s0, s1 = math.FMA(x, y[0], s0), math.FMA(x, y[1], s1)
				s2, s3 = math.FMA(x, y[2], s2), math.FMA(x, y[3], s3)
			}
			s[0], s[1], s[2], s[3] = s0, s1, s2, s3
		}
	}
}
