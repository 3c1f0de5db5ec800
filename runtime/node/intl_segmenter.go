package node

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"
	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/private"
)

// This file splits a text for Intl.Segmenter, by https://unicode.org/reports/tr29/. uniseg will not do, since it splits
// Indic conjuncts, and ends some sentences between CR and LF.

// segments finds the ends of a text's segments as far as they are asked for.
type segments struct {
	*library
	input       goja.String
	granularity string
	// rest is what has not been split, and ends are in code units.
	rest string
	ends []int32
	// plain is how many bytes of the rest are known to come before any Hangul.
	plain int
}

// newSegments takes a string and a granularity. It returns a function from an index in the string to its segment.
func newSegments(c nativeCall) any {
	s := &segments{library: c.library, input: c.Argument(0).(goja.String), rest: c.text(0), granularity: c.text(1)}
	switch s.granularity {
	case "word":
		s.refuseDictionaryScripts()
	case "sentence":
		s.refuseLongEndings()
	}
	return func(call goja.FunctionCall) goja.Value { return s.containing(int(call.Argument(0).ToInteger())) }
}

func (s *segments) containing(index int) goja.Value {
	start := 0
	if len(s.ends) > 0 {
		start = int(s.ends[len(s.ends)-1])
	}
	for interrupt := private.InterruptOf(s.VM); start <= index && s.rest != ""; {
		interrupt.StopIfPending()
		nativeCall{library: s.library}.reserve(len(s.ends) * 4)
		size := s.firstSize()
		for _, r := range s.rest[:size] {
			start += utf16.RuneLen(r)
		}
		s.rest, s.ends = s.rest[size:], append(s.ends, int32(start))
	}
	at, _ := slices.BinarySearch(s.ends, int32(index+1))
	if start = 0; at > 0 {
		start = int(s.ends[at-1])
	}
	segment := s.input.Substring(start, int(s.ends[at]))
	if s.granularity == "word" {
		return s.record("segment", segment, "index", start, "input", s.input, "isWordLike", isWordLike(segment.String()))
	}
	return s.record("segment", segment, "index", start, "input", s.input)
}

func (s *segments) firstSize() int {
	switch s.granularity {
	case "grapheme":
		return len(graphemes.FromString(s.rest).First())
	case "sentence":
		return len(sentences.FromString(s.rest).First())
	}
	// ICU keeps a run of Hangul apart from other letters and from digits.
	if s.plain == 0 {
		s.plain = lengthBefore(s.rest, isHangul)
	}
	if s.plain == 0 {
		size := lengthBefore(s.rest, func(r rune) bool { return !isHangul(r) })
		return size + lengthBefore(s.rest[size:], func(r rune) bool { return !isAttached(r) })
	}
	size := len(words.FromString(s.rest[:s.plain]).First())
	s.plain -= size
	return size
}

func lengthBefore(text string, stops func(rune) bool) int {
	if at := strings.IndexFunc(text, stops); at >= 0 {
		return at
	}
	return len(text)
}

func isHangul(r rune) bool { return 0xac00 <= r && r <= 0xd7a3 }

// isAttached reports whether a character belongs to the one before it, as marks and skin tones do.
func isAttached(r rune) bool {
	return unicode.In(r, unicode.M, unicode.Cf) && r != '\u200b' || 0x1f3fb <= r && r <= 0x1f3ff
}

// isWordLike is as ICU's rules have it, in which two underscores are a word and one is not.
func isWordLike(segment string) bool {
	connectors := 0
	return strings.ContainsFunc(segment, func(r rune) bool {
		if unicode.Is(unicode.Pc, r) {
			connectors++
		}
		return connectors > 1 || unicode.In(r, unicode.L, unicode.Nd, unicode.Nl)
	})
}

// refuseDictionaryScripts refuses the scripts that have no spaces between their words.
func (s *segments) refuseDictionaryScripts() {
	at := strings.IndexFunc(s.rest, func(r rune) bool {
		return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao,
			unicode.Khmer, unicode.Myanmar, unicode.Tai_Le, unicode.New_Tai_Lue, unicode.Tai_Tham, unicode.Tai_Viet)
	})
	if at >= 0 {
		r, _ := utf8.DecodeRuneInString(s.rest[at:])
		panic(s.lacks("Intl.Segmenter", "dictionary for the words around", string(r), `use the granularity "grapheme"`))
	}
}

// refuseLongEndings keeps the time linear. The library's grows with the square of the spaces and brackets after a full stop.
func (s *segments) refuseLongEndings() {
	const most = 1000
	run := -1
	for _, r := range s.rest {
		switch {
		case unicode.Is(unicode.Sentence_Terminal, r):
			run = 0
		case run < 0 || r == '\n' || unicode.In(r, unicode.L, unicode.Nd) && !unicode.Is(unicode.Other_Grapheme_Extend, r):
			run = -1
		case run < most:
			run++
		default:
			panic(s.Binding.ErrorOfClass("RangeError", fault.New(fault.Limit,
				"a sentence ends with more than the %d spaces and signs that Intl.Segmenter allows; trim them first", most)))
		}
	}
}
