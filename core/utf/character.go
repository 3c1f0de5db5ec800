package utf

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Decoding gives these in place of a character.
const (
	badSequence rune = -1 - iota
	truncated        // more input could still complete the sequence
	escape           // a change of state, which gives no text
)

// decodeUnicode reads the first character of src, which is not empty. For bad input, size is that of the "maximal
// subpart" that section 3.9 of the Unicode Standard replaces with one U+FFFD.
func decodeUnicode(src []byte, enc Encoding) (r rune, size int) {
	if enc == UTF8 {
		r, size = utf8.DecodeRune(src)
		if r != utf8.RuneError || size > 1 {
			return r, size
		}
		if !utf8.FullRune(src) {
			return truncated, len(src)
		}
		for size < len(src) && !utf8.FullRune(src[:size+1]) {
			size++
		}
		return badSequence, size
	}
	size = unitSize(enc)
	if len(src) < size {
		return truncated, len(src)
	}
	unit := getUnit(enc, src)
	if utf8.ValidRune(rune(unit)) {
		return rune(unit), size
	}
	if size == 2 && unit < 0xDC00 {
		if len(src) < 4 {
			return truncated, len(src)
		}
		if joined := joinSurrogates(unit, getUnit(enc, src[2:])); joined != 0 {
			return rune(joined), 4
		}
	}
	return badSequence, size
}

func appendUnicode(dst []byte, r rune, enc Encoding) []byte {
	if enc == UTF8 {
		return utf8.AppendRune(dst, r)
	}
	var units [4]byte
	if unitSize(enc) == 2 && r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		putUnit(enc, units[:], uint32(high))
		putUnit(enc, units[2:], uint32(low))
		return append(dst, units[:]...)
	}
	putUnit(enc, units[:], uint32(r))
	return append(dst, units[:unitSize(enc)]...)
}

// describeBad says what is wrong with a sequence, given the decoder's result for it.
func describeBad(sequence []byte, verdict rune, enc Encoding) string {
	name := enc.String()
	if enc < firstLegacy {
		name = "UTF" + [...]string{UTF8: "-8", UTF16LE: "-16LE", UTF16BE: "-16BE", UTF32LE: "-32LE", UTF32BE: "-32BE"}[enc]
	}
	found, verb := "byte", "is"
	if len(sequence) > 1 {
		found, verb = "bytes", "are"
	}
	for _, b := range sequence {
		found += fmt.Sprintf(" 0x%02X", b)
	}
	text := fmt.Sprintf("%s %s not %s", found, verb, name)
	if size := enc.UnitSize(); size > 1 && len(sequence) == size {
		unit := getUnit(enc, sequence)
		if unit > utf8.MaxRune {
			return fmt.Sprintf("%s: 0x%X is past U+10FFFF", text, unit)
		}
		return fmt.Sprintf("%s: 0x%X is a lone surrogate", text, unit)
	}
	if verdict == truncated {
		return text + ": the input ends in the middle of a character"
	}
	return text
}

func unencodable(r rune, enc Encoding) *fault.Error {
	choice, only, effect := `another encoding (such as "utf-8")`, "", ""
	if sibling, err := Lookup(enc.charset().sibling); err == nil && sibling.has(r) {
		choice = fmt.Sprintf("the encoding %q", sibling)
	}
	if standIn := enc.charset().standIn(r); standIn != 0 {
		only, effect = fmt.Sprintf(", only %s (%U)", fault.Quote(string(standIn)), standIn), " to write that"
	}
	return fault.New(fault.Encoding, "%s has no character %s (%U)%s; choose %s, or set `errors` to \"replace\"%s",
		enc, fault.Quote(string(r)), r, only, choice, effect)
}

// malformed returns the error for a bad sequence. A call that has no options points to one that has.
func malformed(sequence []byte, verdict rune, enc Encoding, noOptions bool) *fault.Error {
	bad := textutil.BadSequence{Problem: describeBad(sequence, verdict, enc), Legacy: enc >= firstLegacy}
	message := bad.WithAdvice("encoding")
	if noOptions {
		message = bad.Problem + "; `decode` can read other encodings, and mends bad input when `errors` is \"replace\""
	}
	return fault.New(fault.Encoding, "%s", message).Because(bad)
}
