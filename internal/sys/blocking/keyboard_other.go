//go:build !unix

package blocking

// awaitKeys returns at once, since Ctrl-C already ends a read of the Windows console.
func awaitKeys(int) bool { return true }
