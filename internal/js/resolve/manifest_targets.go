package resolve

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// This file maps requests through a package's exports and imports, by Node's rules:
// https://nodejs.org/api/esm.html#resolution-algorithm-specification

// ManifestError is a request that a manifest refuses.
type ManifestError struct {
	// Code is Node's, such as ERR_PACKAGE_PATH_NOT_EXPORTED.
	Code string
	// Reason continues a sentence that begins with the manifest's path.
	Reason string
}

func (e *ManifestError) Error() string { return e.Reason }

const invalidTarget = "ERR_INVALID_PACKAGE_TARGET"

// HasExports reports whether the package.json has exports. If so, other packages can reach its files only through
// Export.
func (m *Manifest) HasExports() bool { return m.exports.kind != nullKind }

// Export maps a subpath, "." or "./name", to a path that begins with "./" and stays in the package.
func (m *Manifest) Export(subpath string, conditions []string) (string, *ManifestError) {
	table := m.exports
	isSubpath := func(key string) bool { return strings.HasPrefix(key, ".") }
	if !slices.ContainsFunc(table.keys, isSubpath) {
		table = &target{keys: []string{"."}, items: []*target{table}}
	} else if slices.ContainsFunc(table.keys, func(key string) bool { return !isSubpath(key) }) {
		return "", &ManifestError{"ERR_INVALID_PACKAGE_CONFIG", `mixes paths and conditions among the keys of "exports"`}
	}
	found, err := lookup{conditions: conditions}.find(table, subpath)
	if found == "" && err == nil {
		err = &ManifestError{"ERR_PACKAGE_PATH_NOT_EXPORTED",
			"does not export " + fault.Quote(subpath) + " under the conditions " + strings.Join(conditions, ", ")}
	}
	return found, err
}

// Import maps a request that begins with "#" to a path as Export does, or to the name of another module.
func (m *Manifest) Import(request string, conditions []string) (string, *ManifestError) {
	found, err := lookup{conditions: conditions, allowsPackages: true}.find(m.imports, request)
	if found == "" && err == nil {
		err = &ManifestError{"ERR_PACKAGE_IMPORT_NOT_DEFINED", fmt.Sprintf(`has no %s in "imports"`, fault.Quote(request))}
	}
	return found, err
}

// lookup is the state of one search of exports or imports.
type lookup struct {
	conditions     []string
	allowsPackages bool
	// star is what a pattern's * has matched, and is empty for an exact key.
	star string
}

// find returns the path for a request, or "" if there is none. It prefers an exact key, then the pattern with the most
// text before its *, and then the longest pattern.
func (l lookup) find(table *target, request string) (string, *ManifestError) {
	var best *target
	bestPrefix, bestLength := -1, 0
	for i, key := range table.keys {
		prefix, suffix, isPattern := strings.Cut(key, "*")
		if !isPattern && key == request && !strings.HasSuffix(key, "/") {
			best, l.star = table.items[i], ""
			break
		}
		matches := isPattern && !strings.Contains(suffix, "*") && len(request) >= len(key) &&
			strings.HasPrefix(request, prefix) && strings.HasSuffix(request, suffix)
		if matches && (len(prefix) > bestPrefix || len(prefix) == bestPrefix && len(key) > bestLength) {
			best, bestPrefix, bestLength = table.items[i], len(prefix), len(key)
			l.star = request[len(prefix) : len(request)-len(suffix)]
		}
	}
	if best == nil {
		return "", nil
	}
	found, _, err := l.choose(best)
	return found, err
}

// choose picks the target whose conditions apply. If none does, decided is false and the search continues. A
// null target is a decision that there is no path.
func (l lookup) choose(t *target) (found string, decided bool, err *ManifestError) {
	switch t.kind {
	case nullKind:
		return "", true, nil
	case stringKind:
		found, err = l.expand(t.text)
		return found, true, err
	case objectKind:
		for i, key := range t.keys {
			if key != "default" && !slices.Contains(l.conditions, key) {
				continue
			}
			found, decided, err = l.choose(t.items[i])
			if decided {
				break
			}
		}
		return found, decided, err
	case arrayKind:
		decided = len(t.items) == 0
		for _, item := range t.items {
			found, itemDecided, itemErr := l.choose(item)
			if found != "" || itemErr != nil && itemErr.Code != invalidTarget {
				return found, true, itemErr
			}
			if itemDecided {
				decided, err = true, itemErr
			}
		}
		return "", decided, err
	}
	return "", true, &ManifestError{invalidTarget, "has a number or a boolean where a path belongs"}
}

// maxTargetLength keeps a pattern with many stars from multiplying a long request.
const maxTargetLength = 32 << 10

// expand fills in a target's stars, and checks that the result stays inside the package.
func (l lookup) expand(text string) (string, *ManifestError) {
	inside, isPath := strings.CutPrefix(text, "./")
	isPackage := l.allowsPackages && text != "" && !strings.ContainsAny(text[:1], `./\#`)
	if isPath && leavesPackage(inside) || !isPath && !isPackage {
		return "", &ManifestError{invalidTarget,
			fmt.Sprintf(`has the target %s, which must begin with "./" and stay in the package`, fault.Quote(text))}
	}
	if leavesPackage(l.star) || strings.Count(text, "*")*len(l.star) > maxTargetLength {
		return "", &ManifestError{"ERR_INVALID_MODULE_SPECIFIER", "does not let a * stand for " + fault.Quote(l.star)}
	}
	if l.star != "" {
		text = strings.ReplaceAll(text, "*", l.star)
	}
	if !isPath {
		return text, nil
	}
	text = unescapeTarget(text)
	if leavesPackage(text[len("./"):]) { // the two halves can make a ".." between them
		return "", &ManifestError{"ERR_INVALID_MODULE_SPECIFIER", "does not let a path lead to " + fault.Quote(text)}
	}
	return text, nil
}

// unescapeTarget decodes percent escapes, since a target is a relative URL.
func unescapeTarget(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func leavesPackage(path string) bool {
	for segment := range strings.FieldsFuncSeq(unescapeTarget(path), func(r rune) bool { return r == '/' || r == '\\' }) {
		if segment == "." || segment == ".." || strings.EqualFold(segment, "node_modules") {
			return true
		}
	}
	return false
}
