package number

import (
	"bytes"
	"math"
	"unsafe"
)

// Float is either width.
type Float interface{ float32 | float64 }

// Syntax says how a run of numbers is written.
type Syntax struct {
	// ends holds each separator at the index of its low four bits, so that one
	// vector shuffle tests for them all.
	ends    [16]byte
	decimal byte
	runs    bool

	// StopAtIDs makes Fill stop at a field that may be an id or a code: one of only digits that is
	// 2^53 or more and so may have been rounded, one such as 1D2 or 12E3, or one such as 8E590003, which overflows.
	StopAtIDs bool
}

// NewSyntax describes fields that end at any of the separators, which must be ASCII,
// differ in their low four bits and be no part of a number. With runs, several in a row count as one.
func NewSyntax(separators string, runs bool, decimal byte) Syntax {
	s := Syntax{ends: [16]byte{0: 1}, decimal: decimal, runs: runs} // no entry matches its own index
	for _, c := range []byte(separators) {
		s.ends[c&15] = c
	}
	return s
}

func (s *Syntax) separates(c byte) bool { return s.ends[c&15] == c }

// Fill is fastest where text has this many bytes before at and after end, and a separator at end.
const (
	MarginBefore = 33
	MarginAfter  = 64
)

// Fill reads the fields of text[at:end] into dst, until that is full or a field is
// not wholly a number in Read's grammar, leading spaces apart. It returns their count
// and where the next field begins, which is end+1 if the last number ran up to end.
func Fill[T Float](dst []T, s *Syntax, text []byte, at, end int) (n, next int) {
	for n < len(dst) && at <= end {
		room := dst[n:] // for a lone number, the kernel costs more to enter than it saves
		if last := min(end, len(text)-MarginAfter); hasKernel && at < last && len(room) > 1 {
			if at >= MarginBefore {
				count, stop := fillVector(room, s, text, at, last)
				for !s.runs && stop > at && text[stop-1] == ' ' {
					stop-- // leading spaces belong to their field
				}
				at = stop
				if n += count; n == len(dst) || at > end {
					break
				}
			}
			room = dst[n : n+1] // the kernel resumes after the field that it cannot take
		}
		var count int
		count, at = fillPortable(room, s, text[:end], at)
		if n += count; count < len(room) {
			break
		}
	}
	return n, at
}

func isNarrow[T Float]() bool { return unsafe.Sizeof(T(0)) == 4 }

func fillPortable[T Float](dst []T, s *Syntax, text []byte, at int) (n, next int) {
	for n < len(dst) && at < len(text) {
		// The usual number: a few digits, a mark and fewer than sixteen more.
		i := at + int(signLength[text[at]])
		first := i
		var mantissa uint64
		for ; i < len(text) && isDigit(text[i]); i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		whole, fraction := i-first, 0
		if i+17 < len(text) && text[i] == s.decimal {
			value, count := leadingDigits(wordAt(text, i+1))
			mantissa, fraction = mantissa*integerPowers[count]+value, count
			if count == 8 && isDigit(text[i+9]) {
				value, count = leadingDigits(wordAt(text, i+9))
				mantissa, fraction = mantissa*integerPowers[count]+value, 8+count
			}
			i += 1 + fraction
		}
		if uint(whole+fraction-1) < maxDigits && i < len(text) && s.separates(text[i]) {
			if isNarrow[T]() && mantissa <= 1<<24 && fraction <= 10 || !isNarrow[T]() && mantissa < 1<<53 {
				dst[n] = T(int64(mantissa)) / T(exactPowers[fraction]*signFactor[signBit[text[at]]&1])
				n, at = n+1, i+1
				continue
			}
			if fraction > 0 {
				if pattern, ok := eiselLemire(mantissa, -int64(fraction), formatOf(isNarrow[T]())); ok {
					dst[n] = fromPattern[T](pattern) * T(signFactor[signBit[text[at]]&1])
					n, at = n+1, i+1
					continue
				}
			}
		}

		for i = at; i < len(text) && (text[i] == ' ' || s.runs && s.separates(text[i])); {
			i++
		}
		if s.runs && i > at {
			at = i
			continue
		}
		pattern, length := Read(text[i:], s.decimal, true, isNarrow[T]())
		end, value := i+length, fromPattern[T](pattern)
		if length == 0 || end < len(text) && !s.separates(text[end]) ||
			s.StopAtIDs && mayBeID(text[i:end], float64(value)) {
			break
		}
		dst[n] = value
		n, at = n+1, end+1
	}
	return n, at
}

func mayBeID(field []byte, value float64) bool {
	if letters := bytes.Trim(field, "0123456789"); len(letters) == 1 && letters[0] > '9' {
		return letters[0]|0x20 == 'd' || isDigit(field[1]) || overflowsDouble(field)
	}
	return math.Abs(value) >= 1<<53 && len(bytes.Trim(field, "+-0123456789")) == 0
}

func overflowsDouble(field []byte) bool {
	pattern, _ := Read(field, '.', true, false)
	return math.IsInf(math.Float64frombits(pattern), 0)
}

var signFactor = [2]float64{1, -1}

func fromPattern[T Float](pattern uint64) T {
	if isNarrow[T]() {
		return T(math.Float32frombits(uint32(pattern)))
	}
	return T(math.Float64frombits(pattern))
}
