package prompt

import (
	"slices"
	"strings"
)

type tokenKind int

const (
	comment tokenKind = iota
	text
	number
	name
	keyword
)

type token struct {
	kind       tokenKind
	start, end int
}

// scan splits source into tokens. It is only approximate, which is enough to colour, complete and suggest.
func (l *language) scan(source string) (tokens []token) {
	for _, groups := range l.tokens.FindAllStringSubmatchIndex(source, -1) {
		t := token{start: groups[0], end: groups[1]}
		for groups[2+2*t.kind] < 0 {
			t.kind++
		}
		if t.kind == name && slices.Contains(l.keywords, source[t.start:t.end]) && !l.followsMemberOperator(source, t.start) {
			t.kind = keyword
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// followsMemberOperator reports whether a member operator comes just before at. Lua's .. and JavaScript's ... are not
// such operators.
func (l *language) followsMemberOperator(source string, at int) bool {
	return at > 0 && strings.IndexByte(l.memberOperators, source[at-1]) >= 0 && !strings.HasSuffix(source[:at], "..")
}

// owners gives the path of names that ends at position at: for "a.b." that is {a, b}. ok is false after anything else,
// such as a call, whose value is unknown without running it.
func (l *language) owners(source string, tokens []token, at int) (path []string, ok bool) {
	for l.followsMemberOperator(source, at) {
		i := slices.IndexFunc(tokens, func(t token) bool { return t.end == at-1 && t.kind == name })
		if i < 0 {
			return nil, false
		}
		path, at = slices.Insert(path, 0, source[tokens[i].start:tokens[i].end]), tokens[i].start
	}
	return path, true
}

var colours = map[tokenKind]string{comment: "\x1b[90m", text: "\x1b[32m", number: "\x1b[33m", keyword: "\x1b[35m"}

func (l *language) highlight(source string) string {
	const plain = "\x1b[0m"
	var out strings.Builder
	done := 0
	for _, t := range l.scan(source) {
		if colour := colours[t.kind]; colour != "" {
			// The editor resets the colour at the start of each line.
			out.WriteString(source[done:t.start] + colour + strings.ReplaceAll(source[t.start:t.end], "\n", plain+"\n"+
				colour) + plain)
			done = t.end
		}
	}
	return out.String() + source[done:]
}
