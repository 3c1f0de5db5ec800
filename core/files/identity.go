package files

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Two paths may differ in their text and still name one file, through links, "..", mounts or a system that ignores
// case. So the functions here ask the system which file each one is.

// isSameFile reports whether two names lead to one existing file.
func isSameFile(dir folder, first, second string) bool {
	one, _ := dir.Stat(first) // nil is the same as no file
	other, _ := dir.Stat(second)
	return os.SameFile(one, other)
}

// isSameEntry reports whether two names are one entry of one folder, which two hard links of a file are not.
func isSameEntry(dir folder, first, second string) bool {
	one, _ := dir.Lstat(first) // nil is the same as no file
	other, _ := dir.Lstat(second)
	switch {
	case !os.SameFile(one, other):
		return false
	case one.IsDir():
		return true
	case !isSameFile(dir, parentOf(first), parentOf(second)):
		return false
	}
	oneName, otherName := filepath.Base(first), filepath.Base(second)
	if oneName == otherName {
		return true
	}
	// The names are two hard links only if the folder lists both; a system that ignores case lists just one spelling.
	// If the folder cannot be read they count as one entry, which is the answer that removes nothing.
	names, _ := namesIn(dir, parentOf(first), 0)
	return !slices.Contains(names, oneName) || !slices.Contains(names, otherName)
}

// leadsTo reports whether following link ends at the entry name.
func leadsTo(dir folder, link, name string) bool {
	end, err := followLinks(dir, link)
	return err == nil && isSameEntry(dir, end, name)
}

// foldersAround returns the existing folders that contain name, or will once it is made. spelled are those that the
// text of the path goes through after its last "..". above are its real ancestors, which differ if there are links.
func foldersAround(dir folder, name string) (spelled, above []fs.FileInfo) {
	head, _ := cutAfterDotDot(name)
	nearest := ""
	for step := trimSeparators(name); len(step) > len(head); {
		parent, _ := filepath.Split(step)
		if found, err := dir.Stat(parent + "."); err == nil {
			spelled, nearest = append(spelled, found), cmp.Or(nearest, parent+".")
		}
		if parent == step {
			break
		}
		step = trimSeparators(parent)
	}
	// The loop ends at the root of the disk, which is its own parent, or of the granted folder, which has none.
	for ; nearest != ""; nearest += separator + ".." {
		found, err := dir.Stat(nearest)
		if err != nil || len(above) > 0 && os.SameFile(found, above[len(above)-1]) {
			break
		}
		above = append(above, found)
	}
	return spelled, above
}

func containsFile(list []fs.FileInfo, file fs.FileInfo) bool {
	return slices.ContainsFunc(list, func(other fs.FileInfo) bool { return os.SameFile(other, file) })
}
