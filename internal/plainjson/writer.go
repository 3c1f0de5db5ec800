package plainjson

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// Writer takes JSON straight from an adapter's walk over a script's value. It is only a fast path, and so has no
// errors: a method returns false for whatever is unusual, wrong or near a limit, and the caller starts again in the
// plain way. The walk must therefore run no script code.
type Writer struct {
	// IsStringify asks for the answers of JSON.stringify, and not those of Encode.
	IsStringify bool
	meter
	maxDepth int
	// The output is the pieces, which have flushed bytes, and then out.
	pieces     []string
	flushed    int
	out        []byte
	needsComma bool
	open       []any
}

// WalkingFrame is a frame that can give a value to a Writer.
type WalkingFrame interface {
	WalkJSON(*Writer, bridge.Value) bool
}

// pieceSize is how much is written between checks of the output's size.
const pieceSize = 32 << 10

var writers = sync.Pool{New: func() any { return new(Writer) }}

// Write returns what walk writes, without indentation.
func Write(limit Limit, maxDepth int, walk func(*Writer) bool) (text string, ok bool) {
	w := writers.Get().(*Writer)
	w.meter, w.maxDepth = newMeter(limit), min(maxDepth, hostvalue.MaxDepth)
	if ok = walk(w) && w.flushed+len(w.out) <= limit.Bytes; ok {
		if text = string(w.out); w.pieces != nil {
			text = strings.Join(append(w.pieces, text), "")
		}
	}
	if cap(w.out) <= 4*pieceSize {
		*w = Writer{out: w.out[:0], open: emptied(w.open)}
		writers.Put(w)
	}
	return text, ok
}

// begin starts a value or a key. It counts the bytes that hostvalue would, so that both ways have the same limit.
func (w *Writer) begin(bytes int) bool {
	if len(w.out) >= pieceSize && !w.flush() {
		return false
	}
	if w.needsComma {
		w.out = append(w.out, ',')
	}
	w.needsComma = true
	return w.spend(bytes) == nil
}

func (w *Writer) flush() bool {
	w.pieces, w.flushed, w.out = append(w.pieces, string(w.out)), w.flushed+len(w.out), w.out[:0]
	return w.Check(w.flushed, 1) == nil
}

// Open begins a list or map of count items, with its bracket.
func (w *Writer) Open(bracket byte, identity any, count int) bool {
	if len(w.open) >= w.maxDepth || count > w.Bytes/bridge.ItemSize || slices.Contains(w.open, identity) ||
		!w.begin(hostvalue.ContainerSize+count*bridge.ItemSize) {
		return false
	}
	w.open, w.out, w.needsComma = append(w.open, identity), append(w.out, bracket), false
	return true
}

// Close ends a list or map.
func (w *Writer) Close(bracket byte) bool {
	w.open[len(w.open)-1] = nil
	w.open, w.out, w.needsComma = w.open[:len(w.open)-1], append(w.out, bracket), true
	return true
}

// Key writes a key, which its value must follow.
func (w *Writer) Key(key string) bool {
	ok := w.Text(key)
	w.out, w.needsComma = append(w.out, ':'), false
	return ok
}

// Skip counts a key that is left out.
func (w *Writer) Skip(key string) bool { return w.spend(len(key)) == nil }

// Text writes a string.
func (w *Writer) Text(text string) (ok bool) {
	if !w.begin(len(text)) {
		return false
	}
	w.out = append(w.out, '"')
	for len(text) > pieceSize {
		end := pieceSize
		for end > pieceSize-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		if w.out, ok = appendEscaped(w.out, text[:end], !w.IsStringify); !ok || !w.flush() {
			return false
		}
		text = text[end:]
	}
	w.out, ok = appendEscaped(w.out, text, !w.IsStringify)
	w.out = append(w.out, '"')
	return ok
}

// Integer writes the digits of a wide integer.
func (w *Writer) Integer(digits string) bool {
	if len(digits) > mostDigits || !w.begin(len(digits)) {
		return false
	}
	w.out = append(w.out, digits...)
	return true
}

// Null writes null.
func (w *Writer) Null() bool { return w.word("null") }

// Bool writes true or false.
func (w *Writer) Bool(truth bool) bool {
	if truth {
		return w.word("true")
	}
	return w.word("false")
}

func (w *Writer) word(word string) bool {
	ok := w.begin(0)
	w.out = append(w.out, word...)
	return ok
}

// Number writes a number.
func (w *Writer) Number(number float64) bool {
	switch size := math.Abs(number); {
	case !(size <= math.MaxFloat64):
		return w.IsStringify && w.Null()
	case !w.begin(0):
		return false
	case w.IsStringify && size == 0:
		w.out = append(w.out, '0')
	case w.IsStringify || size < 1<<53:
		w.out = appendShortest(w.out, number)
	default:
		w.out = appendLarge(w.out, number)
	}
	return true
}

// Indent spreads what Write has given over lines. reserve is as for Encode.
func Indent(compact, indent string, reserve func(count, size int) error) (string, error) {
	if indent == "" {
		return compact, nil
	}
	var out strings.Builder
	margin, copied := []byte("\n"), 0
	breakAt := func(at int) {
		out.Grow(at - copied + len(margin)) // unlike a write, this doubles the buffer
		out.WriteString(compact[copied:at])
		out.Write(margin)
		copied = at
	}
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; c {
		case '"':
			for i++; compact[i] != '"'; i++ {
				if compact[i] == '\\' {
					i++
				}
			}
		case ':':
			out.WriteString(compact[copied : i+1])
			out.WriteByte(' ')
			copied = i + 1
		case '[', '{':
			if i++; compact[i] != ']' && compact[i] != '}' {
				margin = append(margin, indent...)
				breakAt(i)
				i--
			}
		case ',', ']', '}':
			if err := reserve(out.Len()+i-copied, 1); err != nil {
				return "", err
			}
			if c == ',' {
				breakAt(i + 1)
			} else {
				margin = margin[:len(margin)-len(indent)]
				breakAt(i)
			}
		}
	}
	out.WriteString(compact[copied:])
	return out.String(), nil
}

// Input is a script's value as json.encode takes it: already written, or else as a tree.
type Input struct {
	compact string
	tree    any
}

// ReadScript implements hostvalue.PortableTarget.
func (in *Input) ReadScript(f bridge.Frame, v bridge.Value) (err error) {
	if walker, ok := f.(WalkingFrame); ok {
		instance := f.Instance()
		limit := Limit{instance.MaxBytes, func(count, size int) error {
			if err := instance.Context().Err(); err != nil {
				return err
			}
			return instance.Reserve(count, size)
		}}
		if in.compact, ok = Write(limit, hostvalue.MaxDepth, func(w *Writer) bool { return walker.WalkJSON(w, v) }); ok {
			return nil
		}
	}
	in.tree, err = hostvalue.ReadData(f, v)
	return err
}

// Encode is the function Encode for an Input. The style must not have Exponents.
func (in *Input) Encode(style Style, reserve func(count, size int) error) (string, error) {
	if in.compact == "" {
		return Encode(in.tree, style, reserve)
	}
	if err := style.check(); err != nil {
		return "", err
	}
	return Indent(in.compact, style.Indent, reserve)
}
