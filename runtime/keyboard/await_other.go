//go:build !unix

package keyboard

// awaitKeys need not wait, as Ctrl-C ends a read of the Windows console.
func awaitKeys(int) bool { return true }
