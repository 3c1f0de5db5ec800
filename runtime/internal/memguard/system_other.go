//go:build !linux

package memguard

// systemUsage knows of no memory but Go's own, and of no limit on the address space.
func systemUsage() (resident, unmapped int64) { return 0, unlimited }
