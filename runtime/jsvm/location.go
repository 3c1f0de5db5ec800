package jsvm

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// location is where a script or a folder is.
type location struct {
	// name is shown in errors. path is the canonical path: absolute on the disk, or else relative to
	// Config.Imports.
	name, path string
	onDisk     bool
}

// join follows a relative path with forward slashes.
func (l location) join(relative string) location {
	if l.onDisk {
		return location{filepath.Join(l.name, relative), filepath.Join(l.path, relative), true}
	}
	joined := path.Join(l.path, relative)
	return location{name: joined, path: joined}
}

func (l location) folder() location { return l.join("..") }

// ancestors yields a folder and each one above it.
func (l location) ancestors(yield func(location) bool) {
	for l.onDisk || fs.ValidPath(l.path) {
		above := l.folder()
		if !yield(l) || above.path == l.path {
			return
		}
		l = above
	}
}

func (l location) isInPackage() bool {
	return slices.Contains(strings.Split(filepath.ToSlash(l.path), "/"), packagesFolder)
}

// absolute returns an absolute path. A file in Config.Imports appears under the sandbox's folder.
func (l location) absolute() string {
	if l.onDisk {
		return l.path
	}
	return path.Join(pathname.Sandbox, l.path)
}

// unescapeMarks restores the characters that Go escapes in a URL's path and the URL Standard does not.
func unescapeMarks(href string) string {
	for _, mark := range "!'()*" {
		href = strings.ReplaceAll(href, fmt.Sprintf("%%%X", mark), string(mark))
	}
	return href
}

// url returns the file URL, spelled as by Node's pathToFileURL. Scripts compare that with import.meta.url to learn
// whether they are the main one.
func (l location) url() string {
	href := (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(l.absolute()))}).String()
	return strings.ReplaceAll(unescapeMarks(href), "~", "%7E")
}

// filename is the path that scripts see. Code written for Node needs it to be absolute. A trusted script's
// absolute paths mean the disk, so there a file in Config.Imports keeps its relative one.
func (m *machine) filename(at location) string {
	if !m.config.Trusted && (m.library != nil || at.isInPackage()) {
		return at.absolute()
	}
	return at.path
}

// filenameOf returns the filename of the script that has this name in errors, or else the name.
func (m *machine) filenameOf(name string) string {
	if m.main != nil && name == m.mainAt.name {
		return m.filename(m.mainAt)
	}
	return cmp.Or(m.filenames[name], name)
}

// dirname is the folder of filename.
func (m *machine) dirname(at location) string { return m.filename(at.folder()) }

// entryLocation returns the location of a script that the host runs under that name.
func (m *machine) entryLocation(name string) location {
	if m.config.Trusted && (m.config.Imports == nil || filepath.IsAbs(name)) {
		return location{name, realPath(name), true}
	}
	return location{name: name, path: path.Clean(filepath.ToSlash(name))}
}

// locate returns the granted locations that a path may mean from a folder, in the order in which they are tried.
func (m *machine) locate(folder location, request string) (candidates []location) {
	rooted := pathname.IsRooted(request)
	if m.config.Imports != nil {
		at, reachable := folder.join(request), !folder.onDisk
		if rooted {
			var inside string
			inside, reachable = strings.CutPrefix(path.Clean(filepath.ToSlash(request))+"/", pathname.Sandbox+"/")
			at = location{}.join("./" + inside)
		}
		if reachable && fs.ValidPath(at.path) {
			candidates = append(candidates, at)
		}
	}
	switch {
	case !m.config.Trusted:
		return candidates
	case rooted:
		return append(candidates, location{request, filepath.Clean(request), true})
	case !folder.onDisk:
		folder = location{folder.name, realPath(folder.path), true}
	}
	return append(candidates, folder.join(request))
}

// realPath resolves links where it can. It also accepts a name that is not a file, such as -e.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func (m *machine) stat(at location) (fs.FileInfo, error) {
	switch {
	case at.onDisk:
		return os.Stat(at.path)
	case m.config.Imports != nil && fs.ValidPath(at.path):
		defer m.instance.Unpin()()
		return fs.Stat(m.config.Imports, at.path)
	}
	return nil, fs.ErrNotExist
}

func (m *machine) isFile(at location) bool {
	info, err := m.stat(at)
	return err == nil && blocking.IsStored(info.Mode())
}

func (m *machine) read(at location) (text string, err error) {
	var file fs.File
	if at.onDisk {
		file, err = os.Open(at.path)
	} else {
		defer m.instance.Unpin()()
		file, err = m.config.Imports.Open(at.path)
	}
	var data []byte
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, int64(m.engine.MaxSource)+1))
	}
	if err != nil {
		return "", fault.New(fault.IO, "cannot read the module %s: %v", fault.Quote(at.name), err).Because(err)
	}
	if len(data) > m.engine.MaxSource {
		return "", fault.New(fault.Limit,
			"the module %s is past the limit of %d bytes; %s", fault.Quote(at.name), m.engine.MaxSource, vmutil.LargeSourceFix)
	}
	return string(data), nil
}
