//go:build !unix

package stdlib

import (
	"time"

	lua "github.com/yuin/gopher-lua"
)

var started = time.Now()

// clock returns the time since the process began, as C's clock does on Windows.
func clock(L *lua.LState) int { return pushNumber(L, time.Since(started).Seconds()) }
