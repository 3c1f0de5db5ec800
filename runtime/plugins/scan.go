package plugins

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unique"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/script"
)

// maxFileSize bounds what is kept of one file. It is well past the engines' limits on source.
const maxFileSize = 64 << 20

// content is the outcome of reading one file.
type content struct {
	data string
	info fs.FileInfo
	err  error
	// interned keeps data the one copy that all plugins have of a shared file.
	interned unique.Handle[string]
}

// origin is somewhere that files are read from. Its values can be compared.
type origin interface{ read(name string) *content }

type fileID struct {
	origin origin
	name   string
}

// sharedFiles is Script.Imports as an origin.
type sharedFiles struct{ files fs.FS }

func share(imports fs.FS) *sharedFiles {
	if imports == nil {
		return nil
	}
	return &sharedFiles{imports}
}

func (s *sharedFiles) read(name string) *content {
	found := readFile(s.files, name)
	found.interned = unique.Make(found.data)
	found.data = found.interned.Value()
	return found
}

// candidate is a file or folder that is to be loaded as a plugin.
type candidate struct {
	name string
	own  ownFiles
	// entries are the scripts in own that could start it. There is at least one.
	entries []string
}

// folderScan is one scan of the folder. It reads each file only once, so what was compared is what gets loaded,
// even while an editor is saving.
type folderScan struct {
	plugins []candidate
	files   map[fileID]*content
}

// scanFolder lists the plugins. It skips editors' hidden files and TypeScript's declaration files.
func (s *Set) scanFolder() (*folderScan, error) {
	scan := &folderScan{files: map[fileID]*content{}}
	if s.dir == nil {
		return scan, nil
	}
	dirEntries, err := fs.ReadDir(s.dir, ".")
	if err != nil {
		return nil, script.AsError(fault.New(fault.IO, "cannot list the plugins: %v", err).Because(err))
	}
	for _, item := range dirEntries {
		name := item.Name()
		if strings.HasPrefix(name, ".") || isDeclarationFile(name) {
			continue
		}
		if entries := s.entriesOf(name); len(entries) > 0 {
			scan.plugins = append(scan.plugins, candidate{name, ownFiles{set: s, folder: name}, entries})
		} else if !item.IsDir() && (s.engineFor(name) != nil || s.isUnbuiltSource(name, dirEntries)) {
			scan.plugins = append(scan.plugins, candidate{name, ownFiles{set: s}, []string{name}})
		}
	}
	return scan, nil
}

func (scan *folderScan) read(id fileID) *content {
	if scan.files[id] == nil {
		scan.files[id] = id.origin.read(id.name)
	}
	return scan.files[id]
}

// readFile checks the file's type first, since opening a pipe would block.
func readFile(dir fs.FS, name string) *content {
	info, err := fs.Stat(dir, name)
	if err != nil || info.IsDir() {
		return &content{info: info, err: err}
	}
	if !blocking.IsStored(info.Mode()) || info.Size() > maxFileSize {
		refusal := fmt.Errorf("not a regular file of at most %d bytes", maxFileSize)
		return &content{err: &fs.PathError{Op: "open", Path: name, Err: refusal}}
	}
	data, err := fs.ReadFile(dir, name)
	return &content{data: string(data), info: info, err: err}
}

func (c *content) equal(other *content) bool {
	return (c.err == nil) == (other.err == nil) && c.data == other.data
}

// isDeclarationFile reports whether a file holds only TypeScript's types, and so is no plugin.
func isDeclarationFile(name string) bool {
	return strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".d.mts") || strings.HasSuffix(name, ".d.cts")
}

// needsTransform reports whether a file is one that the host's JavaScript engine would run if it had a transform.
func (s *Set) needsTransform(name string) bool {
	return slices.Contains([]string{".ts", ".mts", ".cts", ".mjs"}, strings.ToLower(path.Ext(name))) &&
		s.engineFor(name) == nil && s.engineFor("plain.js") != nil
}

// isUnbuiltSource reports whether a top-level file needs a transform, and has nothing built from it beside it.
func (s *Set) isUnbuiltSource(name string, dirEntries []fs.DirEntry) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return s.needsTransform(name) && !slices.ContainsFunc(dirEntries, func(item fs.DirEntry) bool {
		return item.Name() == stem+".js" || item.Name() == stem+".cjs"
	})
}

// noEngine is the error for an entry that no engine runs.
func (s *Set) noEngine(entry string) error {
	if s.needsTransform(entry) {
		return fault.New(fault.Argument, "no engine in plugins.Config.Engines runs %s; make the engine with "+
			"jsvm.WithTransform(typescript.Transform), or put the compiled .js beside it", entry)
	}
	return fault.New(fault.Argument, "no engine in plugins.Config.Engines runs %s", entry)
}
