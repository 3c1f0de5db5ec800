//go:build !linux && !darwin

package node

// keepLineEnds has nothing to do on Windows, where the mode of the input does not affect the output.
func keepLineEnds(int) error { return nil }
