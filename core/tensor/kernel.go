package tensor

import (
	"math"
	"runtime"
)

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

// plainMultiplyPatch adds the product of two panels to a patch of sums, whose rows are stride apart. In 32 bits it adds
// up the terms at that width first.
func plainMultiplyPatch[T float](sums []float64, stride int, left, right []T, depth int) {
	columns := patchColumns[T]()
	for i := range patchRows {
		row := left[i*tileDepth:][:depth]
		for j := 0; j < columns; j += 4 {
			s := sums[i*stride+j:][:4]
			if isNarrow[T]() {
				var s0, s1, s2, s3 float32
				for k, x := range row {
					x, y := float32(x), right[k*columns+j:][:4]
					s0, s1 = fma32(x, float32(y[0]), s0), fma32(x, float32(y[1]), s1)
					s2, s3 = fma32(x, float32(y[2]), s2), fma32(x, float32(y[3]), s3)
				}
				s[0], s[1], s[2], s[3] = s[0]+float64(s0), s[1]+float64(s1), s[2]+float64(s2), s[3]+float64(s3)
				continue
			}
			s0, s1, s2, s3 := s[0], s[1], s[2], s[3]
			for k, x := range row {
				x, y := float64(x), right[k*columns+j:][:4]
				s0, s1 = math.FMA(x, float64(y[0]), s0), math.FMA(x, float64(y[1]), s1)
				s2, s3 = math.FMA(x, float64(y[2]), s2), math.FMA(x, float64(y[3]), s3)
			}
			s[0], s[1], s[2], s[3] = s0, s1, s2, s3
		}
	}
}

// fma32 is math.FMA in 32 bits.
func fma32(x, y, z float32) float32 {
	if runtime.GOARCH == "arm64" {
		return x*y + z // The compiler fuses these.
	}
	// The product is exact in 64 bits. An inexact sum is made odd, so that rounding it again does no harm; see Boldo and
	// Melquiond, "Emulation of FMA and correctly rounded sums".
	sum, lost := addExactly(float64(x)*float64(y), 0, float64(z))
	bits := math.Float64bits(sum)
	if math.Abs(lost) > 0 {
		bits = (bits - (bits^math.Float64bits(lost))>>63) | 1
	}
	return float32(math.Float64frombits(bits))
}
