//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"fmt"
	"runtime"
)

// Available says why this system has no sandbox.
func Available() error {
	return fmt.Errorf("that takes Linux on amd64 or arm64, and this is %s on %s", runtime.GOOS, runtime.GOARCH)
}

// Enter fails as Available does.
func Enter() error { return Available() }
