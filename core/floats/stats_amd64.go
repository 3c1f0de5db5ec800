//go:build !purego

package floats

import "golang.org/x/sys/cpu"

//go:generate go run -C ../internal/asmgen ./stats -out ../../floats/stats_amd64.s

//go:noescape
func addFiniteAVX2(columns *float64, row *float64, quartets int) (done int)

// addFinite adds a row four columns at a time, until it meets values that need the slow path. It returns how
// many groups of four it has added.
func addFinite(columns []quartet, row []float64) (done int) {
	if !cpu.X86.HasAVX2 || len(row) < lanes {
		return 0
	}
	return addFiniteAVX2(&columns[0].count[0], &row[0], len(row)/lanes)
}
