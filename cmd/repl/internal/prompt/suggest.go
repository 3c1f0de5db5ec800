package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// undefinedPattern matches the engines' messages for an undefined name.
var undefinedPattern = regexp.MustCompile(`\bnil\b|wrong type|undefined|is not defined|no member|not a function`)

// maxLookups keeps a failed paste of a long script from taking long to explain.
const maxLookups = 200

// suggestion finds a name in the entry that does not exist but is close to one that
// does. An error does not always say which name it was, so the source is searched for it.
func (l *language) suggestion(message, source string) string {
	if !undefinedPattern.MatchString(message) {
		return ""
	}
	tokens := l.scan(source)
	for _, t := range tokens[:min(len(tokens), maxLookups)] {
		word := source[t.start:t.end]
		path, ok := l.owners(source, tokens, t.start)
		if t.kind != name || !ok || isDeclared(source, word) {
			continue
		}
		members := l.members(path...)
		if nearest, found := fault.Nearest(word, members.Names); found && !slices.Contains(members.Names, word) {
			operator := source[max(t.start-1, 0):t.start]
			if len(path) == 0 {
				operator = ""
			}
			return "; did you mean " + strings.Join(path, ".") + operator + nearest + "?"
		}
	}
	return ""
}

// isDeclared guesses whether the entry itself gives the name a meaning: as a variable, key or parameter.
func isDeclared(source, word string) bool {
	w := regexp.QuoteMeta(word)
	return regexp.MustCompile(`\b(?:local|let|const|var|for|function|class)\s[\w\s,({\[]*\b` + w +
		`\b|function[\w\s.:]*\([^)]*\b` + w + `\b|\b` + w + `\s*(?:=[^=]|:\s|\)\s*=>)`).MatchString(source)
}
