package node

import (
	"fmt"

	"golang.org/x/sys/windows"
)

func init() {
	osFacts["release"] = func() (any, error) {
		version := windows.RtlGetVersion()
		return fmt.Sprintf("%d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber), nil
	}
}
