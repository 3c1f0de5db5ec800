package floats

import (
	"bytes"
	"math"

	"github.com/sennit/sennit/core/fault"
)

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
	if bits != 0 && bits != 32 && bits != 64 {
		return Vector{}, fault.New(fault.Argument, "`bits` must be 32 or 64, not %d", bits)
	}
	return makeVector(0, min(textLength/7+1, 1<<16), bits == 32), nil
}

func (v *Vector) push(pattern uint64) {
	if v.F32 != nil {
		v.F32 = append(v.F32, math.Float32frombits(uint32(pattern)))
	} else {
		v.F64 = append(v.F64, math.Float64frombits(pattern))
	}
}

func (v *Vector) appendFields(s []byte, o Options) error {
	for start := skipSpace(s, 0); start < len(s); {
		pattern, n := read(s[start:], o.Decimal, true, o.Bits == 32)
		end := start + n
		if end < len(s) && !isSpace(s[end]) {
			for end < len(s) && !isSpace(s[end]) {
				end++
			}
			return notANumber(s[start:end], n, o).At(int64(start))
		}
		v.push(pattern)
		start = skipSpace(s, end)
	}
	return nil
}

func (v *Vector) appendCells(s []byte, o Options) error {
	sep := []byte(o.Sep)
	for offset := 0; ; {
		cell, _, more := bytes.Cut(s[offset:], sep)
		start := skipSpace(cell, 0)
		if start == len(cell) {
			if offset == 0 && !more {
				return nil
			}
			return fault.New(fault.Number, "cell %d is empty; write nan for a missing number, or remove the extra %s", v.Len()+1, fault.Quote(o.Sep)).At(int64(offset))
		}
		pattern, n := read(cell[start:], o.Decimal, true, o.Bits == 32)
		if skipSpace(cell, start+n) < len(cell) {
			return notANumber(bytes.TrimRight(cell[start:], " \t\n\v\f\r"), n, o).At(int64(offset + start))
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
	cure := "correct it, or use `scan` to read the numbers before it"
	switch stop := token[n]; {
	case stop == ',' && o.Decimal != ',':
		cure = "set the option `sep` to \",\" if commas separate the numbers, or `decimal` to \",\" if they are decimal marks"
	case stop == '.' && o.Decimal != '.':
		cure = "if the point is a decimal mark, set the option `decimal` to \".\""
	case stop == ';' || stop == '|' || stop == ':':
		cure = "set the option `sep` to " + fault.Quote(string(rune(stop))) + " if that separates the numbers"
	case isSpace(stop):
		cure = "leave out the option `sep` if space separates the numbers"
	}
	return fault.New(fault.Number, "%s is not a number; %s", fault.Quote(string(token)), cure)
}
