package std

import (
	"bytes"
	"cmp"
	"strings"
	"unsafe"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/text"
	"github.com/sennit/sennit/core/utf"
)

// Long inputs are worked through in pieces, with a look at the limits after each.

// stride is how many bytes take a few milliseconds at most.
const stride = 256 << 10

const spaces = " \t\n\v\f\r"

// asString and asBytes share memory, since a copy of a long input cannot be interrupted.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
func asBytes(s string) []byte     { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// mayGoOn checks the deadline, and the size of a result that has count things so far.
func mayGoOn(caller *b.Instance, count, size int) error {
	if err := caller.Err(); err != nil {
		return err
	}
	return caller.Reserve(count, size)
}

// watchful is Reserve for a loop to call at each step. Now and then it checks the deadline too.
func watchful(caller *b.Instance) func(count, size int) error {
	steps := 0
	return func(count, size int) error {
		if steps++; steps%1024 == 0 {
			return mayGoOn(caller, count, size)
		}
		return caller.Reserve(count, size)
	}
}

// strideToSpace is the length of the next piece of s, which ends before a space.
func strideToSpace[S string | []byte](s S) int {
	end := min(stride, len(s))
	for end < len(s) && (s[end] > ' ' || strings.IndexByte(spaces, s[end]) < 0) {
		end++
	}
	return end
}

// strideToSep reads from the start, since a separator can overlap itself.
func strideToSep(s, sep []byte) int {
	for from := 0; ; from += len(sep) {
		at := bytes.Index(s[from:], sep)
		if at < 0 {
			return len(s)
		}
		if from += at; from >= stride {
			return from
		}
	}
}

func recode(caller *b.Instance, src []byte, from, to utf.Encoding, o utf.Options) (out []byte, err error) {
	if len(src) <= stride {
		if out, err = utf.Recode(nil, src, from, to, o); err != nil {
			return nil, err
		}
		return out, caller.Reserve(len(out), 1)
	}
	converter := utf.NewConverter(from, to, o)
	out = make([]byte, 0, min(len(src)/from.UnitSize()*to.UnitSize(), caller.MaxBytes())+stride)
	for len(src) > 0 {
		end := min(stride, len(src))
		if out, err = converter.Convert(out, src[:end], end == len(src)); err == nil {
			err = mayGoOn(caller, len(out), 1)
		}
		if err != nil {
			return nil, err
		}
		src = src[end:]
	}
	return out, nil
}

func convertUnits[From, To any](caller *b.Instance, src []From, convert func([]To, []From) ([]To, error)) (out []To, err error) {
	if len(src) <= stride {
		return convert(nil, src)
	}
	out = make([]To, 0, len(src))
	for rest := src; len(rest) > 0; {
		end := min(stride, len(rest))
		longer, err := convert(out, rest[:end])
		for ; err != nil && end < min(stride+3, len(rest)); longer, err = convert(out, rest[:end]) {
			end++ // the cut may have been inside a character
		}
		if err != nil {
			return convert(out[:0], src) // which places the error from the start
		}
		if err := caller.Err(); err != nil {
			return nil, err
		}
		out, rest = longer, rest[end:]
	}
	return out, nil
}

func fields(caller *b.Instance, s string) (all []string, err error) {
	if len(s) <= stride {
		all = text.Fields(s)
		return all, caller.Reserve(len(all), pieceSize)
	}
	for s != "" && err == nil {
		end := strideToSpace(s)
		all, s = append(all, text.Fields(s[:end])...), s[end:]
		err = mayGoOn(caller, len(all), pieceSize)
	}
	return all, err
}

func count(caller *b.Instance, haystack, needle []byte, o countOptions) (total int, err error) {
	overlap := o.overlap == nil || *o.overlap
	if len(haystack) <= stride || len(needle) == 0 || !overlap && len(needle) > longDelimiter {
		return text.Count(asString(haystack), asString(needle), overlap)
	}
	for len(haystack) > 0 && err == nil {
		// A piece holds the whole of each match that starts before next.
		next := min(max(stride, len(needle)), len(haystack))
		end := min(next+len(needle)-1, len(haystack))
		if !overlap {
			next = strideToSep(haystack, needle)
			end = next
		}
		found, flaw := text.Count(asString(haystack[:end]), asString(needle), overlap)
		total, haystack, err = total+found, haystack[next:], cmp.Or(flaw, caller.Err())
	}
	return total, err
}

func eraseSpaces(caller *b.Instance, s string) (string, error) {
	if len(s) <= stride {
		return text.EraseSpaces(s), nil
	}
	var out strings.Builder
	for out.Grow(len(s)); s != ""; s = s[min(stride, len(s)):] {
		if err := caller.Err(); err != nil {
			return "", err
		}
		out.WriteString(text.EraseSpaces(s[:min(stride, len(s))]))
	}
	return out.String(), nil
}

func extend(caller *b.Instance, all, more floats.Vector) (floats.Vector, error) {
	if all.Len() == 0 {
		all = more
	} else {
		all = floats.Vector{F64: append(all.F64, more.F64...), F32: append(all.F32, more.F32...)}
	}
	return all, mayGoOn(caller, all.Len(), all.Bits()/8)
}

func parse(caller *b.Instance, s []byte, o floats.Options) (all floats.Vector, err error) {
	if len(s) <= stride {
		if all, err = floats.Parse(s, o); err != nil {
			return all, err
		}
		return all, caller.Reserve(all.Len(), all.Bits()/8)
	}
	for start := 0; start <= len(s); start += len(o.Sep) {
		end := start
		if o.Sep == "" {
			end += strideToSpace(s[start:])
		} else {
			end += strideToSep(s[start:], []byte(o.Sep))
		}
		more, err := floats.Parse(s[start:end], o)
		if err != nil || o.Sep != "" && more.Len() == 0 {
			return floats.Parse(s, o) // which stops at the same place, and counts it from the start
		}
		if all, err = extend(caller, all, more); err != nil || end == len(s) {
			return all, err
		}
		start = end
	}
	return all, nil
}

func scan(caller *b.Instance, s []byte, o floats.Options) (result scanned, err error) {
	for start := 0; ; {
		end := start + strideToSpace(s[start:])
		more, consumed, err := floats.Scan(s[start:end], o.Bits)
		if err != nil {
			return result, err
		}
		if consumed > 0 {
			result.consumed = start + consumed
		}
		result.values, err = extend(caller, result.values, more)
		if err != nil || end == len(s) || len(bytes.TrimLeft(s[start+consumed:end], spaces)) > 0 {
			return result, err
		}
		start = end
	}
}

func formatInPieces(caller *b.Instance, v floats.Vector, sep string, digits int) (string, error) {
	const numbers = 2048
	var out []byte
	for start := 0; start < v.Len(); start += numbers {
		if start > 0 {
			out = append(out, sep...)
		}
		var piece floats.Vector
		if end := min(start+numbers, v.Len()); v.Bits() == 32 {
			piece.F32 = v.F32[start:end]
		} else {
			piece.F64 = v.F64[start:end]
		}
		out = floats.Format(out, piece, sep, digits)
		if err := mayGoOn(caller, len(out), 1); err != nil {
			return "", err
		}
	}
	return string(out), nil
}
