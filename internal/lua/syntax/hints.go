package syntax

import (
	"fmt"
	"regexp"
	"strings"
)

// hintLead joins Lua's message and a hint.
const hintLead = "; this is Lua 5.1, so "

// foreignOperators has the longer operators first, since the first that matches is taken.
var foreignOperators = []struct{ text, advice string }{
	{"//", "write math.floor(a / b) for a // b"},
	{"<<", "write bit.lshift(a, n) for a << n"},
	{">>", "write bit.rshift(a, n) for a >> n"},
	{"&&", "write 'and' for '&&'"},
	{"||", "write 'or' for '||'"},
	{"!=", "write '~=' for '!='"},
	{"&", "write bit.band(a, b) for a & b"},
	{"|", "write bit.bor(a, b) for a | b"},
	{"~", "write bit.bxor(a, b) for a ~ b"},
	{"!", "write 'not' for '!'"},
}

var (
	attribute          = regexp.MustCompile(`^<\s*(const|close)\s*>`)
	compoundAssignment = regexp.MustCompile(`^([-+*/%^]|\.\.)=`)
)

// hint says what to write if the current token looks like the syntax of a later Lua or of another language.
func (r *recogniser) hint(message string) string {
	source, before, t := r.source, r.before, r.token
	start := t.start
	// The first half of //, << or >> is an operator already, so the error comes at the second. So it does for += in an
	// expression, which is how a prompt reads its entry first.
	doubled := before.kind == t.kind && (t.kind == '/' || t.kind == '<' || t.kind == '>')
	compound := t.kind == '=' && isBinaryOperator(before.kind)
	if before.end == start && (doubled || compound) {
		start = before.start
	}
	rest := source[start:]
	if match := attribute.FindStringSubmatch(rest); match != nil && before.kind == name {
		if match[1] == "const" {
			return "leave out <const>"
		}
		return "leave out <close>, and close the value yourself"
	}
	if match := compoundAssignment.FindStringSubmatch(rest); match != nil && (compound || endsExpression(before.kind)) {
		return fmt.Sprintf("write a = a %s b for a %[1]s= b", match[1])
	}
	switch {
	case t.kind == notEqual || compound:
		return ""
	case t.kind == '~' && !endsExpression(before.kind):
		return "write bit.bnot(a) for ~a"
	case strings.HasPrefix(rest, "//") && strings.TrimSpace(lineBefore(source, start)) == "":
		return "begin a comment with '--'"
	}
	for _, operator := range foreignOperators {
		if strings.HasPrefix(rest, operator.text) {
			return operator.advice
		}
	}
	// Since Lua 5.2, and so often before a label, break need not end its block.
	if before.end == r.breakEnd && beginsStatement(t.kind) {
		return "write 'do break end' where a statement follows 'break'"
	}
	// A lone continue is taken for the start of an assignment.
	assigning := message == "'=' expected" && source[before.start:before.end] == "continue"
	if assigning && (endsBlock(t.kind) || t.kind == ';' || t.line > before.line) {
		return "write 'goto continue', and put '::continue::' at the end of the loop's body"
	}
	return ""
}

func beginsStatement(k kind) bool {
	switch k {
	case name, labelMark, localWord, functionWord, ifWord, doWord, forWord, whileWord, repeatWord, returnWord, breakWord:
		return true
	}
	return false
}
