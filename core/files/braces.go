package files

import (
	"path/filepath"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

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

// findAlternatives gives the offsets of the braces and commas of the first group to close, or nil.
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

// QuoteGlob gives the pattern that matches just path.
func QuoteGlob(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", `\`, `\\`).Replace(filepath.ToSlash(path))
}
