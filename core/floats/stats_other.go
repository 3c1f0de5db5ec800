//go:build !amd64 || purego

package floats

func addFinite([]quartet, []float64) (done int) { return 0 }
