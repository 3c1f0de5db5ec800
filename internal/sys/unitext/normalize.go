package unitext

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

// graphemeJoiner is the character that x/text inserts after every 30 combining marks in a row, to make text
// "stream-safe". It then sorts only the marks between two joiners, so its result is not the normal form that
// https://unicode.org/reports/tr15/ defines. Where x/text has added one, appendByDefinition does the work instead.
const graphemeJoiner = "\u034f"

// roles caches, for each normal form, which of the three roles below each character has.
var roles [4]runeCache

const (
	joining  = iota + 1 // it may combine with, or be reordered with, what is before it
	changing            // it does not, but its own normal form is another
	stable              // only what follows can change it
)

func learnRole(r rune, form norm.Form) uint32 {
	alone := string(r)
	switch {
	case !norm.NFC.PropertiesString(norm.NFKD.String(alone)).BoundaryBefore():
		return roles[form].set(r, joining)
	case form.String(alone) != alone:
		return roles[form].set(r, changing)
	}
	return roles[form].set(r, stable)
}

// skip moves from i over the characters that have a role from low to high, and stops at limit or just past it.
func skip(s string, i, limit int, form norm.Form, low, high uint32) int {
	for limit = min(limit, len(s)); i < limit; {
		r, size := utf8.DecodeRuneInString(s[i:])
		role := roles[form].get(r)
		if role == 0 {
			role = learnRole(r, form)
		}
		if role < low || role > high {
			break
		}
		for i += size; size == 1 && i+8 <= limit && wordAt(s, i)&highBits == 0; { // all of ASCII is stable
			i += 8
		}
	}
	return i
}

// Normalize returns s in a normal form. Only the pieces that may change are given to x/text, which is slow.
func Normalize(s string, form norm.Form, check Check) (_ string, err error) {
	var out []byte // the normal form of s[:done]
	done := 0
	for i := 0; i < len(s); {
		for limit := min(i+stride, len(s)); i < limit; {
			if i = skip(s, i, limit, form, stable, stable); i >= limit {
				break
			}
			_, size := utf8.DecodeLastRuneInString(s[done:i])
			start := i - size
			// A piece is cut after a stride, but never before a joining character.
			i = skip(s, i, i+stride, form, joining, changing)
			for from := start; i-from >= stride; i = skip(s, i, i+stride, form, joining, joining) {
				if err := check.at(len(out)); err != nil {
					return "", err
				}
				from = i
			}
			if out == nil {
				out = make([]byte, 0, len(s)+len(s)/8+8)
			}
			if out, err = appendNormal(append(out, s[done:start]...), s[start:i], form, check); err != nil {
				return "", err
			}
			done = i
		}
		if err := check.at(len(out) + i - done); err != nil {
			return "", err
		}
	}
	if out == nil {
		return s, nil
	}
	out = append(out, s[done:]...)
	return unsafe.String(unsafe.SliceData(out), len(out)), nil
}

func appendNormal(out []byte, piece string, form norm.Form, check Check) ([]byte, error) {
	if len(piece) <= 2*stride {
		// x/text would normalize the end of what it appends to again, so it is given an empty slice at the end of out.
		normal := form.AppendString(out[len(out):], piece)
		if bytes.Count(normal, []byte(graphemeJoiner)) == strings.Count(piece, graphemeJoiner) {
			return append(out, normal...), nil
		}
	}
	return appendByDefinition(out, piece, form, check)
}

// A character holds a code point in its low bits, and the combining class in its top byte.
type character uint32

func (c character) code() rune  { return rune(c & 0xFFFFFF) }
func (c character) class() byte { return byte(c >> 24) }

// appendByDefinition decomposes, sorts and composes, in linear time however many marks there are.
func appendByDefinition(out []byte, s string, form norm.Form, check Check) ([]byte, error) {
	decomposing := norm.NFD
	if form == norm.NFKC || form == norm.NFKD {
		decomposing = norm.NFKD
	}
	var all []character
	var parts []byte
	for steps := 1; s != ""; steps++ {
		size := runeStart(s, 1)
		parts, s = decomposing.AppendString(parts[:0], s[:size]), s[size:]
		for i, r := range string(parts) {
			all = append(all, character(norm.NFD.Properties(parts[i:]).CCC())<<24|character(r))
		}
		if steps%stride == 0 {
			if err := check.at(len(out) + len(all)); err != nil {
				return nil, err
			}
		}
	}
	for start, i := 0, 0; i <= len(all); i++ {
		if i == len(all) || all[i].class() == 0 {
			sortByClass(all[start:i])
			start = i + 1
		}
	}
	if form != decomposing {
		var err error
		if all, err = compose(all, check); err != nil {
			return nil, err
		}
	}
	for _, c := range all {
		out = utf8.AppendRune(out, c.code())
	}
	return out, nil
}

// sortByClass is a counting sort, which is stable.
func sortByClass(marks []character) {
	if slices.IsSortedFunc(marks, func(a, b character) int { return int(a.class()) - int(b.class()) }) {
		return
	}
	var next [257]int
	for _, c := range marks {
		next[int(c.class())+1]++
	}
	for class := range 256 {
		next[class+1] += next[class]
	}
	for _, c := range slices.Clone(marks) {
		marks[next[c.class()]] = c
		next[c.class()]++
	}
}

// compose joins each character to the last starter, unless one between them has the same class or a higher one.
func compose(all []character, check Check) ([]character, error) {
	kept, starter := all[:0], -1
	var pair, joined []byte
	for i, c := range all {
		if (i+1)%stride == 0 {
			if err := check.at(0); err != nil {
				return nil, err
			}
		}
		if last := len(kept) - 1; starter >= 0 && (starter == last || kept[last].class() < c.class()) {
			pair = utf8.AppendRune(utf8.AppendRune(pair[:0], kept[starter].code()), c.code())
			joined = norm.NFC.Append(joined[:0], pair...)
			if r, size := utf8.DecodeRune(joined); size == len(joined) {
				kept[starter] = character(r)
				continue
			}
		}
		if c.class() == 0 {
			starter = len(kept)
		}
		kept = append(kept, c)
	}
	return kept, nil
}
