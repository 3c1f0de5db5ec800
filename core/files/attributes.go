package files

import (
	"io/fs"
	"os"
)

// attributes is a file's metadata: all that belongs to it apart from its content.
type attributes struct {
	info     fs.FileInfo
	extended map[string][]byte
}

// readAttributes also checks that the file may be written, since a rename asks only the folder's permission.
func readAttributes(dir folder, name string, info fs.FileInfo) (*attributes, error) {
	file, err := dir.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	extended, err := readExtended(file)
	return &attributes{info, extended}, err
}

// applyTo applies the attributes to a file. It must come after the last write, which would clear the set-user-ID
// and set-group-ID bits.
func (a *attributes) applyTo(file *os.File) error {
	mode := keepOwner(file, a.info)
	if err := writeExtended(file, a.extended); err != nil {
		return err
	}
	_ = file.Chmod(mode) // fails on file systems that have no permissions
	return nil
}
