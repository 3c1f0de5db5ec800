//go:build unix

package worker

import (
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// passFiles returns the numbers that the files will have in the child.
func passFiles(command *exec.Cmd, files []*os.File) (string, error) {
	const firstExtra = 3
	command.ExtraFiles = files
	numbers := make([]string, len(files))
	for i := range files {
		numbers[i] = strconv.Itoa(firstExtra + i)
	}
	return strings.Join(numbers, ","), nil
}

// adoptFile keeps the file from any program that the script starts, which would hold the pipe open.
func adoptFile(descriptor uintptr) *os.File {
	syscall.CloseOnExec(int(descriptor))
	return os.NewFile(descriptor, "host")
}

func identify(info fs.FileInfo) fileIdentity {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return fileIdentity{uint64(stat.Dev), uint64(stat.Ino)} //nolint:unconvert // their types differ between systems
	}
	return fileIdentity{}
}
