//go:build !windows

package files

// replace closes the temporary file, and puts it in the place of the old one.
func (t *target) replace() error { return t.rename() }
