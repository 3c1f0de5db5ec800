// Package cleanup removes what a stopped script would leave behind: its temporary files, and the processes that it
// started. The files are tracked for the whole process, so that a command which must exit while a script is still
// running can remove them and report their names.
package cleanup

import (
	"slices"
	"sync"
	"sync/atomic"
)

// StopSignal is the signal that has stopped the sennit command's script, or 0. The script's programs get it too.
var StopSignal atomic.Int32

// File is a registered temporary file.
type File struct {
	// path is the name that the file would have had once complete.
	path   string
	remove func()
}

var (
	mutex sync.Mutex
	open  = map[*File]bool{}
)

// RegisterFile notes a file that remove deletes. Any goroutine must be able to call remove.
func RegisterFile(path string, remove func()) *File {
	file := &File{path, remove}
	mutex.Lock()
	defer mutex.Unlock()
	open[file] = true
	return file
}

// Register notes some other change that undo takes back, such as a terminal's mode. RemoveFiles calls it too.
func Register(undo func()) *File { return RegisterFile("", undo) }

// Forget unregisters a file that has been renamed into place or removed.
func (f *File) Forget() {
	mutex.Lock()
	defer mutex.Unlock()
	delete(open, f)
}

// RemoveFiles deletes every registered file, and returns the names that they would have had once complete.
func RemoveFiles() (paths []string) {
	mutex.Lock()
	defer mutex.Unlock()
	for file := range open {
		file.remove()
		if file.path != "" {
			paths = append(paths, file.path)
		}
	}
	clear(open)
	slices.Sort(paths)
	return paths
}
