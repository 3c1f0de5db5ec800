package unitext

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Case is one of Unicode's full case mappings, for no language in particular. They are defined in section 3.13 of
// https://www.unicode.org/versions/Unicode16.0.0/core-spec/chapter-3/.
type Case uint8

// The mappings.
const (
	Upper Case = iota
	Lower
	Fold
)

var (
	mappings   [Fold + 1]runeCache // one more than the character that each one becomes, or else several
	expansions [Fold + 1]sync.Map  // the string that a character becomes, if that has several
)

const several = 1 << 31

// caser returns a new cases.Caser each time, since goroutines cannot share one.
func (c Case) caser() cases.Caser {
	switch c {
	case Upper:
		return cases.Upper(language.Und)
	case Lower:
		return cases.Lower(language.Und)
	}
	return cases.Fold()
}

func (c Case) learn(r rune) uint32 {
	mapped := c.caser().String(string(r))
	if c == Fold && unicode.Is(unicode.Cherokee, r) { // it folds to its capitals, which x/text turns to small letters
		mapped = string(unicode.ToUpper(r))
	}
	first, size := utf8.DecodeRuneInString(mapped)
	if size < len(mapped) {
		expansions[c].Store(r, mapped)
		return mappings[c].set(r, several)
	}
	return mappings[c].set(r, uint32(first)+1)
}

// Map returns s in that case.
func (c Case) Map(s string, check Check) (string, error) {
	const ones = 0x0101010101010101
	first := byte('A')
	if c == Upper {
		first = 'a'
	}
	// Adding these sets the high bit of each ASCII byte from the first letter on, and of each past the last.
	fromFirst, pastLast := uint64(0x80-first)*ones, uint64(0x80-first-26)*ones
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); {
		for end := min(i+stride, len(s)); i < end; {
			if b := s[i]; b < utf8.RuneSelf {
				if i+8 <= len(s) {
					if w := wordAt(s, i); w&highBits == 0 {
						out, i = binary.LittleEndian.AppendUint64(out, w^((w+fromFirst)&^(w+pastLast)&highBits)>>2), i+8
						continue
					}
				}
				if b-first < 26 {
					b ^= 'a' - 'A'
				}
				out, i = append(out, b), i+1
				continue
			}
			r, size := utf8.DecodeRuneInString(s[i:])
			mapped := mappings[c].get(r)
			if mapped == 0 {
				mapped = c.learn(r)
			}
			switch {
			case r == 'Σ' && c == Lower:
				sigma, err := lowerSigma(s[:i], s[i+size:], check)
				if err != nil {
					return "", err
				}
				out = append(out, sigma...)
			case mapped != several:
				out = utf8.AppendRune(out, rune(mapped-1))
			default:
				expansion, _ := expansions[c].Load(r)
				out = append(out, expansion.(string)...)
			}
			i += size
		}
		if err := check.at(len(out)); err != nil {
			return "", err
		}
	}
	return unsafe.String(unsafe.SliceData(out), len(out)), nil
}

// lowerSigma returns the lower case of a capital sigma, which is ς if a cased letter precedes it and none follows.
// x/text gets that wrong when the next letter is more than 30 characters away.
func lowerSigma(before, after string, check Check) (string, error) {
	if cased, err := reachesCased(before, true, check); !cased {
		return "σ", err
	}
	if cased, err := reachesCased(after, false, check); !cased {
		return "ς", err
	}
	return "σ", nil
}

// reachesCased reports whether the first character from one end of s that is not case-ignorable is cased.
func reachesCased(s string, backward bool, check Check) (bool, error) {
	const insideWords = "'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
	for steps := 1; s != ""; steps++ {
		r, size := utf8.DecodeRuneInString(s)
		if backward {
			r, size = utf8.DecodeLastRuneInString(s)
			s = s[:len(s)-size]
		} else {
			s = s[size:]
		}
		if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) &&
			!strings.ContainsRune(insideWords, r) {
			return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase), nil
		}
		if steps%stride == 0 {
			if err := check.at(0); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}
