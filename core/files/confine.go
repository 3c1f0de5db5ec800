package files

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/sennit/sennit/internal/sys/pathname"
)

// confine turns a path under /sandbox into one that is relative to the granted folder, and reports whether the text of
// the path stays inside that folder. Links are not looked at: the folder's os.Root or fs.FS deals with those.
func confine(path string) (name string, inside bool) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), pathname.Sandbox); ok && (rest == "" || rest[0] == '/') {
		path = "." + rest
	}
	return path, filepath.IsLocal(path)
}

// cutAfterClimbs splits name after its last "..". head is empty if there is none.
func cutAfterDotDot(name string) (head, tail string) {
	at := strings.LastIndex("/"+filepath.ToSlash(name)+"/", "/../")
	if at < 0 {
		return "", name
	}
	return name[:at+2], name[at+2:]
}

// nameWithin returns the name that an fs.FS takes for path. Such a name has no "..". Cleaning the path would be wrong,
// because ".." after a link is the parent of the link's target, so the links up to the last ".." are followed first.
// Windows itself removes ".." as text, so there the path is only cleaned.
func nameWithin(fsys fs.FS, path string) (string, error) {
	name, inside := confine(path)
	if head, tail := cutAfterDotDot(name); head != "" && runtime.GOOS != "windows" {
		resolved, err := resolveWithin(fsys, head, false)
		if err != nil && inside {
			return "", err
		}
		name, inside = resolved+tail, err == nil
	}
	if !inside {
		return "", outside(path)
	}
	return filepath.ToSlash(filepath.Clean(name)), nil
}

// mayBeWithin is false for a path that is known to lead out of fsys. The text alone does not show that: "link/../.."
// stays inside if the link leads two folders down.
func mayBeWithin(fsys fs.FS, path string) bool {
	if _, inside := confine(path); inside {
		return true
	}
	_, err := nameWithin(fsys, path)
	return err == nil
}

// resolveWithin follows every link in name, and refuses a step that leaves fsys.
func resolveWithin(fsys fs.FS, name string, mayBeMissing bool) (string, error) {
	if pathname.IsRooted(name) || filepath.VolumeName(name) != "" {
		return "", outside(name)
	}
	resolved, pending, links := ".", strings.Split(filepath.ToSlash(name), "/"), 0
	for len(pending) > 0 {
		if follower, ok := fsys.(pathname.LinkFollower); ok && pending[0] == ".." {
			target, inside := follower.FollowLinks(filepath.ToSlash(resolved))
			if resolved = target; !inside {
				return "", outside(name)
			}
		}
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		if !filepath.IsLocal(next) {
			return "", outside(name)
		}
		found, err := fs.Lstat(fsys, filepath.ToSlash(next))
		switch {
		case mayBeMissing && isMissing(err):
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
