// Package pathname splits and joins paths for the system that it runs on, by the rules of Node's path module
// (https://nodejs.org/api/path.html). It also follows the links in an fs.FS, quotes a path for use in a glob, and finds
// the local time zone's name.
package pathname

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Sandbox is the absolute path under which a confined script sees its granted folder, so that it never learns where the
// host keeps that folder.
const Sandbox = "/sandbox"

const separator = string(filepath.Separator)

func isSeparator(r rune) bool { return r < 0x80 && os.IsPathSeparator(uint8(r)) }

func endsWithSeparator(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// IsRooted reports whether path is absolute. On Windows that includes one that begins with a separator and has no
// drive.
func IsRooted(path string) bool {
	return filepath.IsAbs(path) || path != "" && os.IsPathSeparator(path[0])
}

// Join cleans the result, but keeps a final separator. With nothing to join it gives ".".
func Join(parts []string) string {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "."
	}
	joined := filepath.Join(parts...)
	if endsWithSeparator(parts[len(parts)-1]) && !endsWithSeparator(joined) {
		joined += separator
	}
	return joined
}

// split ignores final separators. folder ends with the separator before the name, if there is one.
func split(path string) (volume, folder, name string) {
	volume = filepath.VolumeName(path)
	rest := strings.TrimRightFunc(path[len(volume):], isSeparator)
	if rest == "" {
		return volume, path[len(volume):min(len(volume)+1, len(path))], ""
	}
	end := strings.LastIndexFunc(rest, isSeparator) + 1
	return volume, rest[:end], rest[end:]
}

// Dirname returns all but the last name, and does not clean it.
func Dirname(path string) string {
	volume, folder, _ := split(path)
	switch {
	case volume+folder == "":
		return "."
	case len(folder) <= 1 || folder == "//":
		return volume + folder
	}
	return volume + folder[:len(folder)-1]
}

// Basename returns the last name, which is empty for a root.
func Basename(path string) string {
	_, _, name := split(path)
	return name
}

// Ext returns the last name's ending, with its dot. A dot that begins the name does not count.
func Ext(path string) string {
	name := Basename(path)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && name != ".." {
		return name[dot:]
	}
	return ""
}

// WorkingFolder returns the real path of the process's folder. os.Getwd gives $PWD, which may go through a link, so
// that ".." joined to it would name another folder than it does for the system.
func WorkingFolder() (string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved, nil
	}
	return folder, nil
}

// Resolve goes through the parts as cd would, and gives a clean, absolute path. It asks for the working folder only if
// it must.
func Resolve(parts []string, workingFolder func() (string, error)) (string, error) {
	for i, part := range slices.Backward(parts) {
		if IsRooted(part) {
			return filepath.Join(parts[i:]...), nil
		}
	}
	start, err := workingFolder()
	return filepath.Join(append([]string{start}, parts...)...), err
}

// Relative returns the path that leads from one resolved path to another. It is empty if they are the same, and is to
// itself if no relative path leads there, as between two drives.
func Relative(from, to string) string {
	switch way, err := filepath.Rel(from, to); {
	case err != nil:
		return to
	case way == ".":
		return ""
	default:
		return way
	}
}

// LinkFollower is a file system that hides its links, because it stands for other file systems, but that can tell where
// a name leads. A worker's imports are one.
type LinkFollower interface {
	FollowLinks(name string) (target string, inside bool)
}

// FollowLinks returns the path that name leads to, unless that is outside dir or the links go in a circle.
func FollowLinks(dir fs.FS, name string) (target string, inside bool) {
	const maxLinks = 40
	if follower, ok := dir.(LinkFollower); ok {
		return follower.FollowLinks(name)
	}
	if _, hasLinks := dir.(fs.ReadLinkFS); !hasLinks {
		return name, true
	}
	target = "."
	rest := strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(target, rest[0])
		rest = rest[1:]
		if !fs.ValidPath(next) {
			return "", false
		}
		info, err := fs.Lstat(dir, next)
		if err != nil {
			return next, true // opening it fails here too
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			target = next
			continue
		}
		link, err := fs.ReadLink(dir, next)
		links++
		if err != nil || links > maxLinks || path.IsAbs(link) || filepath.VolumeName(link) != "" {
			return "", false
		}
		rest = append(strings.Split(filepath.ToSlash(link), "/"), rest...)
	}
	return target, true
}

// QuoteGlob gives the pattern that matches just path.
func QuoteGlob(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", `\`, `\\`).Replace(filepath.ToSlash(path))
}
