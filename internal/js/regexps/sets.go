package regexps

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// set is the value of a class under the flag v.
//
// Its single characters are kept as pattern text, and a difference or an intersection of them becomes a lookahead. So
// the tables of Unicode's properties stay in regexp2. Under the flag i, regexp2 folds the case of each operand before
// they are combined, which is the order that https://tc39.es/ecma262/#sec-maybesimplecasefolding asks for.
type set struct {
	// A character is in the set if it is among members, which is the inside of a class, or if one of atoms matches it.
	members []byte
	atoms   []string
	// strings are those that are not of one character, by their spelling.
	strings map[string][]rune
	// mayHaveStrings follows from the syntax alone: https://tc39.es/ecma262/#sec-static-semantics-maycontainstrings.
	mayHaveStrings bool
}

const anyCharacter = `[\s\S]`

// size measures the work of copying a set.
func (s *set) size() int {
	const workPerString = 32
	size := len(s.members) + workPerString*len(s.strings)
	for _, atom := range s.atoms {
		size += len(atom)
	}
	return size
}

// add makes the union. other must not be used afterwards.
func (s *set) add(other *set) {
	s.members, s.atoms = append(s.members, other.members...), append(s.atoms, other.atoms...)
	if s.strings == nil {
		s.strings = other.strings
	} else {
		maps.Copy(s.strings, other.strings)
	}
	s.mayHaveStrings = s.mayHaveStrings || other.mayHaveStrings
}

// addStrings adds some strings. Under the flag i, those that differ only in case become one.
func (s *set) addStrings(list [][]rune, ignoreCase bool) {
	var singles []rune
	for _, text := range list {
		if len(text) == 1 {
			singles = append(singles, text[0])
			continue
		}
		if ignoreCase {
			text = folded(text)
		}
		if s.strings == nil {
			s.strings = make(map[string][]rune, len(list))
		}
		s.strings[spellAll(text)], s.mayHaveStrings = text, true
	}
	slices.Sort(singles)
	s.members = append(s.members, spellRanges(singles)...)
}

// folded replaces each character with the least of those that differ from it only in case.
func folded(text []rune) []rune {
	result := slices.Clone(text)
	for i, c := range text {
		for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
			result[i] = min(result[i], other)
		}
	}
	return result
}

// complement is only for a set without strings.
func (s *set) complement() {
	atom := "[^" + string(s.members) + "]"
	if s.atoms != nil {
		atom = "(?:(?!" + s.character() + ")" + anyCharacter + ")"
	}
	s.members, s.atoms = nil, []string{atom}
}

// character returns an atom that matches the single characters of the set.
func (s *set) character() string {
	choices := s.atoms
	if len(s.members) > 0 || choices == nil {
		choices = append([]string{"[" + string(s.members) + "]"}, choices...)
	}
	if len(choices) == 1 {
		return choices[0]
	}
	// The choices may overlap. Outside a lookahead, repeating them would backtrack in exponential time.
	return "(?:(?=" + strings.Join(choices, "|") + ")" + anyCharacter + ")"
}

// atom returns an atom that matches any member, the longest first. backward says that it is in a lookbehind.
func (s *set) atom(backward bool) string {
	var list [][]rune
	for _, text := range s.strings {
		if backward {
			text = slices.Clone(text)
			slices.Reverse(text)
		}
		if len(text) > 0 {
			list = append(list, text)
		}
	}
	slices.SortFunc(list, slices.Compare)
	choices := append(branches(list, backward), s.character())
	if _, hasEmpty := s.strings[""]; hasEmpty {
		choices = append(choices, "")
	}
	return anyOf(choices)
}

func anyOf(choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	return "(?:" + strings.Join(choices, "|") + ")"
}

// branches writes a sorted list of strings as the alternatives of a trie, so that a match need not try each string.
// First characters with the same continuations share a class. If backward is set, the strings have been reversed.
func branches(list [][]rune, backward bool) []string {
	var continuations []string
	firsts, hasEmpty := map[string][]rune{}, len(list) > 0 && len(list[0]) == 0
	if hasEmpty {
		list = list[1:]
	}
	for len(list) > 0 {
		count := 1
		for count < len(list) && list[count][0] == list[0][0] {
			count++
		}
		rest := continuation(list[:count], backward)
		if firsts[rest] == nil {
			continuations = append(continuations, rest)
		}
		firsts[rest], list = append(firsts[rest], list[0][0]), list[count:]
	}
	var choices []string
	for _, rest := range continuations {
		choices = append(choices, inOrder("["+spellRanges(firsts[rest])+"]", rest, backward))
	}
	if hasEmpty {
		choices = append(choices, "")
	}
	return choices
}

// continuation matches what follows the first character of some sorted strings, which they share.
func continuation(list [][]rune, backward bool) string {
	first, last, shared := list[0], list[len(list)-1], 1
	for shared < len(first) && first[shared] == last[shared] {
		shared++
	}
	rests := make([][]rune, len(list))
	for i, text := range list {
		rests[i] = text[shared:]
	}
	common := slices.Clone(first[1:shared])
	if backward {
		slices.Reverse(common)
	}
	return inOrder(spellAll(common), anyOf(branches(rests, backward)), backward)
}

// inOrder joins two patterns, of which the first is matched first.
func inOrder(first, second string, backward bool) string {
	if backward {
		return second + first
	}
	return first + second
}

func spellAll(text []rune) string {
	var out strings.Builder
	for _, c := range text {
		out.WriteString(spell(c))
	}
	return out.String()
}

// spellRanges writes sorted characters as the inside of a class.
func spellRanges(characters []rune) string {
	var out strings.Builder
	for i := 0; i < len(characters); i++ {
		start := i
		for i+1 < len(characters) && characters[i+1] <= characters[i]+1 {
			i++
		}
		if out.WriteString(spell(characters[start])); i > start {
			out.WriteString("-" + spell(characters[i]))
		}
	}
	return out.String()
}
