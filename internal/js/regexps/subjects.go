package regexps

import (
	"slices"
	"unicode/utf16"
	"weak"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// subject is a string decoded into runes, as regexp2 needs it. Decoding takes time in proportion to the length, so a
// loop of exec over one string is linear only if the subject is kept between matches. goja once had that fault
// (https://github.com/dop251/goja/issues/201), and our methods do not pass through its fix.
type subject struct {
	text  goja.String
	runes []rune
	// byCodePoint is the flag u or v.
	byCodePoint bool
	// offsets has the position in text of each rune, and of the end. It is nil if each rune is one code unit.
	offsets []int
}

func decode(text goja.String, byCodePoint bool) *subject {
	s := &subject{text: text, runes: make([]rune, text.Length()), byCodePoint: byCodePoint}
	ascii, units := private.Contents(text)
	for i := range len(ascii) {
		s.runes[i] = rune(ascii[i])
	}
	for i, unit := range units {
		s.runes[i] = rune(unit)
	}
	if byCodePoint && units != nil && slices.ContainsFunc(s.runes, utf16.IsSurrogate) {
		s.runes, s.offsets = s.runes[:0], make([]int, 0, len(units)+1)
		for i := 0; i < len(units); i++ {
			s.runes, s.offsets = append(s.runes, rune(units[i])), append(s.offsets, i)
			if realm.IsPair(text, i) {
				s.runes[len(s.runes)-1] = utf16.DecodeRune(rune(units[i]), rune(units[i+1]))
				i++
			}
		}
		s.offsets = append(s.offsets, len(units))
	}
	return s
}

// advance returns the position of the next character, as https://tc39.es/ecma262/#sec-advancestringindex does.
func advance(text goja.String, at int, byCodePoint bool) int {
	if byCodePoint && at < text.Length() && realm.IsPair(text, at) {
		return at + 2
	}
	return at + 1
}

// runeAt returns the index of the rune that holds a position of the text.
func (s *subject) runeAt(position int) int {
	if s.offsets == nil {
		return position
	}
	index, exact := slices.BinarySearch(s.offsets, position)
	if !exact {
		index--
	}
	return index
}

func (s *subject) positionOf(index int) int {
	if s.offsets == nil {
		return index
	}
	return s.offsets[index]
}

// maxKeptLength is the longest subject that an idle VM may hold on to.
const maxKeptLength = 1024

// recentSubjects remembers the last short subject and the last long one. The long one is held weakly. The garbage
// collector may free it, but runs too seldom for decoding it again to matter.
type recentSubjects struct {
	short *subject
	long  weak.Pointer[subject]
}

func (r *recentSubjects) find(text goja.String, byCodePoint bool) *subject {
	s := r.short
	if text.Length() > maxKeptLength {
		s = r.long.Value()
	}
	if s == nil || s.byCodePoint != byCodePoint || !private.SameStorage(s.text, text) {
		return nil
	}
	return s
}

// findEnd returns the subject for a text with which the last long one ends, or nil. Scanners match against the rest of their
// input for each token, and comparing that is far quicker than decoding it.
func (r *recentSubjects) findEnd(text goja.String, byCodePoint bool) *subject {
	if text.Length() <= maxKeptLength {
		return nil
	}
	whole := r.long.Value()
	if whole == nil || whole.byCodePoint != byCodePoint || whole.offsets != nil || !private.EndsWith(whole.text, text) {
		return nil
	}
	return &subject{text: text, runes: whole.runes[len(whole.runes)-text.Length():], byCodePoint: byCodePoint}
}

func (r *recentSubjects) keep(s *subject) {
	if s.text.Length() > maxKeptLength {
		r.long = weak.Make(s)
	} else {
		r.short = s
	}
}

// subjectFor returns the decoded text. It first tries the pattern's latest subjects, and then those of any pattern.
func (e *Engine) subjectFor(p *pattern, text goja.String) *subject {
	if s := p.recent.find(text, p.byCodePoint); s != nil {
		return s
	}
	s := e.recent.find(text, p.byCodePoint)
	if s == nil {
		if s = e.recent.findEnd(text, p.byCodePoint); s == nil {
			const runeSize = 4
			e.limits.Announce(runeSize * float64(text.Length()))
			s = decode(text, p.byCodePoint)
		}
		e.recent.keep(s)
	}
	p.recent.keep(s)
	return s
}
