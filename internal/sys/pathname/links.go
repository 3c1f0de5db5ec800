package pathname

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// LinkFollower is a file system that stands for others, and answers Follow for them.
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
