package rows

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"math/bits"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
)

// SparseOptions say how to read a libsvm or MultiSlot file.
type SparseOptions struct {
	Lines lines.Options
	Bits  int // of the values: 32 or 64; 0 means 64
}

// tokenReader walks over the space-separated tokens of each line, for libsvm and MultiSlot alike.
type tokenReader struct {
	lines      *linereader.Reader
	bits       int // 0 means 64
	line       []byte
	start, end int // of the last token
	err        error
}

func newTokenReader(src io.Reader, o SparseOptions) (tokenReader, error) {
	if err := number.CheckBits(cmp.Or(o.Bits, 64)); err != nil {
		return tokenReader{}, err
	}
	reader, err := linereader.NewReader(src, linereader.Options(o.Lines))
	return tokenReader{lines: reader, bits: o.Bits}, err
}

// nextLine reports whether there is another line. If not, r.err says why.
func (r *tokenReader) nextLine() bool {
	if r.err == nil {
		r.line, r.err = r.lines.Next()
		r.start, r.end = 0, 0
	}
	return r.err == nil
}

func (r *tokenReader) close() {
	r.lines.Close()
	r.line, r.err = nil, io.EOF
}

func endsToken(b byte) bool { return b <= ' ' && (b == ' ' || b-'\t' < 5) }

// token returns the next token, which is empty at the end of the line.
func (r *tokenReader) token() []byte {
	line, i := r.line, r.end
	for i < len(line) && endsToken(line[i]) {
		i++
	}
	start := i
	for i < len(line) && !endsToken(line[i]) {
		i++
	}
	r.start, r.end = start, i
	return line[start:i]
}

// refuse returns an error whose position is the given byte of the line.
func (r *tokenReader) refuse(at int, code fault.Code, format string, args ...any) error {
	return r.lines.Locate(fault.New(code, format, args...), at)
}

// appendValue adds the number that text spells to v, or says what is wrong with text.
func (r *tokenReader) appendValue(v *floats.Vector, text []byte) (problem string) {
	if r.bits == 32 {
		x, n := floats.Token32(text, '.')
		v.F32 = append(v.F32, x)
		return checkFloat(text, float64(x), n, "is too large for 32 bits; set `bits` to 64")
	}
	x, problem := wholeFloat(text)
	v.F64 = append(v.F64, x)
	return problem
}

func wholeFloat(text []byte) (x float64, problem string) {
	x, n := floats.Token64(text, '.')
	return x, checkFloat(text, x, n, "is too large for 64 bits; scale it down")
}

// checkFloat says what is wrong, if anything, with x, which was read from the first n bytes of text.
func checkFloat(text []byte, x float64, n int, overflow string) string {
	switch {
	case n > 0 && n == len(text):
		if math.IsInf(x, 0) && !bytes.ContainsAny(text, "iI") {
			return overflow
		}
		return ""
	case bytes.IndexByte(text, ',') >= 0:
		return "is not a number; write a decimal point, and put only spaces between values"
	}
	return `is not a number; write one such as "0.5" or "nan"`
}

// wholeUint reads decimal digits, perhaps after a plus sign, or says what is wrong with text.
func wholeUint(text []byte) (n uint64, problem string) {
	const notDigits = "is not a whole number; write it in digits alone"
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	if len(text) == 0 {
		return 0, notDigits
	}
	var overflow uint64
	for _, c := range text {
		if c-'0' > 9 {
			return 0, notDigits
		}
		high, low := bits.Mul64(n, 10)
		sum, carry := bits.Add64(low, uint64(c-'0'), 0)
		n, overflow = sum, overflow|high|carry
	}
	switch {
	case negative:
		return 0, "is negative; it must be 0 or more"
	case overflow != 0:
		return 0, "is out of range; the most that 64 bits hold is 18446744073709551615"
	}
	return n, ""
}

// doubleRounds reports whether text is an integer, written in digits, that no double equals.
func doubleRounds(text []byte) bool {
	if len(text) < len("9007199254740993") {
		return false
	}
	x, _ := floats.Token64(text, '.')
	return table.IsRoundedID(text, x)
}
