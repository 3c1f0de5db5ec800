//go:build !windows

package pathname

import "path/filepath"

func systemZone() string {
	path, _ := filepath.EvalSymlinks("/etc/localtime") // without the file there is no name
	return path
}
