//go:build !unix

package cleanup

import "os"

// KillTree ends only the process itself, since this system gives no way to find its children.
func KillTree(process *os.Process) { _ = process.Kill() } // it may have gone already
