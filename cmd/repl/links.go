package main

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sennit/sennit/internal/sys/pathname"
)

// languageFile returns the file name whose extension picks the language. For a link without a known extension,
// that is its target.
func (o *options) languageFile(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil && file != "-" && filepath.Ext(file) == "" && !o.js {
		return target
	}
	return file
}

// throughLink gives the name and the imports for a script in a sandbox, so that it finds the files beside its
// target if it is a link. The worker cannot see links there. Outside a sandbox, the engines follow them.
func (o *options) throughLink(file, name string) (string, fs.FS) {
	imports := o.sandbox.FS()
	target, err := filepath.Rel(realPath(o.sandbox.Name()), realPath(file))
	if file == "-" || err != nil || !filepath.IsLocal(target) {
		return name, imports
	}
	target = filepath.ToSlash(target)
	ending := strings.ToLower(filepath.Ext(o.languageFile(file)))
	switch {
	case slices.Contains(jsEngine.Extensions(), ending) || o.js && !slices.Contains(luaEngine.Extensions(), ending):
		// JavaScript starts from the target, as in Node, so that "../" can lead from there.
		return target, fallbackFS{FS: imports, first: path.Dir(target), second: path.Dir(name), upward: true}
	case path.Dir(target) == path.Dir(name):
		return name, imports
	}
	return name, fallbackFS{FS: imports, first: path.Dir(name), second: path.Dir(target)}
}

// absolutePath is process.argv[1], which a script compares with import.meta.url to learn that it is the main one.
// As in Node, it starts from the real working folder, and a link that the user has named is not followed.
func (o *options) absolutePath(file string) string {
	if o.sandbox != nil {
		return path.Join(pathname.Sandbox, o.scriptName(file))
	} else if !pathname.IsRooted(file) {
		file = filepath.Join(realPath("."), file)
	}
	if absolute, err := filepath.Abs(file); err == nil {
		return absolute
	}
	return file
}

// realPath returns the absolute path with all links followed, or "" if there is no such file.
func realPath(file string) string {
	absolute, _ := filepath.Abs(file)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}

// fallbackFS looks in second for a file that is missing from first.
type fallbackFS struct {
	fs.FS
	first, second string
	// upward also allows that for a file outside first, which "../" reaches from there.
	upward bool
}

func (s fallbackFS) Open(name string) (fs.File, error) {
	file, err := s.FS.Open(name)
	if other, ok := s.counterpart(name); ok && errors.Is(err, fs.ErrNotExist) {
		return s.FS.Open(other)
	}
	return file, err
}

// Stat does not open the file, which would wait if it is a named pipe.
func (s fallbackFS) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(s.FS, name)
	if other, ok := s.counterpart(name); ok && errors.Is(err, fs.ErrNotExist) {
		return fs.Stat(s.FS, other)
	}
	return info, err
}

func (s fallbackFS) counterpart(name string) (_ string, ok bool) {
	relative, err := filepath.Rel(s.first, name)
	other := path.Join(s.second, filepath.ToSlash(relative))
	return other, err == nil && fs.ValidPath(other) && (s.upward || filepath.IsLocal(relative))
}
