// Package plainjson puts encoding/json behind the json module. It adds the order
// of keys, and refuses what that package would change silently.
package plainjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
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
	tokens := &reader{options: o, source: text, reserve: reserve}
	if o.NaN {
		text = maskNonFinite(text)
	}
	tokens.Decoder = json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	value, err := readValue(tokens)
	if tokens.refusal != nil {
		return nil, tokens.refusal
	}
	if err != nil || len(bytes.TrimLeft(text[tokens.InputOffset():], " \t\r\n")) > 0 {
		return nil, cmp.Or(syntaxError(text), err)
	}
	if o.Replace { // encoding/json has replaced them
		return value, nil
	}
	return value, refuseLoneSurrogates(text)
}

// syntaxError parses the text again to place an error, since a Decoder's own errors have no reliable offset.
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

type reader struct {
	*json.Decoder
	options     Options
	source      []byte // the text before any masking
	reserve     func(count, size int) error
	refusal     error
	size, depth int
}

// spend counts bytes as handing the value to a script will. A value past a limit is so refused while its position is
// known, and a reader of lines can go on after it.
func (r *reader) spend(bytes int) error {
	r.size += bytes
	r.refusal = r.reserve(r.size, 1)
	return r.refusal
}

// refuseLoneSurrogates takes valid JSON, in which each backslash begins an escape.
func refuseLoneSurrogates(text []byte) error {
	unitAt := func(i int) rune {
		if !bytes.HasPrefix(text[i:], []byte(`\u`)) {
			return 0
		}
		unit, _ := strconv.ParseUint(string(text[i+2:i+6]), 16, 16)
		return rune(unit)
	}
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		if unit := unitAt(i); utf16.IsSurrogate(unit) {
			if utf16.DecodeRune(unit, unitAt(i+6)) == utf8.RuneError {
				return fault.New(fault.Encoding, "%s is half of a surrogate pair, and alone is not text; "+
					"set `errors` to \"replace\" to put U+FFFD there", text[i:i+6]).At(int64(i))
			}
			i += 6
		}
		i++
	}
	return nil
}

func readValue(tokens *reader) (any, error) {
	token, err := tokens.Token()
	switch token := token.(type) {
	case json.Number:
		return tokens.readNumber(string(token), tokens.InputOffset()-int64(len(token)))
	case string:
		if tokens.depth > 0 {
			err = tokens.spend(len(token))
		}
	case json.Delim:
		tokens.depth++
		if tokens.depth > hostvalue.MaxDepth {
			tokens.refusal = fault.New(fault.Limit, "the value is nested more than %d deep", hostvalue.MaxDepth).
				At(tokens.InputOffset() - 1)
			return nil, tokens.refusal
		}
		defer func() { tokens.depth-- }()
		if err := tokens.spend(hostvalue.ContainerSize); err != nil {
			return nil, err
		}
		if token == '[' {
			return readList(tokens)
		}
		return readMap(tokens)
	}
	return token, err
}

func (r *reader) readNumber(digits string, offset int64) (any, error) {
	if r.options.NaN {
		if length, value := nonFiniteAt(r.source, offset); length > 0 {
			return value, nil
		}
	}
	number, _ := floats.Prefix64([]byte(digits))
	if math.Abs(number) >= 1<<53 && !strings.ContainsAny(digits, ".eE") {
		return r.readLargeInteger(digits, number, offset)
	}
	if math.IsInf(number, 0) {
		return 0, fault.New(fault.Number, "%s is too large for a double; put it in quotes", fault.Quote(digits)).At(offset)
	}
	return number, nil
}

func (r *reader) readLargeInteger(digits string, nearest float64, offset int64) (any, error) {
	if len(strings.TrimPrefix(digits, "-")) > mostDigits {
		return nil, tooManyDigits().At(offset)
	}
	exact, _ := new(big.Int).SetString(digits, 10)
	if r.options.BigInts {
		return exact, nil
	}
	if _, accuracy := exact.Float64(); accuracy != big.Exact {
		return 0, fault.New(fault.Number, "a double would round the integer %.40s; put it in quotes, or set `big_ints`",
			digits).At(offset)
	}
	return nearest, nil
}

// mostDigits bounds an integer, since converting one takes quadratic time and cannot be interrupted.
const mostDigits = 4300

func tooManyDigits() *fault.Error {
	return fault.New(fault.Limit, "the integer has more than %d digits; make it a string", mostDigits)
}

func readList(tokens *reader) (any, error) {
	list := []any{}
	for tokens.More() {
		if err := tokens.spend(bridge.ItemSize); err != nil {
			return nil, err
		}
		item, err := readValue(tokens)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := tokens.Token()
	return list, err
}

func readMap(tokens *reader) (any, error) {
	var pairs bindings.Pairs
	for tokens.More() {
		key, err := tokens.Token()
		if err == nil {
			err = tokens.spend(bridge.ItemSize)
		}
		if err != nil {
			return nil, err
		}
		item, err := readValue(tokens)
		if err != nil {
			return nil, err
		}
		pairs.Keys, pairs.Values = append(pairs.Keys, key.(string)), append(pairs.Values, item)
	}
	_, err := tokens.Token()
	return pairs, err
}
