package floats

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/number"
)

const space = " \t\n\v\f\r"

// Options says how Parse reads. The zero value reads 64-bit numbers that have
// decimal points and are separated by space.
type Options struct {
	Bits    int    // 32 or 64; 0 means 64
	Sep     string // what stands between numbers; "" means any run of space
	Decimal byte   // '.' or ','; 0 means '.'
}

// Parse reads a list of numbers in Token64's grammar. A token that is not wholly
// a number is an error. With a separator, space around each cell is ignored and
// an empty cell is an error. Blank text gives an empty vector.
func Parse(s []byte, o Options) (Vector, error) {
	v, err := emptyVector(o.Bits, len(s))
	if err != nil {
		return Vector{}, err
	}
	if o.Decimal == 0 {
		o.Decimal = '.'
	}
	switch mark := string(rune(o.Decimal)); {
	case mark != "." && mark != ",":
		err = fault.New(fault.Argument, "`decimal` must be \".\" or \",\", not %s", fault.Quote(mark))
	case mark == o.Sep:
		err = fault.New(fault.Argument, "`sep` and `decimal` are both %s; change one of them", fault.Quote(mark))
	case o.Sep == "":
		err = v.appendFields(s, o)
	default:
		err = v.appendCells(s, o)
	}
	if err != nil {
		return Vector{}, err
	}
	return v, nil
}

// Scan reads numbers as repeated calls of strtod would, needing no separator,
// until no number starts. consumed is the offset just past the last number.
// Only a width other than 0 (meaning 64), 32 or 64 is an error.
func Scan(s []byte, bits int) (v Vector, consumed int, err error) {
	if v, err = emptyVector(bits, len(s)); err != nil {
		return Vector{}, 0, err
	}
	for {
		pattern, n := readAfterSpace(s[consumed:], bits == 32)
		if n == 0 {
			return v, consumed, nil
		}
		v.push(pattern)
		consumed += n
	}
}

// emptyVector has room for the numbers in a typical line of the given length.
func emptyVector(bits, textLength int) (Vector, error) {
	if err := number.CheckBits(cmp.Or(bits, 64)); err != nil {
		return Vector{}, err
	}
	return Make(bits, 0, min(textLength/7+1, 1<<13)), nil
}

func (v *Vector) push(pattern uint64) {
	if v.F32 != nil {
		v.F32 = append(v.F32, math.Float32frombits(uint32(pattern)))
	} else {
		v.F64 = append(v.F64, math.Float64frombits(pattern))
	}
}

// appendRun reads from s[at] on while the fields are numbers, and returns what number.Fill does.
func (v *Vector) appendRun(syntax *number.Syntax, s []byte, at int) (next int) {
	if v.F32 != nil {
		v.F32, next = appendRun(v.F32, syntax, s, at)
	} else {
		v.F64, next = appendRun(v.F64, syntax, s, at)
	}
	return next
}

func appendRun[T number.Float](list []T, syntax *number.Syntax, s []byte, at int) ([]T, int) {
	for {
		n, next := number.Fill(list[len(list):cap(list)], syntax, s, at, len(s))
		list, at = list[:len(list)+n], next
		if len(list) < cap(list) || at >= len(s) {
			return list, at
		}
		// The rest of the text is probably as dense as what has been read.
		expected := float64(len(list)) * float64(len(s)-at) / float64(at)
		list = slices.Grow(list, int(min(1.05*expected, 16*float64(len(list))))+1)
	}
}

func (v *Vector) appendFields(s []byte, o Options) error {
	syntax := number.NewSyntax(space, true, o.Decimal)
	start := v.appendRun(&syntax, s, 0)
	if start >= len(s) {
		return nil
	}
	token := s[start:]
	if end := bytes.IndexAny(token, space); end >= 0 {
		token = token[:end]
	}
	_, n := Token64(token, o.Decimal)
	return notANumber(token, n, o).At(int64(start))
}

func (v *Vector) appendCells(s []byte, o Options) error {
	sep := []byte(o.Sep)
	inBulk := len(sep) == 1 && strings.Contains(",;|\t\n", o.Sep)
	syntax := number.NewSyntax(o.Sep[:1], false, o.Decimal)
	for offset := 0; ; {
		if inBulk {
			offset = v.appendRun(&syntax, s, offset)
			if offset > len(s) {
				return nil
			}
		}
		cell, _, more := bytes.Cut(s[offset:], sep)
		start := skipSpace(cell, 0)
		if start == len(cell) {
			if offset == 0 && !more {
				return nil
			}
			return fault.New(fault.Number, "cell %d is empty; write nan for a missing number, or remove the extra %s", v.Len()+1,
				fault.Quote(o.Sep)).At(int64(offset))
		}
		pattern, n := number.Read(cell[start:], o.Decimal, true, o.Bits == 32)
		if skipSpace(cell, start+n) < len(cell) {
			return notANumber(bytes.TrimRight(cell[start:], space), n, o).At(int64(offset + start))
		}
		v.push(pattern)
		if !more {
			return nil
		}
		offset += len(cell) + len(sep)
	}
}

// notANumber explains a token of which only the first n bytes are a number.
func notANumber(token []byte, n int, o Options) *fault.Error {
	fix := "correct it, or use `scan` to read the numbers before it"
	switch stop := token[n]; {
	case stop == ',' && o.Decimal != ',':
		fix = "set the option `sep` to \",\" if commas separate the numbers, or `decimal` to \",\" if they are decimal marks"
	case stop == '.' && o.Decimal != '.':
		fix = "if the point is a decimal mark, set the option `decimal` to \".\""
	case stop == ';' || stop == '|' || stop == ':':
		fix = "set the option `sep` to " + fault.Quote(string(rune(stop))) + " if that separates the numbers"
	case isSpace(stop):
		fix = "leave out the option `sep` if space separates the numbers"
	}
	return fault.New(fault.Number, "%s is not a number; %s", fault.Quote(string(token)), fix)
}

// Prefix64 is C's strtod: it skips leading space, reads the longest number there
// and returns it with the count of bytes used, which is 0 if no number starts.
func Prefix64(s []byte) (v float64, n int) {
	pattern, n := readAfterSpace(s, false)
	return math.Float64frombits(pattern), n
}

// Prefix32 is C's strtof; see Prefix64.
func Prefix32(s []byte) (v float32, n int) {
	pattern, n := readAfterSpace(s, true)
	return math.Float32frombits(uint32(pattern)), n
}

// Token64 reads the longest number at the very start of s and returns it with
// its length, which is 0 if there is none. The grammar is strtod's, with the
// given decimal mark and also Fortran's exponent, as in 2.5D+02.
func Token64(s []byte, decimal byte) (v float64, n int) {
	pattern, n := number.Read(s, decimal, true, false)
	return math.Float64frombits(pattern), n
}

// Token32 is Token64 at 32 bits.
func Token32(s []byte, decimal byte) (v float32, n int) {
	pattern, n := number.Read(s, decimal, true, true)
	return math.Float32frombits(uint32(pattern)), n
}

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func skipSpace(s []byte, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

func readAfterSpace(s []byte, narrow bool) (pattern uint64, n int) {
	start := skipSpace(s, 0)
	pattern, n = number.Read(s[start:], '.', false, narrow)
	if n == 0 {
		return 0, 0
	}
	return pattern, start + n
}
