//go:build !unix

package proctree

import "os"

// Kill ends only the process itself, as there is no way here to find its children.
func Kill(process *os.Process) { _ = process.Kill() } // it may have gone already
