//go:build !unix

package bridge

// descriptorLimit is how many files the process may have open, up to upperBound.
func descriptorLimit(upperBound int) int { return upperBound }
