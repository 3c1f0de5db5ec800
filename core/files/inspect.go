package files

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// Info describes a file. Where the system keeps no such thing, a time is that of the last
// modification, the count of links is 1, and any other number is 0.
type Info struct {
	Mode                        fs.FileMode
	Size                        int64
	Modified, Accessed, Changed time.Time
	Device, Inode, Links        uint64
	User, Group                 uint32
	// Born is when the file was made. On Linux that takes a further call, which only POSIX and File.Stat make.
	Born time.Time
	// Represents is the number of the device that a special file stands for.
	Represents uint64
	// Blocks is the room that it takes, in units of 512 bytes. BlockSize is the best size for a read or write.
	Blocks, BlockSize int64
}

// inspect is queryPath for a path that a script has given: it checks the grant first, and words the error.
func inspect[T any](a Access, path, verb string,
	anywhere func(string) (T, error), within func(fs.FS, string) (T, error),
) (found T, err error) {
	switch {
	case !a.All && a.Read == nil:
		return found, notGranted(path, "reading files", "std.ReadFrom")
	case path == "":
		return found, failure(path, verb, errEmptyPath)
	}
	found, err = queryPath(a, filepath.ToSlash(path), anywhere, within)
	return found, wrap(path, verb, err)
}

// Stat describes path, or the link itself unless follow is set. It gives nil if there is no such file, or under
// POSIX the error that says why.
func (a Access) Stat(path string, follow bool) (*Info, error) {
	found, err := a.stat(path, "examine", follow)
	if isMissing(err) && !a.POSIX {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	info := describe(found)
	if a.POSIX {
		a.addBirthAt(info, path)
	}
	return info, nil
}

func (a Access) stat(path, verb string, follow bool) (fs.FileInfo, error) {
	anywhere, within := os.Lstat, fs.Lstat
	if follow || wantsFolder(path) {
		anywhere, within = os.Stat, fs.Stat
	}
	found, err := inspect(a, path, verb, anywhere, within)
	if err == nil && wantsFolder(path) && !found.IsDir() {
		return nil, failure(path, verb, syscall.ENOTDIR)
	}
	return found, err
}

func describe(found fs.FileInfo) *Info {
	info := &Info{Mode: found.Mode(), Size: found.Size(), Modified: found.ModTime(), Links: 1}
	info.Accessed, info.Changed, info.Born = info.Modified, info.Modified, info.Modified
	addSystemFields(info, found)
	return info
}

// List gives the sorted names in a folder, with the hidden ones.
func (a Access) List(path string) ([]string, error) {
	names, err := a.list(path)
	slices.Sort(names)
	return names, err
}

// list gives the names in the system's order.
func (a Access) list(path string) ([]string, error) {
	// Opening a pipe would wait for a writer.
	if found, err := a.stat(path, "list", true); err != nil {
		return nil, err
	} else if !found.IsDir() {
		return nil, failure(path, "list", syscall.ENOTDIR)
	}
	return inspect(a, path, "list", func(name string) ([]string, error) { return namesIn(everywhere{}, name, 0) },
		namesWithin)
}

func namesWithin(fsys fs.FS, name string) ([]string, error) {
	// A host's own FS may hide names in its ReadDir, so only one that is known to be the disk is read directly.
	if dir, local := blocking.Locate(fsys, name); dir != nil {
		return namesIn(dir, local, 0)
	}
	entries, err := fs.ReadDir(fsys, name)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// ReadLink gives the text of a symbolic link. Within a granted folder an absolute one is refused,
// since it would tell where the host keeps its files.
func (a Access) ReadLink(path string) (string, error) {
	const verb = "read the link"
	if wantsFolder(path) {
		_, err := a.stat(path, verb, true)
		return "", cmp.Or(err, failure(path, verb, syscall.EINVAL))
	}
	target, err := inspect(a, path, verb, os.Readlink, fs.ReadLink)
	if err == nil && !a.All && pathname.IsRooted(target) {
		return "", outside(path)
	}
	return target, err
}

// RealPath gives the absolute path of an existing file, without links. A granted folder is called /sandbox.
func (a Access) RealPath(path string) (string, error) {
	const verb = "resolve"
	if a.All {
		if _, err := a.stat(path, verb, true); err != nil {
			return "", err
		}
		resolved, err := realPathOnDisk(path)
		return resolved, wrap(path, verb, err)
	}
	if a.Read == nil || path == "" {
		_, err := a.stat(path, verb, true)
		return "", err
	}
	name, _ := confine(path)
	resolved, err := resolveWithin(a.Read, name, false)
	if err != nil {
		return "", failure(path, verb, err)
	}
	return filepath.Join(pathname.Sandbox, resolved), nil
}

func realPathOnDisk(path string) (string, error) {
	// Links are resolved first, since making a path absolute also cleans it.
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	if pathname.IsRooted(resolved) || filepath.VolumeName(resolved) != "" {
		return filepath.Abs(resolved)
	}
	current, err := pathname.WorkingFolder()
	return filepath.Join(current, resolved), err
}
