package stdlib

import (
	"os/exec"
	"path/filepath"

	"github.com/sennit/sennit/internal/sys/pathname"
)

// WorkingFolder returns the folder that a script has changed to, or "" while that is the process's own.
type WorkingFolder func() string

// Resolve returns the path to pass to the system. It is not cleaned, since ".." after a link is not the folder before
// it.
func (w WorkingFolder) Resolve(path string) string {
	if path == "" || pathname.IsRooted(path) {
		return path
	}
	if folder := w(); folder != "" {
		return folder + string(filepath.Separator) + path
	}
	return path
}

func (w WorkingFolder) shell(line string) *exec.Cmd {
	command := shell(line)
	command.Dir = w()
	return command
}
