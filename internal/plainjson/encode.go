package plainjson

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// Style says how Encode writes.
type Style struct {
	Indent string
	NaN    bool // write NaN, Infinity and -Infinity
	// Exponents gives one to each double of 2^53 or more in size, so that it is not read back as a wide integer.
	Exponents bool
}

func (s Style) check() error {
	if strings.Trim(s.Indent, " \t") != "" || len(s.Indent) > 16 {
		return fault.New(fault.Argument, "`indent` must be at most 16 spaces or tabs, not %s", fault.Quote(s.Indent))
	}
	return nil
}

type encoder struct {
	Style
	out     bytes.Buffer
	scalars *json.Encoder
	depth   int
	reserve func(count, size int) error
}

// Encode writes a value of the form that bindings.Data describes. reserve is called with the size of the output so far,
// and ends the encoding by returning an error.
func Encode(value any, style Style, reserve func(count, size int) error) (string, error) {
	if err := style.check(); err != nil {
		return "", err
	}
	e := &encoder{Style: style, reserve: reserve}
	e.scalars = json.NewEncoder(&e.out)
	e.scalars.SetEscapeHTML(false)
	err := e.write(value)
	return e.out.String(), err
}

func (e *encoder) write(value any) error {
	switch value := value.(type) {
	case []any:
		return writeList(e, value)
	case []float64:
		return writeList(e, value)
	case []float32:
		return writeList(e, value)
	case []uint16:
		return writeList(e, value)
	case []uint32:
		return writeList(e, value)
	case bindings.Pairs:
		return e.writeMap(value)
	case string:
		return e.writeString(value)
	case *big.Int:
		return e.writeInteger(value)
	case float32:
		return e.writeNumber(float64(value))
	case float64:
		return e.writeNumber(value)
	}
	return e.writeScalar(value)
}

func (e *encoder) writeString(text string) error {
	e.out.Grow(len(text) + len(`""`))
	quoted, ok := appendEscaped(append(e.out.AvailableBuffer(), '"'), text, true)
	if !ok {
		return utf.Validate([]byte(text), utf.UTF8)
	}
	e.out.Write(quoted)
	return e.out.WriteByte('"')
}

func (e *encoder) writeInteger(integer *big.Int) error {
	if integer.IsInt64() {
		e.out.Write(strconv.AppendInt(e.out.AvailableBuffer(), integer.Int64(), 10))
		return nil
	}
	const mostBitsInADigit = 4 // which spares spelling out what is far too long
	if integer.BitLen() <= mostBitsInADigit*mostDigits {
		if digits := integer.String(); len(strings.TrimPrefix(digits, "-")) <= mostDigits {
			e.out.WriteString(digits)
			return nil
		}
	}
	return tooManyDigits()
}

func (e *encoder) writeNumber(number float64) error {
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		if !e.NaN {
			return fault.New(fault.Number, "JSON has no %v; put json.null or a string in its place, or set `nan`", number)
		}
		e.out.WriteString(nonFiniteWord(number))
	case math.Abs(number) >= 1<<53 && e.Exponents:
		e.out.Write(strconv.AppendFloat(e.out.AvailableBuffer(), number, 'e', -1, 64))
	case math.Abs(number) >= 1<<53:
		e.out.Write(appendLarge(e.out.AvailableBuffer(), number))
	default:
		e.out.Write(appendShortest(e.out.AvailableBuffer(), number))
	}
	return nil
}

// appendLarge formats a number of 2^53 or more in size. A double does not tell whether it was written as an integer,
// such as an id whose digits must all be kept, or as a measurement such as 6.02e23. Below 1e21, where JavaScript writes
// no exponent either, it gets all its digits. Up to 2^256 it gets them too, unless it has at most 12 significant ones
// and so looks like a measurement. The shortest digits padded with zeros would spell a different integer.
func appendLarge(out []byte, number float64) []byte {
	const widestInteger, mostMeasuredDigits = 1 << 256, 12
	size := math.Abs(number)
	if size < 1<<63 {
		return strconv.AppendInt(out, int64(number), 10)
	}
	digits := strings.IndexByte(strconv.FormatFloat(size, 'e', -1, 64), 'e') - len(".")
	if size < 1e21 || size <= widestInteger && digits > mostMeasuredDigits {
		return strconv.AppendFloat(out, number, 'f', 0, 64)
	}
	return strconv.AppendFloat(out, number, 'e', -1, 64)
}

func (e *encoder) writeScalar(value any) error {
	if err := e.scalars.Encode(value); err != nil {
		return err
	}
	e.out.Truncate(e.out.Len() - len("\n"))
	return nil
}

func writeList[T any](e *encoder, items []T) error {
	return e.enclose('[', ']', len(items), func(i int) error { return e.write(items[i]) })
}

func (e *encoder) writeMap(pairs bindings.Pairs) error {
	return e.enclose('{', '}', len(pairs.Keys), func(i int) error {
		if err := e.writeString(pairs.Keys[i]); err != nil {
			return err
		}
		e.out.WriteByte(':')
		if e.Indent != "" {
			e.out.WriteByte(' ')
		}
		return e.write(pairs.Values[i])
	})
}

func (e *encoder) enclose(opening, closing byte, count int, item func(int) error) error {
	e.out.WriteByte(opening)
	e.depth++
	for i := range count {
		if i > 0 {
			e.out.WriteByte(',')
		}
		e.breakLine()
		if err := item(i); err != nil {
			return err
		}
		if err := e.reserve(e.out.Len(), 1); err != nil {
			return err
		}
	}
	e.depth--
	if count > 0 {
		e.breakLine()
	}
	return e.out.WriteByte(closing)
}

func (e *encoder) breakLine() {
	if e.Indent != "" {
		e.out.WriteString("\n" + strings.Repeat(e.Indent, e.depth))
	}
}
