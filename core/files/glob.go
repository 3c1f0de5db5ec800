package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sennit/sennit/core/fault"
)

// Glob returns the sorted paths that match pattern, with forward slashes. Each
// part of the pattern is as for path.Match, and the part "**" is any number of
// folders, without following links. As in a shell, wildcards pass over names
// that begin with a dot, [!a] is [^a], and a final slash asks for folders only.
// If nothing matches with braces taken as they stand, "{a,b}" means either of a and b.
func (a Access) Glob(ctx context.Context, pattern string) ([]string, error) {
	found, err := a.globWithoutBraces(ctx, pattern)
	if len(found) > 0 || err != nil && !errors.Is(err, syscall.ENAMETOOLONG) || findAlternatives(pattern) == nil {
		return found, err
	}
	alternatives, err := expandBraces(pattern)
	if err != nil {
		return nil, err
	}
	for _, alternative := range alternatives {
		matches, err := a.globWithoutBraces(ctx, alternative)
		if err != nil {
			return nil, err
		}
		found = append(found, matches...)
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

func (a Access) globWithoutBraces(ctx context.Context, pattern string) ([]string, error) {
	switch {
	case !a.All && a.Read == nil:
		return nil, notGranted(pattern, "reading files", "std.ReadFrom")
	case pattern == "":
		return nil, nil
	case !a.All && !mayBeWithin(a.Read, pattern):
		return nil, outside(pattern)
	}
	slashed := filepath.ToSlash(pattern)
	rest := strings.TrimLeft(slashed[len(filepath.VolumeName(pattern)):], "/")
	found := []string{slashed[:len(slashed)-len(rest)]}
	parts := strings.Split(strings.ReplaceAll(rest, "[!", "[^"), "/")
	if parts[len(parts)-1] == "**" {
		parts = append(parts, "*")
	}
	for _, part := range parts {
		if _, err := path.Match(part, ""); err != nil {
			return nil, fault.New(fault.Argument,
				`the pattern %s is malformed; close each "[", and write "[[]" for that character itself`,
				fault.Quote(pattern))
		}
	}
	for i, part := range parts {
		step := globStep{Access: a, ctx: ctx, part: part, last: i == len(parts)-1, found: map[string]bool{}}
		for _, folder := range found {
			if err := step.search(folder); err != nil {
				return nil, err
			}
		}
		found = found[:0]
		for name := range step.found {
			found = append(found, name)
		}
		slices.Sort(found)
	}
	return found, nil
}

// globStep matches one part of a pattern. Folders are named with a final slash,
// and the current one by "".
type globStep struct {
	Access
	ctx   context.Context
	part  string
	last  bool
	found map[string]bool
}

func (s *globStep) search(folder string) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if !strings.ContainsAny(s.part, `*?[\`) {
		return s.addLiteral(folder)
	}
	if s.part == "**" {
		if s.found[folder] {
			return nil
		}
		s.found[folder] = true
	}
	entries, err := queryPath(s.Access, folder, os.ReadDir, fs.ReadDir)
	if err != nil {
		return ignoreNotExist(folder, err)
	}
	for _, entry := range entries {
		name := folder + entry.Name()
		matches, _ := path.Match(s.part, entry.Name()) // Glob has checked the pattern
		switch {
		case !matches || entry.Name()[0] == '.' && s.part[0] != '.':
		case s.part == "**":
			if entry.IsDir() {
				if err := s.search(name + "/"); err != nil {
					return err
				}
			}
		case s.last:
			s.found[name] = true
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && s.isFolder(name):
			s.found[name+"/"] = true
		}
	}
	return nil
}

func (s *globStep) addLiteral(folder string) error {
	name := folder + s.part
	switch {
	case s.part == "":
		if !s.last || folder != "" && s.isFolder(folder) {
			s.found[folder] = true
		}
	case !s.last:
		s.found[name+"/"] = true
	default:
		if _, err := queryPath(s.Access, name, os.Lstat, fs.Lstat); err != nil {
			return ignoreNotExist(name, err)
		}
		s.found[name] = true
	}
	return nil
}

func (s *globStep) isFolder(name string) bool {
	info, err := queryPath(s.Access, name, os.Stat, fs.Stat)
	return err == nil && info.IsDir()
}

// queryPath calls anywhere if all files are granted, and otherwise calls within on the granted file system.
func queryPath[T any](a Access, name string, anywhere func(string) (T, error),
	within func(fs.FS, string) (T, error)) (T, error) {
	switch {
	case !a.All:
		local, err := nameWithin(a.Read, cmp.Or(name, "."))
		if err != nil {
			return *new(T), err
		}
		return within(a.Read, local)
	case name == "":
		return anywhere(".")
	}
	return anywhere(name)
}

// ignoreNotExist ignores the error for a missing file. It keeps the one for a folder that cannot be searched,
// whose files would otherwise be left out silently.
func ignoreNotExist(name string, err error) error {
	if isMissing(err) {
		return nil
	}
	return failure(name, "search", err)
}

// These bound the work that the braces of one pattern can ask for.
const (
	maxAlternatives = 1024
	maxBracedLength = 16 << 10
)

// expandBraces gives the patterns that "{a,b}" stands for. Braces with no comma between them are ordinary characters.
func expandBraces(pattern string) ([]string, error) {
	var expanded []string
	for pending := []string{pattern}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		marks := findAlternatives(next)
		if marks == nil {
			expanded = append(expanded, next)
			continue
		}
		if len(next) > maxBracedLength || len(expanded)+len(pending)+len(marks)-2 > maxAlternatives {
			return nil, fault.New(fault.Limit, "a pattern with braces may have %d bytes and stand for %d patterns; "+
				"split it, or use a wildcard", maxBracedLength, maxAlternatives)
		}
		for i, end := range marks[1:] {
			pending = append(pending, next[:marks[0]]+next[marks[i]+1:end]+next[marks[len(marks)-1]+1:])
		}
	}
	return expanded, nil
}

// findAlternatives returns the offsets of the opening brace, the commas and the closing brace of the innermost first
// group that has a comma, or nil if there is none.
func findAlternatives(pattern string) []int {
	var open [][]int
	inClass := false
	for i := 0; i < len(pattern); i++ {
		top := len(open) - 1
		switch c := pattern[i]; {
		case c == '\\' && filepath.Separator != '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '{':
			open = append(open, []int{i})
		case c == ',' && top >= 0:
			open[top] = append(open[top], i)
		case c == '}' && top >= 0:
			if len(open[top]) > 1 {
				return append(open[top], i)
			}
			open = open[:top]
		}
	}
	return nil
}
