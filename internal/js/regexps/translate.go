package regexps

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2/syntax"
)

// This file rewrites a pattern with the flag v as one with the flag u, since regexp2 has only that. Just the classes
// change, but the rest is checked too: regexp2 allows much that https://tc39.es/ecma262/#sec-patterns does not.
// The reasons for refusing a pattern are in V8's words.

// end is what the translator reads past the last character.
const end = -1

const syntaxCharacters = `^$\.*+?()[]{}|`

// translator reads a pattern. It panics with a refusal at the first error.
type translator struct {
	source []rune
	at     int
	flags  string
	mode
	// groups counts the capturing groups, and greatestReference is the greatest number after a backslash.
	groups, greatestReference int
	hasNames                  bool
	// work counts the bytes and strings that classes have been built from.
	work int
}

// mode is what a group passes on to the groups inside it. backward is set in a lookbehind.
type mode struct{ ignoreCase, backward bool }

type refusal struct{ error }

// translate returns a pattern that means under the flag u what source does under v, with the same groups. It can be
// written as a literal. The error is a TooLarge, or else has the message of a SyntaxError.
func translate(source []rune, flags string) (pattern string, err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case refusal:
			pattern, err = "", recovered.error
		default:
			panic(recovered)
		}
	}()
	t := translator{source: source, flags: flags, mode: mode{ignoreCase: strings.Contains(flags, "i")}}
	var out strings.Builder
	if t.disjunction(&out, 0); t.peek(0) != end {
		t.fail("Unmatched ')'")
	}
	if t.greatestReference > t.groups {
		t.fail("Invalid escape")
	}
	pattern = out.String()
	if message := ExceededLimit(pattern); message != "" {
		return "", TooLarge(message)
	}
	if t.hasNames { // regexp2 knows the rules for those
		if invalid, ok := errors.AsType[*syntax.Error](checkSyntax(pattern)); ok {
			t.fail(fmt.Sprintf(invalid.Code.String(), invalid.Args...))
		}
	}
	return pattern, nil
}

// checkSyntax has regexp2 parse a pattern under the flag u.
func checkSyntax(pattern string) error {
	_, err := syntax.Parse(pattern, syntax.ParseOptions{RegexOptions: syntax.ECMAScript | syntax.Unicode})
	return err
}

func (t *translator) fail(reason string) {
	panic(refusal{errors.New("Invalid regular expression: /" + string(t.source) + "/" + t.flags + ": " + reason)})
}

// checkDepth refuses groups or classes that are nested too deeply.
func checkDepth(depth int) {
	if depth > maxDepth {
		panic(refusal{TooLarge(nestedTooDeeply)})
	}
}

func (t *translator) peek(ahead int) rune {
	if t.at+ahead >= len(t.source) {
		return end
	}
	return t.source[t.at+ahead]
}

func (t *translator) next() rune {
	c := t.peek(0)
	t.at = min(t.at+1, len(t.source))
	return c
}

// sees reports whether some ASCII text comes next, and eat also moves past it.
func (t *translator) sees(text string) bool {
	for i := range len(text) {
		if t.peek(i) != rune(text[i]) {
			return false
		}
	}
	return true
}

func (t *translator) eat(text string) bool {
	found := t.sees(text)
	if found {
		t.at += len(text)
	}
	return found
}

// run reads as many characters as are among those given.
func (t *translator) run(characters string) string {
	start := t.at
	for strings.ContainsRune(characters, t.peek(0)) {
		t.at++
	}
	return t.since(start)
}

func (t *translator) since(start int) string { return string(t.source[start:t.at]) }

// disjunction reads up to the end of the pattern or of the group.
func (t *translator) disjunction(out *strings.Builder, depth int) {
	checkDepth(depth)
	for t.peek(0) != end && t.peek(0) != ')' {
		repeatable := t.term(out, depth)
		start := t.at
		if t.quantifier() && !repeatable {
			t.fail("Nothing to repeat")
		}
		out.WriteString(t.since(start))
	}
}

// term reads an atom, an assertion or a bar, and reports whether a quantifier may follow it.
func (t *translator) term(out *strings.Builder, depth int) bool {
	start, repeatable := t.at, true
	switch c := t.peek(0); {
	case c == '(':
		return t.group(out, depth)
	case c == '[' || t.seesClassEscape():
		out.WriteString(t.atomOf(t.operand(depth)))
		return true
	case t.eat("^") || t.eat("$") || t.eat("|") || t.eat(`\b`) || t.eat(`\B`):
		repeatable = false
	case t.eat("."):
	case t.eat(`\k<`):
		t.groupName()
	case c == '\\' && t.peek(1) >= '1' && t.peek(1) <= '9':
		t.at++
		t.greatestReference = max(t.greatestReference, t.number())
	case c == '*' || c == '+' || c == '?':
		t.fail("Nothing to repeat")
	case c == '{' || c == '}' || c == ']':
		t.fail("Lone quantifier brackets")
	case t.eat(`\`):
		out.WriteString(spell(t.escape()))
		return true
	default:
		out.WriteString(spell(t.next()))
		return true
	}
	out.WriteString(t.since(start))
	return repeatable
}

func (t *translator) group(out *strings.Builder, depth int) (repeatable bool) {
	start, outer := t.at, t.mode
	switch {
	case t.eat("(?=") || t.eat("(?!"):
		t.backward = false
	case t.eat("(?<=") || t.eat("(?<!"):
		t.backward = true
	case t.eat("(?<"):
		t.groupName()
		t.groups, repeatable = t.groups+1, true
	case t.eat("(?"):
		t.modifiers()
		repeatable = true
	case t.eat("("):
		t.groups, repeatable = t.groups+1, true
	}
	out.WriteString(t.since(start))
	if t.disjunction(out, depth+1); !t.eat(")") {
		t.fail("Unterminated group")
	}
	out.WriteByte(')')
	t.mode = outer
	return repeatable
}

// modifiers reads what follows the question mark of (?:a) or (?i-s:a).
func (t *translator) modifiers() {
	on, hyphen, off := t.run("ims"), t.eat("-"), t.run("ims")
	all := slices.Sorted(slices.Values([]byte(on + off)))
	if !t.eat(":") || hyphen && len(all) == 0 || len(slices.Compact(all)) < len(on+off) {
		t.fail("Invalid group")
	}
	t.ignoreCase = (t.ignoreCase || strings.Contains(on, "i")) && !strings.Contains(off, "i")
}

func (t *translator) groupName() {
	t.hasNames = true
	for first := true; first || !t.eat(">"); first = false {
		c := t.next()
		if c == '\\' && t.sees("u") {
			c = t.escape()
		}
		if !syntax.IsECMAIdentifierChar(c) || first && !syntax.IsECMAIdentifierStartChar(c) {
			t.fail("Invalid capture group name")
		}
	}
}

func (t *translator) quantifier() bool {
	if t.eat("{") {
		least, most := t.number(), -1
		if t.eat(",") {
			most = t.number()
		}
		if least < 0 || !t.eat("}") {
			t.fail("Incomplete quantifier")
		}
		if most >= 0 && most < least {
			t.fail("numbers out of order in {} quantifier")
		}
	} else if !t.eat("*") && !t.eat("+") && !t.eat("?") {
		return false
	}
	t.eat("?")
	return true
}

const digits, hexDigits = "0123456789", "0123456789abcdefABCDEF"

// number reads a decimal number, and returns -1 if there is none.
func (t *translator) number() int {
	value, _ := strconv.ParseInt(cmp.Or(t.run(digits), "-1"), 10, 64) // one that is too large gives the greatest
	return int(min(value, math.MaxInt32))
}

// hex reads exactly that many hexadecimal digits. Otherwise it reads nothing, and returns -1.
func (t *translator) hex(count int) rune {
	value, err := strconv.ParseUint(string(t.source[t.at:min(t.at+count, len(t.source))]), 16, 16)
	if err != nil || t.at+count > len(t.source) {
		return -1
	}
	t.at += count
	return rune(value)
}

// escape reads what follows the backslash of a CharacterEscape.
func (t *translator) escape() rune {
	switch c := t.next(); {
	case c == end:
		t.fail(`\ at end of pattern`)
	case strings.ContainsRune(syntaxCharacters+"/", c):
		return c
	case strings.ContainsRune("tnvfr", c):
		return '\t' + rune(strings.IndexRune("tnvfr", c))
	case c == 'c' && t.peek(0)|0x20 >= 'a' && t.peek(0)|0x20 <= 'z':
		return t.next() % 32
	case c == '0' && !strings.ContainsRune(digits, t.peek(0)):
		return 0
	case c == 'x':
		if value := t.hex(2); value >= 0 {
			return value
		}
	case c == 'u':
		return t.unicodeEscape()
	}
	t.fail("Invalid escape")
	return 0
}

func (t *translator) unicodeEscape() rune {
	if t.eat("{") {
		value, err := strconv.ParseInt(t.run(hexDigits), 16, 32)
		if err != nil || value > unicode.MaxRune || !t.eat("}") {
			t.fail("Invalid Unicode escape")
		}
		return rune(value)
	}
	first := t.hex(4)
	if first < 0 {
		t.fail("Invalid Unicode escape")
	}
	if start := t.at; t.eat(`\u`) {
		if pair := utf16.DecodeRune(first, t.hex(4)); pair != unicode.ReplacementChar {
			return pair
		}
		t.at = start
	}
	return first
}

// spell writes a character so that it stands for itself, in a class or outside one.
func spell(c rune) string {
	switch {
	case strings.ContainsRune(syntaxCharacters+"/", c):
		return `\` + string(c)
	case c < ' ' || c == '-' || c == '\u2028' || c == '\u2029' || c == unicode.ReplacementChar || utf16.IsSurrogate(c):
		return fmt.Sprintf(`\u{%x}`, c)
	}
	return string(c)
}
