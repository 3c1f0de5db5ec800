//go:build unix

package stdlib

import (
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// clock returns the processor time of the process. The stock one returns wall-clock time:
// https://github.com/yuin/gopher-lua/issues/59
func clock(L *lua.LState) int {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		L.RaiseError("cannot read the processor time: %v", err)
	}
	return pushNumber(L, time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds())
}
