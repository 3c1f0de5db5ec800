package regexps

import (
	"maps"
	"strings"
)

// This file reads a class under the flag v: https://tc39.es/ecma262/#prod-ClassSetExpression.

const (
	// A class can hold a reserved punctuator only if it is escaped, or not doubled.
	doublePunctuators = "&!#$%*+,.:;<=>?@^`~"
	// classSyntax must always be escaped in a class.
	classSyntax = `()[]{}/-\|`
	// propertyCharacters are those between the braces of \p{…}.
	propertyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_=" + digits
)

func (t *translator) seesClassEscape() bool {
	return t.peek(0) == '\\' && strings.ContainsRune("dDsSwWpP", t.peek(1))
}

func (t *translator) seesCharacter() bool {
	return t.peek(0) != '[' && !t.seesClassEscape() && !t.sees(`\q`)
}

// operand reads a class, a class escape, a list of strings, or one character of a class.
func (t *translator) operand(depth int) *set {
	s := &set{}
	switch start := t.at; {
	case t.seesCharacter():
		s.members = []byte(spell(t.classCharacter()))
	case t.eat("["):
		s = t.class(depth + 1)
	case t.eat(`\q`):
		t.stringList(s)
	case t.eat(`\p`):
		t.property(s, false)
	case t.eat(`\P`):
		t.property(s, true)
	default:
		t.at += len(`\d`)
		s.members = []byte(t.since(start))
	}
	t.spend(s.size())
	return s
}

// class reads what follows an opening bracket.
func (t *translator) class(depth int) *set {
	checkDepth(depth)
	negated, s := t.eat("^"), &set{}
	for count := 0; !t.eat("]"); count++ {
		item, isRange := t.rangeOrOperand(depth)
		if t.sees("--") || t.sees("&&") {
			if isRange || count > 0 {
				t.fail("Invalid set operation in character class")
			}
			item = t.operation(item, depth)
		}
		s.add(item)
	}
	if negated {
		if s.mayHaveStrings {
			t.fail("Negated character class may contain strings")
		}
		s.complement()
	}
	return s
}

func (t *translator) rangeOrOperand(depth int) (s *set, isRange bool) {
	if !t.seesCharacter() {
		return t.operand(depth), false
	}
	first := t.classCharacter()
	if t.sees("--") || !t.eat("-") {
		return &set{members: []byte(spell(first))}, false
	}
	if !t.seesCharacter() {
		t.fail("Invalid character class")
	}
	last := t.classCharacter()
	if last < first {
		t.fail("Range out of order in character class")
	}
	return &set{members: []byte(spell(first) + "-" + spell(last))}, true
}

// operation reads the rest of a difference or an intersection, up to the closing bracket.
func (t *translator) operation(s *set, depth int) *set {
	operator := string(t.source[t.at : t.at+2])
	intersects, look := operator == "&&", "(?!"
	if intersects {
		look = "(?="
	}
	var conditions strings.Builder
	for t.eat(operator) {
		if intersects && t.sees("&") {
			t.fail("Invalid character in character class")
		}
		other := t.operand(depth)
		conditions.WriteString(look + other.character() + ")")
		t.spend(s.size())
		maps.DeleteFunc(s.strings, func(key string, _ []rune) bool {
			_, shared := other.strings[key]
			return shared != intersects
		})
		s.mayHaveStrings = s.mayHaveStrings && (other.mayHaveStrings || !intersects)
	}
	if t.peek(0) != ']' && t.peek(0) != end {
		t.fail("Invalid set operation in character class")
	}
	s.members, s.atoms = nil, []string{"(?:" + conditions.String() + s.character() + ")"}
	return s
}

func (t *translator) classCharacter() rune {
	c := t.next()
	switch {
	case c == end:
		t.fail("Unterminated character class")
	case c == '\\' && t.eat("b"):
		return '\b'
	case c == '\\' && strings.ContainsRune(doublePunctuators+"-", t.peek(0)):
		return t.next()
	case c == '\\':
		return t.escape()
	case strings.ContainsRune(classSyntax, c):
		t.fail("Invalid character in character class")
	case c == t.peek(0) && strings.ContainsRune(doublePunctuators, c):
		t.fail("Invalid set operation in character class")
	}
	return c
}

// stringList reads what follows \q.
func (t *translator) stringList(s *set) {
	if !t.eat("{") {
		t.fail("Invalid escape")
	}
	var list [][]rune
	for more := true; more; more = t.next() == '|' {
		var text []rune
		for !t.sees("|") && !t.sees("}") {
			text = append(text, t.classCharacter())
		}
		list = append(list, text)
	}
	s.addStrings(list, t.ignoreCase)
}

// property reads what follows \p, or \P if negated is set.
func (t *translator) property(s *set, negated bool) {
	opened, name := t.eat("{"), t.run(propertyCharacters)
	if !opened || !t.eat("}") {
		t.fail("Invalid property name")
	}
	if list := emojiOf(name); list != nil && !negated {
		s.addStrings(list, t.ignoreCase)
		return
	}
	s.members = []byte(`\p{` + name + `}`)
	switch {
	case checkSyntax(string(s.members)) != nil:
		t.fail("Invalid property name " + name)
	case negated && t.ignoreCase: // the flag u takes the complement before it folds the case, and v after
		s.complement()
	case negated:
		s.members[1] = 'P'
	}
}

// spend refuses a pattern whose classes would take long to work out, such as one that names every emoji many times.
func (t *translator) spend(work int) {
	const maxWork = 16 * maxLength
	if t.work += work; t.work > maxWork {
		panic(refusal{TooLarge(tooLarge("has classes that are too many or too large"))})
	}
}

// atomOf returns an atom that matches any member of a set, the longest first.
func (t *translator) atomOf(s *set) string {
	atom := s.atom(t.backward)
	t.spend(4 * len(atom))
	return atom
}
