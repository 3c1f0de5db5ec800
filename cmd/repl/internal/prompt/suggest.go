package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// aboutAbsence matches what the engines say when a name has no value.
var aboutAbsence = regexp.MustCompile(`\bnil\b|wrong type|undefined|is not defined|no member|not a function`)

// mostLookUps keeps a failed paste of a long script from taking long to explain.
const mostLookUps = 200

// suggestion finds a name in the entry that does not exist but is close to one that
// does. An error does not always say which name it was, so the source is searched for it.
func (l *language) suggestion(message, source string) string {
	if !aboutAbsence.MatchString(message) {
		return ""
	}
	tokens := l.scan(source)
	for _, t := range tokens[:min(len(tokens), mostLookUps)] {
		word := source[t.start:t.end]
		path, ok := l.owners(source, tokens, t.start)
		if t.kind != name || !ok || isDeclared(source, word) {
			continue
		}
		members := l.members(path...)
		if nearest, found := fault.Nearest(word, members.Names); found && !slices.Contains(members.Names, word) {
			joint := source[max(t.start-1, 0):t.start]
			if len(path) == 0 {
				joint = ""
			}
			return "; did you mean " + strings.Join(path, ".") + joint + nearest + "?"
		}
	}
	return ""
}

// isDeclared guesses whether the entry itself gives the name a meaning: as a variable, key or parameter.
func isDeclared(source, word string) bool {
	w := regexp.QuoteMeta(word)
	return regexp.MustCompile(`\b(?:local|let|const|var|for|function|class)\s[\w\s,({\[]*\b` + w + `\b|function[\w\s.:]*\([^)]*\b` + w + `\b|\b` + w + `\s*(?:=[^=]|:\s|\)\s*=>)`).MatchString(source)
}
