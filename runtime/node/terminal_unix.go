//go:build linux || darwin

package node

import "golang.org/x/sys/unix"

// keepLineEnds turns the processing of output on again after term.MakeRaw. Node's raw mode leaves it on, so that a line
// feed still returns the cursor.
func keepLineEnds(fd int) error {
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Oflag |= unix.OPOST
	return unix.IoctlSetTermios(fd, setTermios, settings)
}
