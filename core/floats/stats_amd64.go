//go:build !purego

package floats

import "golang.org/x/sys/cpu"

//go:generate go run -C ../internal/asmgen ./stats -out ../../floats/stats_amd64.s

//go:noescape
func addFiniteAVX2(columns *float64, row *float64, quartets int) (done int)

// addFinite takes in whole quartets of a row for as long as they are ordinary, and counts them.
func addFinite(columns []quartet, row []float64) (done int) {
	if !cpu.X86.HasAVX2 || len(row) < lanes {
		return 0
	}
	return addFiniteAVX2(&columns[0].count[0], &row[0], len(row)/lanes)
}
