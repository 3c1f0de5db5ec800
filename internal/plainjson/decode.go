// Package plainjson reads and writes JSON (https://www.rfc-editor.org/rfc/rfc8259) for the modules json and store.
// Unlike encoding/json it keeps the order of keys, and refuses what that package would change silently: bad UTF-8, half
// of a surrogate pair, and an integer that a double would round.
//
//   - decode.go has the entry points for reading, and their errors. parser.go and parser_numbers.go turn text into
//     tokens, keys.go shares the keys of like maps, and document.go makes an engine's values from the tokens.
//   - writer.go writes plain data straight from an engine. encode.go writes anything else from a Go tree, and has the
//     errors. scalars.go formats strings and numbers for both.
//   - limit.go counts sizes.
package plainjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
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

// Decode reads one value, in the form that bindings.Data describes.
func Decode(text []byte, o Options, limit Limit) (any, error) {
	document, err := Parse(text, o, limit)
	if err != nil {
		return nil, err
	}
	return document.Build(tree{}, func() error { return nil })
}

// TryParse is Parse for JSON.parse, which rounds any number and takes no byte order mark. It returns nil for any error.
func TryParse(text []byte, limit Limit) *Document {
	p := parser{meter: newMeter(limit), rounds: true}
	if utf.Validate(text, utf.UTF8) != nil {
		return nil
	}
	if p.parse(text) != nil || p.loneSurrogate != nil {
		p.release()
		return nil
	}
	return p.Document
}

// Parse reads one value.
func Parse(text []byte, o Options, limit Limit) (*Document, error) {
	if o.Replace && !utf8.Valid(text) {
		text, _ = utf.Recode(nil, text, utf.UTF8, utf.UTF8, utf.Options{Replace: true}) // it refuses nothing
	}
	document, err := parse(text, o, limit)
	if located, ok := errors.AsType[*fault.Error](err); ok && located.HasOffset {
		before := text[:located.Offset]
		located.Line = bytes.Count(before, []byte("\n")) + 1
		located.Column = utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	}
	return document, err
}

// ParseBorrowed is Parse for a text whose memory may be reused before the document is built. A reader's line is such a
// text, since a callback can get the VM first, and read on or close the reader.
func ParseBorrowed(text []byte, o Options, limit Limit) (*Document, error) {
	document, err := Parse(text, o, limit)
	if err == nil {
		document.textCopy = append(document.textCopy, document.text...)
		document.text = document.textCopy
	}
	return document, err
}

func parse(text []byte, o Options, limit Limit) (*Document, error) {
	if err := utf.Validate(text, utf.UTF8); err != nil {
		return nil, err
	}
	if rest, ok := bytes.CutPrefix(text, []byte("\ufeff")); ok {
		text = append([]byte("   "), rest...) // spaces in place of the mark keep offsets true
	}
	p := parser{Options: o, meter: newMeter(limit)}
	err := p.parse(text)
	if err != nil && err != p.refusal {
		if o.NaN {
			text = maskNonFinite(text)
		}
		err = cmp.Or(syntaxError(text), err)
	}
	if err == nil && !o.Replace {
		err = p.loneSurrogate
	}
	if err != nil {
		p.release()
		return nil, err
	}
	return p.Document, nil
}

// syntaxError asks encoding/json where and why the text is not JSON, since our parser only finds that it is not.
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

// nonFinite holds the words that Python's json module writes for what JSON has no number for.
var nonFinite = []struct {
	word  string
	value float64
}{{"NaN", math.NaN()}, {"Infinity", math.Inf(1)}, {"-Infinity", math.Inf(-1)}}

func nonFiniteWord(number float64) string {
	for _, known := range nonFinite {
		if cmp.Compare(known.value, number) == 0 { // unlike ==, this finds NaN
			return known.word
		}
	}
	return ""
}

// nonFiniteAt gives the length and value of the word that begins at offset, or a length of 0.
func nonFiniteAt(text []byte, offset int64) (length int, value float64) {
	if offset < 0 || offset > 0 && strings.IndexByte("[,: \t\r\n", text[offset-1]) < 0 {
		return 0, 0
	}
	for _, known := range nonFinite {
		if bytes.HasPrefix(text[offset:], []byte(known.word)) {
			return len(known.word), known.value
		}
	}
	return 0, 0
}

// maskNonFinite gives a copy of text with a 0 and spaces for each such word, so that encoding/json takes it and
// offsets stay true.
func maskNonFinite(text []byte) []byte {
	masked, inString := bytes.Clone(text), false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case !inString && (c == 'N' || c == 'I' || c == '-'):
			length, _ := nonFiniteAt(text, int64(i))
			copy(masked[i:i+length], "0        ")
		}
	}
	return masked
}
