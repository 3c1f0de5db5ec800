package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sennit/sennit/internal/pathname"
)

// Info describes a file. Where the system keeps no such thing, a time is that of the last
// modification, the count of links is 1, and any other number is 0.
type Info struct {
	Mode                        fs.FileMode
	Size                        int64
	Modified, Accessed, Changed time.Time
	Device, Inode, Links        uint64
	User, Group                 uint32
}

// inspect is queryPath with the checks and the wording that a script's own path needs.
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

// Stat describes path, or the link itself unless follow is set. It gives nil if there is no such file.
func (a Access) Stat(path string, follow bool) (*Info, error) {
	found, err := a.stat(path, "examine", follow)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return describe(found), nil
}

func (a Access) stat(path, verb string, follow bool) (fs.FileInfo, error) {
	wantsFolder := trimSeparators(path) != path
	anywhere, within := os.Lstat, fs.Lstat
	if follow || wantsFolder {
		anywhere, within = os.Stat, fs.Stat
	}
	found, err := inspect(a, path, verb, anywhere, within)
	if err == nil && wantsFolder && !found.IsDir() {
		return nil, failure(path, verb, syscall.ENOTDIR)
	}
	return found, err
}

func describe(found fs.FileInfo) *Info {
	info := &Info{Mode: found.Mode(), Size: found.Size(), Modified: found.ModTime(), Links: 1}
	info.Accessed, info.Changed = info.Modified, info.Modified
	addSystemFields(info, found)
	return info
}

// List gives the sorted names in a folder, with the hidden ones.
func (a Access) List(path string) ([]string, error) {
	// Opening a pipe would wait for a writer.
	if found, err := a.stat(path, "list", true); err != nil {
		return nil, err
	} else if !found.IsDir() {
		return nil, failure(path, "list", syscall.ENOTDIR)
	}
	entries, err := inspect(a, path, "list", os.ReadDir, fs.ReadDir)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	slices.Sort(names)
	return names, nil
}

// ReadLink gives the text of a symbolic link. Within a granted folder an absolute one is refused,
// since it would tell where the host keeps its files.
func (a Access) ReadLink(path string) (string, error) {
	target, err := inspect(a, path, "read the link", os.Readlink, fs.ReadLink)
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
	current, err := os.Getwd()
	if err == nil {
		current, err = filepath.EvalSymlinks(current)
	}
	return filepath.Join(current, resolved), err
}

// resolveWithin follows every link in name, and refuses a step that leaves fsys.
func resolveWithin(fsys fs.FS, name string, mayBeMissing bool) (string, error) {
	if pathname.IsRooted(name) || filepath.VolumeName(name) != "" {
		return "", outside(name)
	}
	resolved, pending, links := ".", strings.Split(filepath.ToSlash(name), "/"), 0
	for len(pending) > 0 {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		if !filepath.IsLocal(next) {
			return "", outside(name)
		}
		found, err := fs.Lstat(fsys, filepath.ToSlash(next))
		switch {
		case mayBeMissing && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)):
		case err != nil:
			return "", err
		case found.Mode()&fs.ModeSymlink != 0:
			target, err := fs.ReadLink(fsys, filepath.ToSlash(next))
			links++
			switch {
			case err != nil:
				return "", err
			case links > maxLinks:
				return "", syscall.ELOOP
			case pathname.IsRooted(target):
				return "", outside(name)
			}
			pending = append(strings.Split(filepath.ToSlash(target), "/"), pending...)
			continue
		case len(pending) > 0 && !found.IsDir() && !mayBeMissing:
			return "", syscall.ENOTDIR
		}
		resolved = next
	}
	return resolved, nil
}
