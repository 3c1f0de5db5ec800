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

type encoder struct {
	out     bytes.Buffer
	scalars *json.Encoder
	indent  string
	depth   int
	reserve func(count, size int) error
}

// Encode writes a value of the form that bindings.Data describes. reserve bounds the output.
func Encode(value any, indent string, reserve func(count, size int) error) (string, error) {
	if strings.Trim(indent, " \t") != "" || len(indent) > 16 {
		return "", fault.New(fault.Argument, "`indent` must be at most 16 spaces or tabs, not %s", fault.Quote(indent))
	}
	e := &encoder{indent: indent, reserve: reserve}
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
		if err := utf.Validate([]byte(value), utf.UTF8); err != nil {
			return err
		}
	case *big.Int:
		if !fitsDouble(value) {
			return fault.New(fault.Number, "a double would round the integer %.40s; encode it as a string", value.String())
		}
	case float32:
		return e.write(float64(value))
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fault.New(fault.Number, "JSON has no %v; put json.null or a string in its place", value)
		}
		if math.Abs(value) > 1<<53 {
			// Without an exponent, the number would read back as an integer that a double rounds.
			e.out.WriteString(strconv.FormatFloat(value, 'e', -1, 64))
			return nil
		}
	}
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
		if err := e.write(pairs.Keys[i]); err != nil {
			return err
		}
		e.out.WriteByte(':')
		if e.indent != "" {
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
	if e.indent != "" {
		e.out.WriteString("\n" + strings.Repeat(e.indent, e.depth))
	}
}
