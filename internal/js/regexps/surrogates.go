package regexps

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/sennit/sennit/internal/sys/textutil"
)

// This file rewrites a regular expression so that regexp2 tells its surrogates apart.
//
// regexp2 passes classes, literals and prefixes through UTF-8, where every surrogate becomes U+FFFD, and then
// takes those that look alike to be the same. So each surrogate is put in a class, and each such class gains a
// marker: a character of its own, which is never allowed to match.

const (
	// firstMarker is past every character that has a case.
	firstMarker = 0x20000
	// padding makes a class too large for regexp2 to spell out as a list of prefixes.
	padding = "\U0001F000-\U0001F8FF"

	escape = `\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\c[A-Za-z]|\\.`
	// bracedEscape exists only under the u flag.
	bracedEscape = `\\[upP]\{[^}]*\}`
	class        = `\[(?:\\.|[^\]\\])*\]`
	groupName    = `\(\?<[^=!][^>]*>|\\k<[^>\[]*>`
	classAtom    = `(` + bracedEscape + `|` + escape + `|.)`
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return textutil.LazyRegexp(`(?s)` + pattern)
}

var (
	unitTokens      = lazyPattern(class + `|` + groupName + `|` + escape)
	codePointTokens = lazyPattern(class + `|` + groupName + `|` + bracedEscape + `|` + escape)
	classItems      = lazyPattern(classAtom + `(?:-` + classAtom + `)?`)
	surrogateEscape = lazyPattern(`\\u(?:\{0*)?[dD][89a-fA-F][[:xdigit:]]{2}`)
)

// surrogatesMayOccur is a quick test that is true of every pattern that rewriteSurrogates would change.
func surrogatesMayOccur(pattern string) bool {
	return strings.Contains(pattern, `\ud`) || strings.Contains(pattern, `\uD`) || strings.Contains(pattern, `\u{`)
}

// rewriteSurrogates takes a valid pattern as goja gives it to regexp2, where every surrogate is an escape.
// The result has the same meaning and the same groups. unicode is the u flag.
func rewriteSurrogates(pattern string, unicode bool) string {
	tokens, rewriteClass := unitTokens(), markers.unitClass
	if unicode {
		tokens, rewriteClass = codePointTokens(), markers.codePointClass
	}
	marks := markers{}
	return tokens.ReplaceAllStringFunc(pattern, func(token string) string {
		if _, ok := surrogateOf(token); ok {
			return rewriteClass(marks, token, false)
		}
		if token[0] != '[' || !surrogateEscape().MatchString(token) {
			return token
		}
		members, negated := strings.CutPrefix(token[1:len(token)-1], "^")
		return rewriteClass(marks, members, negated)
	})
}

func surrogateOf(atom string) (rune, bool) {
	digits, ok := strings.CutPrefix(atom, `\u`)
	if !ok {
		return 0, false
	}
	value, err := strconv.ParseInt(strings.Trim(digits, "{}"), 16, 32)
	return rune(value), err == nil && utf16.IsSurrogate(rune(value))
}

// markers holds the marker of each class, by the class's members.
type markers map[string]rune

// marked returns the members of a class with its marker and the padding in front. The padding ends in a range, so that
// a hyphen at the start of the members stays literal.
func (m markers) marked(members string) string {
	if m[members] == 0 {
		m[members] = firstMarker + rune(len(m))
	}
	return string(m[members]) + padding + members
}

// unitClass writes a class for a pattern without the flag u. The subject is then read as UTF-16 code units, so no
// marker can occur in it.
func (m markers) unitClass(members string, negated bool) string {
	if negated {
		return "[^" + m.marked(members) + "]"
	}
	return "[" + m.marked(members) + "]"
}

// codePointClass writes a class for a pattern with the flag u. The subject may then hold a marker, so the marked class
// is tried only on a surrogate.
func (m markers) codePointClass(members string, negated bool) string {
	var lone, others strings.Builder
	for _, item := range classItems().FindAllStringSubmatch(members, -1) {
		first, last := item[1], item[2]
		if last == "" {
			last = first
		}
		low, startsInside := surrogateOf(first)
		high, endsInside := surrogateOf(last)
		switch {
		case !startsInside && !endsInside:
			others.WriteString(escapeLeading(item[0]))
			continue
		case !startsInside:
			low = 0xD800
			others.WriteString(escapeLeading(first) + `-\ud7ff`)
		case !endsInside:
			high = 0xDFFF
			others.WriteString(`\ue000-` + last)
		}
		fmt.Fprintf(&lone, `\u%04x-\u%04x`, low, high)
	}
	look := "(?="
	if negated {
		look = "(?!"
	}
	return `(?:` + look + `(?=\p{Cs})[` + m.marked(lone.String()) + `]|[` + others.String() + `])[\s\S])`
}

// escapeLeading escapes a hyphen or a caret, so that it stays literal wherever in a class it ends up.
func escapeLeading(item string) string {
	if item[0] == '-' || item[0] == '^' {
		return `\` + item
	}
	return item
}
