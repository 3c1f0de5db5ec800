// Package chunked runs the core's functions over a long input one chunk at a time, and checks the caller's
// deadline and size limit after each. Results and errors are those of one call on the whole input.
package chunked

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"hash"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/text"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/textutil"
	"github.com/sennit/sennit/internal/sys/unitext"
)

// Size is the length of a chunk in bytes. One takes a few milliseconds at most.
const Size = 256 << 10

const spaces = " \t\n\v\f\r"

// asString shares memory with data, since a copy of a long input cannot be interrupted.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// AsBytes shares memory with s, so the result must not be changed.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// TakeString returns data as a string, and nothing may change data afterwards.
func TakeString(data []byte) string {
	if isWasteful(data) {
		return string(data)
	}
	return asString(data)
}

// isWasteful reports whether data keeps so much unused memory alive that it is worth a copy.
func isWasteful(data []byte) bool { return cap(data)-len(data) > len(data)/2 }

// checkLimits checks the deadline, and that a result of count items of size bytes each is within the caller's limit.
func checkLimits(caller *b.Instance, count, size int) error {
	if err := caller.Err(); err != nil {
		return err
	}
	return caller.Reserve(count, size)
}

// StepCheck returns a size check for a loop to call at each step. Every 1,024th call checks the deadline too.
func StepCheck(caller *b.Instance) func(count, size int) error {
	steps := 0
	return func(count, size int) error {
		steps++
		if steps%1024 == 0 {
			return checkLimits(caller, count, size)
		}
		return caller.Reserve(count, size)
	}
}

// lengthToSpace is the length of the next chunk of s, which ends before a space.
func lengthToSpace[S string | []byte](s S) int {
	end := min(Size, len(s))
	for end < len(s) && (s[end] > ' ' || strings.IndexByte(spaces, s[end]) < 0) {
		end++
	}
	return end
}

// lengthToSep is the length of the next chunk of s, which ends before a separator.
// It searches from the start, since a separator can overlap itself.
func lengthToSep(s, sep []byte) int {
	for from := 0; ; from += len(sep) {
		at := bytes.Index(s[from:], sep)
		if at < 0 {
			return len(s)
		}
		from += at
		if from >= Size {
			return from
		}
	}
}

// Recode is utf.Recode into new memory.
func Recode(caller *b.Instance, src []byte, from, to utf.Encoding, o utf.Options) (out []byte, err error) {
	if len(src) <= Size {
		if out, err = utf.Recode(nil, src, from, to, o); err != nil {
			return nil, err
		}
		return out, caller.Reserve(len(out), 1)
	}
	converter := utf.NewConverter(from, to, o)
	spare := Size * max(2, to.UnitSize()) // what a chunk gives, for nearly all text
	for total := int64(len(src)); len(src) > 0; {
		out = textutil.GrowForRest(out, total-int64(len(src)), total, caller.MaxBytes(), spare)
		end := min(Size, len(src))
		if out, err = converter.Convert(out, src[:end], end == len(src)); err == nil {
			err = checkLimits(caller, len(out), 1)
		}
		if err != nil {
			return nil, err
		}
		src = src[end:]
	}
	if isWasteful(out) {
		out = bytes.Clone(out)
	}
	return out, nil
}

// ConvertUnits runs one of the conversions of code units in package utf.
func ConvertUnits[From, To any](caller *b.Instance, src []From, convert func([]To, []From) ([]To, error)) (out []To,
	err error) {
	if len(src) <= Size {
		return convert(nil, src)
	}
	out = make([]To, 0, len(src))
	for rest := src; len(rest) > 0; {
		end := min(Size, len(rest))
		longer, err := convert(out, rest[:end])
		for err != nil && end < min(Size+3, len(rest)) {
			end++ // the cut may have been inside a character
			longer, err = convert(out, rest[:end])
		}
		if err != nil {
			return convert(out[:0], src) // a second run counts the error's offset from the start
		}
		if err := caller.Err(); err != nil {
			return nil, err
		}
		out, rest = longer, rest[end:]
	}
	return out, nil
}

// Fields is text.Fields.
func Fields(caller *b.Instance, s string) (all []string, err error) {
	if len(s) <= Size {
		all = text.Fields(s)
		return all, caller.Reserve(len(all), StringSize)
	}
	for s != "" && err == nil {
		end := lengthToSpace(s)
		all, s = append(all, text.Fields(s[:end])...), s[end:]
		err = checkLimits(caller, len(all), StringSize)
	}
	return all, err
}

// Count is text.Count.
func Count(caller *b.Instance, haystack, needle []byte, overlap bool) (total int, err error) {
	if len(haystack) <= Size || len(needle) == 0 || !overlap && len(needle) > longDelimiter {
		return text.Count(asString(haystack), asString(needle), overlap)
	}
	for len(haystack) > 0 && err == nil {
		// A chunk holds the whole of each match that starts before next.
		next := min(max(Size, len(needle)), len(haystack))
		end := min(next+len(needle)-1, len(haystack))
		if !overlap {
			next = lengthToSep(haystack, needle)
			end = next
		}
		found, countErr := text.Count(asString(haystack[:end]), asString(needle), overlap)
		total, haystack, err = total+found, haystack[next:], cmp.Or(countErr, caller.Err())
	}
	return total, err
}

// EraseSpaces is text.EraseSpaces.
func EraseSpaces(caller *b.Instance, s string) (string, error) {
	if len(s) <= Size {
		return text.EraseSpaces(s), nil
	}
	var out strings.Builder
	for out.Grow(len(s)); s != ""; s = s[min(Size, len(s)):] {
		if err := caller.Err(); err != nil {
			return "", err
		}
		out.WriteString(text.EraseSpaces(s[:min(Size, len(s))]))
	}
	return out.String(), nil
}

func extend(caller *b.Instance, all, more floats.Vector) (floats.Vector, error) {
	if all.Len() == 0 {
		all = more
	} else {
		all = floats.Vector{F64: append(all.F64, more.F64...), F32: append(all.F32, more.F32...)}
	}
	return all, checkLimits(caller, all.Len(), all.Bits()/8)
}

// Parse is floats.Parse.
func Parse(caller *b.Instance, s []byte, o floats.Options) (all floats.Vector, err error) {
	if len(s) <= Size {
		if all, err = floats.Parse(s, o); err != nil {
			return all, err
		}
		return all, caller.Reserve(all.Len(), all.Bits()/8)
	}
	for start := 0; start <= len(s); start += len(o.Sep) {
		end := start
		if o.Sep == "" {
			end += lengthToSpace(s[start:])
		} else {
			end += lengthToSep(s[start:], []byte(o.Sep))
		}
		more, err := floats.Parse(s[start:end], o)
		if err != nil || o.Sep != "" && more.Len() == 0 {
			return floats.Parse(s, o) // a second run counts the error's offset from the start
		}
		all, err = extend(caller, all, more)
		if err != nil || end == len(s) {
			return all, err
		}
		start = end
	}
	return all, nil
}

// Scan is floats.Scan.
func Scan(caller *b.Instance, s []byte, o floats.Options) (result Scanned, err error) {
	for start := 0; ; {
		end := start + lengthToSpace(s[start:])
		more, consumed, err := floats.Scan(s[start:end], o.Bits)
		if err != nil {
			return result, err
		}
		if consumed > 0 {
			result.Consumed = start + consumed
		}
		result.Values, err = extend(caller, result.Values, more)
		if err != nil || end == len(s) || len(bytes.TrimLeft(s[start+consumed:end], spaces)) > 0 {
			return result, err
		}
		start = end
	}
}

// Format is floats.Format.
func Format(caller *b.Instance, v floats.Vector, sep string, digits int) (string, error) {
	const numbers = 2048
	var out []byte
	for start := 0; start < v.Len(); start += numbers {
		if start > 0 {
			out = append(out, sep...)
		}
		out = floats.Format(out, v.Slice(start, min(start+numbers, v.Len())), sep, digits)
		if err := checkLimits(caller, len(out), 1); err != nil {
			return "", err
		}
	}
	return string(out), nil
}

// StringSize is about how many bytes one string in a list costs, apart from its text.
const StringSize = 16

// longDelimiter is the length past which only text.Split searches in linear time.
const longDelimiter = 64

// Split is text.Split.
func Split(caller *b.Instance, s, delim string) ([]string, error) {
	if caller.Reserve(len(s), StringSize) != nil { // only then is it worth counting first
		if err := caller.Reserve(strings.Count(s, delim), StringSize); err != nil {
			return nil, err
		}
	}
	if len(s) <= Size || delim == "" || len(delim) > longDelimiter {
		return text.Split(s, delim)
	}
	var pieces []string
	step := StepCheck(caller)
	for piece := range strings.SplitSeq(s, delim) {
		pieces = append(pieces, piece)
		if err := step(len(pieces), StringSize); err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

// Valid reports whether src is text in the declared encoding.
func Valid(caller *b.Instance, src []byte, declared utf.Encoding) (bool, error) {
	encoding, _ := utf.DetectBOM(src, declared)
	if len(src) <= Size || encoding == utf.UTF8 || encoding.UnitSize() > 1 { // the UTF encodings are quick at any length
		return utf.Validate(src, encoding) == nil, nil
	}
	converter := utf.NewConverter(encoding, utf.UTF8, utf.Options{})
	var scratch []byte
	for ; len(src) > 0 && caller.Err() == nil; src = src[min(Size, len(src)):] {
		out, err := converter.Convert(scratch[:0], src[:min(Size, len(src))], len(src) <= Size)
		if err != nil {
			return false, nil
		}
		scratch = out
	}
	return true, caller.Err()
}

// Digest hashes data, and returns the sum in hexadecimal.
func Digest(caller *b.Instance, h hash.Hash, data []byte) (string, error) {
	for piece := range slices.Chunk(data, 16*Size) {
		if len(piece) < len(data) && caller.Err() != nil {
			return "", caller.Err()
		}
		h.Write(piece)
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// Scanned is the result of Scan.
type Scanned struct {
	Values   floats.Vector
	Consumed int
}

// limits returns the check for a result that is made from s, and whose items have the given size. It skips the deadline
// if s is short, since that work ends soon anyway.
func limits(caller *b.Instance, s string, size int) unitext.Check {
	if len(s) <= Size/8 {
		return func(count int) error { return caller.Reserve(count, size) }
	}
	return func(count int) error { return checkLimits(caller, count, size) }
}

// Normalize is text.Normalize. Like the functions below, it takes text that its argument's type has validated.
func Normalize(caller *b.Instance, s string, form norm.Form) (string, error) {
	return unitext.Normalize(s, form, limits(caller, s, 1))
}

// InCase gives text.Upper, text.Lower or text.Fold.
func InCase(c unitext.Case) func(*b.Instance, string) (string, error) {
	return func(caller *b.Instance, s string) (string, error) { return c.Map(s, limits(caller, s, 1)) }
}

// Graphemes is text.Graphemes.
func Graphemes(caller *b.Instance, s string) ([]string, error) {
	return unitext.Graphemes(s, limits(caller, s, StringSize))
}

// Width is text.Width.
func Width(caller *b.Instance, s string) (int, error) { return unitext.Width(s, limits(caller, s, 0)) }
