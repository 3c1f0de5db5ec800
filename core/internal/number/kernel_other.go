//go:build !amd64 || purego

package number

const hasKernel = false

func fillVector[T Float](_ []T, _ *Syntax, _ []byte, at, _ int) (n, next int) { return 0, at }
