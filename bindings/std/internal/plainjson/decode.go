// Package plainjson reads and writes JSON for the json module. Unlike encoding/json it keeps the order
// of keys, and refuses what that package would change silently.
package plainjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// Options widen what Decode takes.
type Options struct {
	BigInts bool // give an integer of 2^53 or more in size as a *big.Int
	NaN     bool // take NaN, Infinity and -Infinity
	Replace bool // put U+FFFD for bad UTF-8 and for half of a surrogate pair
}

// Decode reads one value, in the form that bindings.Data describes. reserve bounds it.
func Decode(text []byte, o Options, reserve func(count, size int) error) (any, error) {
	if o.Replace && !utf8.Valid(text) {
		text, _ = utf.Recode(nil, text, utf.UTF8, utf.UTF8, utf.Options{Replace: true}) // it refuses nothing
	}
	value, err := decode(text, o, reserve)
	if placed, ok := errors.AsType[*fault.Error](err); ok && placed.HasOffset {
		before := text[:placed.Offset]
		placed.Line = bytes.Count(before, []byte("\n")) + 1
		placed.Column = utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	}
	return value, err
}

func decode(text []byte, o Options, reserve func(count, size int) error) (any, error) {
	if err := utf.Validate(text, utf.UTF8); err != nil {
		return nil, err
	}
	if rest, ok := bytes.CutPrefix(text, []byte("\ufeff")); ok {
		text = append([]byte("   "), rest...) // spaces in place of the mark keep offsets true
	}
	p := &parser{Options: o, text: text, reserve: reserve}
	value, err := p.document()
	if err != nil && err != p.refusal {
		if o.NaN {
			text = maskNonFinite(text)
		}
		return nil, cmp.Or(syntaxError(text), err)
	}
	if err == nil && !o.Replace {
		err = p.loneSurrogate
	}
	return value, err
}

// syntaxError has encoding/json say where and why the text is not JSON.
func syntaxError(text []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		offset := syntax.Offset
		if strings.HasPrefix(syntax.Error(), "invalid character") {
			offset--
		}
		for _, start := range []int64{offset, offset - int64(len("-"))} {
			if length, _ := nonFiniteAt(text, start); length > 0 {
				return fault.New(fault.Format, "this is not JSON, which has no %s; set `nan` to take it",
					text[start:][:length]).At(start)
			}
		}
		return fault.New(fault.Format, "this is not JSON: %v", syntax).At(offset)
	}
	return nil
}

// mostDigits bounds an integer, since converting one takes quadratic time and cannot be interrupted.
const mostDigits = 4300

func tooManyDigits() *fault.Error {
	return fault.New(fault.Limit, "the integer has more than %d digits; make it a string", mostDigits)
}
