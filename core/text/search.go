package text

import (
	"iter"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// shortNeedle is the longest needle left to package strings, which is faster but
// at worst takes time in proportion to both lengths multiplied.
const shortNeedle = 64

// Split cuts s at each delim and keeps empty pieces, so "" gives one piece.
func Split(s, delim string) ([]string, error) {
	if delim == "" {
		return nil, fault.New(fault.Argument,
			"the delimiter is empty; give at least one character, or use `fields` to split at space")
	}
	if len(delim) <= shortNeedle {
		return strings.Split(s, delim), nil
	}
	var pieces []string
	start := 0
	for at := range matches(s, delim, false) {
		pieces = append(pieces, s[start:at])
		start = at + len(delim)
	}
	return append(pieces, s[start:]), nil
}

// Count returns how often needle's bytes occur in haystack, in linear time.
// With overlap, a match may start inside the one before.
func Count(haystack, needle string, overlap bool) (int, error) {
	if needle == "" {
		return 0, fault.New(fault.Argument, "the needle is empty; give at least one character to look for")
	}
	// Matches can overlap only if the needle's first byte comes again.
	if len(needle) <= shortNeedle && (!overlap || strings.IndexByte(needle[1:], needle[0]) < 0) {
		return strings.Count(haystack, needle), nil
	}
	count := 0
	for range matches(haystack, needle, overlap) {
		count++
	}
	return count, nil
}

// matches yields the offset of each match, by Knuth, Morris and Pratt's method.
func matches(haystack, needle string, overlap bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(needle) > len(haystack) {
			return
		}
		// border[n] is the length of the longest proper prefix of needle[:n] that also ends it.
		border := make([]int, len(needle)+1)
		extend := func(matched int, c byte) int {
			for matched > 0 && needle[matched] != c {
				matched = border[matched]
			}
			if needle[matched] == c {
				matched++
			}
			return matched
		}
		for i := 1; i < len(needle); i++ {
			border[i+1] = extend(border[i], needle[i])
		}
		matched := 0
		for i := range len(haystack) {
			matched = extend(matched, haystack[i])
			if matched < len(needle) {
				continue
			}
			if !yield(i + 1 - matched) {
				return
			}
			matched = border[matched]
			if !overlap {
				matched = 0
			}
		}
	}
}
