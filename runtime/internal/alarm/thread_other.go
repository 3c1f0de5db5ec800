//go:build !linux

package alarm

import "time"

// Without cgo, macOS lets no thread read another's clock, and that of Windows moves in steps of 16 ms. So a call is
// charged for the time that it spends outside its waits.

type thread struct{}

func currentThread() thread       { return thread{} }
func hasThreadClock() bool        { return false }
func (thread) cpu() time.Duration { return 0 }
