package plainjson

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// plainRun returns how many bytes at the start of text need no escape, and whether those are ASCII. It tests eight at a
// time: https://graphics.stanford.edu/~seander/bithacks.html#HasLessInWord
func plainRun(text []byte) (length int, isASCII bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var seen uint64
	for ; length+8 <= len(text); length += 8 {
		word := binary.LittleEndian.Uint64(text[length:])
		stops := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & highs
		if stops != 0 {
			before := bits.TrailingZeros64(stops) &^ 7
			return length + before/8, (seen|word&(1<<before-1))&highs == 0
		}
		seen |= word
	}
	for ; length < len(text) && text[length] >= ' ' && text[length] != '"' && text[length] != '\\'; length++ {
		seen |= uint64(text[length])
	}
	return length, seen&highs == 0
}

// appendEscaped returns false for bad UTF-8. Like encoding/json it can escape U+2028 and U+2029, at which some programs
// end a line.
func appendEscaped(out []byte, text string, escapeSeparators bool) (_ []byte, ok bool) {
	for {
		length, isASCII := plainRun(unsafe.Slice(unsafe.StringData(text), len(text)))
		plain := text[:length]
		if !isASCII {
			if !utf8.ValidString(plain) {
				return out, false
			}
			if escapeSeparators && strings.Contains(plain, "\xe2\x80") {
				plain = strings.ReplaceAll(strings.ReplaceAll(plain, "\u2028", `\u2028`), "\u2029", `\u2029`)
			}
		}
		if out = append(out, plain...); length == len(text) {
			return out, true
		}
		const hex = "0123456789abcdef"
		c := text[length]
		if which := strings.IndexByte("\"\\\b\f\n\r\t", c); which >= 0 {
			out = append(out, '\\', `"\bfnrt`[which])
		} else {
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		text = text[length+1:]
	}
}

// appendShortest formats a finite number as https://tc39.es/ecma262/#sec-numeric-types-number-tostring does, except
// that a negative zero keeps its sign.
func appendShortest(out []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case size != 0 && size < 1<<53 && number == math.Trunc(number):
		return strconv.AppendInt(out, int64(number), 10)
	case size == 0 || 1e-6 <= size && size < 1e21:
		return strconv.AppendFloat(out, number, 'f', -1, 64)
	}
	out = strconv.AppendFloat(out, number, 'e', -1, 64)
	if last := len(out) - 1; string(out[last-2:last]) == "-0" {
		return append(out[:last-1], out[last])
	}
	return out
}
