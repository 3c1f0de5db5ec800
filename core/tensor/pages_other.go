//go:build !linux

package tensor

func preferHugePages[T float]([]T) {}
