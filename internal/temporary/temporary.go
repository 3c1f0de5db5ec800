// Package temporary tracks the temporary files of the whole process. A command that must exit while a script
// is still running uses it to remove them and to report their names.
package temporary

import (
	"slices"
	"sync"
)

// File is a registered temporary file.
type File struct {
	// path is the name that the file was to take.
	path   string
	remove func()
}

var (
	mutex sync.Mutex
	open  = map[*File]bool{}
)

// Register notes a file that remove deletes. Any goroutine must be able to call remove.
func Register(path string, remove func()) *File {
	file := &File{path, remove}
	mutex.Lock()
	defer mutex.Unlock()
	open[file] = true
	return file
}

// Forget unregisters a file that has been renamed into place or removed.
func (f *File) Forget() {
	mutex.Lock()
	defer mutex.Unlock()
	delete(open, f)
}

// RemoveAll deletes every registered file, and gives the names that they were to take.
func RemoveAll() (paths []string) {
	mutex.Lock()
	defer mutex.Unlock()
	for file := range open {
		file.remove()
		paths = append(paths, file.path)
	}
	clear(open)
	slices.Sort(paths)
	return paths
}
