//go:build !amd64 || purego

package utf

func convertVectors(_, _ []byte, _, _ Encoding) (read, written int)   { return 0, 0 }
func validVectors([]byte) int                                         { return 0 }
func tallyVectors(src []byte, _ Encoding) (c byteCounts, rest []byte) { return c, src }
