package plainjson

import (
	"bytes"
	"cmp"
	"math"
	"strings"
)

// nonFinite holds the words that Python's json module writes for what JSON has no number for.
var nonFinite = []struct {
	word  string
	value float64
}{{"NaN", math.NaN()}, {"Infinity", math.Inf(1)}, {"-Infinity", math.Inf(-1)}}

func nonFiniteWord(number float64) string {
	for _, known := range nonFinite {
		if cmp.Compare(known.value, number) == 0 { // unlike ==, this finds NaN
			return known.word
		}
	}
	return ""
}

// nonFiniteAt gives the length and value of the word that begins at offset, or a length of 0.
func nonFiniteAt(text []byte, offset int64) (length int, value float64) {
	if offset < 0 || offset > 0 && strings.IndexByte("[,: \t\r\n", text[offset-1]) < 0 {
		return 0, 0
	}
	for _, known := range nonFinite {
		if bytes.HasPrefix(text[offset:], []byte(known.word)) {
			return len(known.word), known.value
		}
	}
	return 0, 0
}

// maskNonFinite gives a copy of text with a 0 and spaces for each such word, so that encoding/json takes it and
// offsets stay true.
func maskNonFinite(text []byte) []byte {
	masked, inString := bytes.Clone(text), false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case !inString && (c == 'N' || c == 'I' || c == '-'):
			length, _ := nonFiniteAt(text, int64(i))
			copy(masked[i:i+length], "0        ")
		}
	}
	return masked
}
