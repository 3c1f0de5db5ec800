package plainjson

import (
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// Document is a text that has been parsed and found good. It is a flat list of tokens, in which a container follows its
// items. Parsing needs no engine, so other calls can use the VM meanwhile, and a bad text makes none of its values.
//
// A Document refers to the text, and can be built only once.
type Document struct {
	text []byte
	// Tokens are in blocks, so that a long list of them is never copied. The last block is tokens.
	blocks [][]token
	tokens []token
	// unescaped has the strings that differ from their spelling. keySets and integers are in the order of their tokens.
	unescaped []byte
	keySets   []*KeySet
	integers  []*big.Int
	// Depth is that of the deepest container.
	Depth int
	// The rest is kept from one text to the next.
	keys     keyTree
	openKeys []string
	stack    []bridge.Value
	textCopy []byte
}

type tokenKind uint8

const (
	nullToken tokenKind = iota
	falseToken
	trueToken
	numberToken
	integerToken
	asciiToken
	textToken
	unescapedToken
	listToken
	mapToken
)

// token has a kind in the low byte of head, and above it a length. word is a string's offset, or a number's bits.
type token struct{ head, word uint64 }

const blockLength = 4096

var documents = sync.Pool{New: func() any { return new(Document) }}

func (d *Document) add(kind tokenKind, length int, word uint64) {
	if len(d.tokens) == blockLength {
		d.blocks, d.tokens = append(d.blocks, d.tokens), make([]token, 0, blockLength)
	}
	d.tokens = append(d.tokens, token{uint64(length)<<8 | uint64(kind), word})
}

func (d *Document) release() {
	d.text, d.blocks, d.tokens, d.integers, d.Depth = nil, nil, d.tokens[:0], nil, 0
	d.unescaped, d.keySets = emptied(d.unescaped), emptied(d.keySets)
	d.openKeys, d.stack, d.textCopy = emptied(d.openKeys), emptied(d.stack), emptied(d.textCopy)
	documents.Put(d)
}

// emptied keeps a short buffer for the next text, with nothing alive in it.
func emptied[T any](buffer []T) []T {
	if cap(buffer) > blockLength {
		return nil
	}
	clear(buffer)
	return buffer[:0]
}

// Builder makes the values of a document. It keeps none of the slices that it is given.
type Builder interface {
	Null() bridge.Value
	NewBool(bool) bridge.Value
	NewNumber(float64) bridge.Value
	NewBigInt(*big.Int) bridge.Value
	// BuildText is given valid UTF-8. isASCII may be false of a text that is.
	BuildText(text []byte, isASCII bool) bridge.Value
	BuildList(items []bridge.Value) bridge.Value
	BuildMap(keys *KeySet, values []bridge.Value) bridge.Value
}

// Build makes the value. It calls poll at intervals, and ends with its error.
func (d *Document) Build(b Builder, poll func() error) (bridge.Value, error) {
	defer d.release()
	var wide wideMarks
	var keySets, integers int
	for block := 0; block <= len(d.blocks); block++ {
		tokens := d.tokens
		if block < len(d.blocks) {
			if err := poll(); err != nil {
				return nil, err
			}
			tokens, d.blocks[block] = d.blocks[block], nil
		}
		for _, t := range tokens {
			var made bridge.Value
			switch kind, length := tokenKind(t.head), int(t.head>>8); kind {
			case nullToken:
				made = b.Null()
			case falseToken, trueToken:
				made = b.NewBool(kind == trueToken)
			case numberToken:
				made = b.NewNumber(math.Float64frombits(t.word))
			case integerToken:
				if err := poll(); err != nil { // a long one is slow to convert
					return nil, err
				}
				made, wide = b.NewBigInt(d.integers[integers]), append(wide, len(d.stack))
				integers++
			case asciiToken, textToken:
				made = b.BuildText(d.text[t.word:][:length], kind == asciiToken)
			case unescapedToken:
				made = b.BuildText(d.unescaped[t.word:][:length], false)
			default:
				first := len(d.stack) - length
				var keys []string
				if kind == listToken {
					made = b.BuildList(d.stack[first:])
				} else {
					made, keys = b.BuildMap(d.keySets[keySets], d.stack[first:]), d.keySets[keySets].Keys
					keySets++
				}
				if len(wide) > 0 {
					wide.mark(b, made, keys, first, length)
				}
				clear(d.stack[first:])
				d.stack = d.stack[:first]
			}
			if len(d.stack) == cap(d.stack) {
				d.stack = slices.Grow(d.stack, len(d.stack)) // append would copy a long list many times
			}
			d.stack = append(d.stack, made)
		}
	}
	return d.stack[0], nil
}

// wideMarks has the positions of the wide integers on the stack.
type wideMarks []int

// mark tells a new container, whose items began at first, which of them are wide integers.
func (w *wideMarks) mark(b Builder, container bridge.Value, keys []string, first, count int) {
	outside, _ := slices.BinarySearch(*w, first)
	if digits, ok := b.(bridge.DigitsFrame); ok && outside < len(*w) {
		marks := make([]bool, count)
		for _, position := range (*w)[outside:] {
			marks[position-first] = true
		}
		digits.MarkIntegers(container, keys, marks)
	}
	*w = (*w)[:outside]
}

// WriteScript builds the value in the frame's engine, or as a tree for a frame that leads to another process.
func (d *Document) WriteScript(f bridge.Frame) (bridge.Value, error) {
	poll := func() error { return f.Instance().Context().Err() }
	if builder, ok := f.(Builder); ok && d.Depth > 0 { // WriteData checks the size of a lone string
		return d.Build(builder, poll)
	}
	value, err := d.Build(tree{}, poll)
	switch {
	case err != nil:
		return nil, err
	case value == nil:
		return f.Null(), nil
	}
	return hostvalue.WriteData(f, value)
}

// tree builds the form that bindings.Data describes.
type tree struct{}

func (tree) Null() bridge.Value                         { return nil }
func (tree) NewBool(truth bool) bridge.Value            { return truth }
func (tree) NewNumber(number float64) bridge.Value      { return number }
func (tree) NewBigInt(wide *big.Int) bridge.Value       { return wide }
func (tree) BuildText(text []byte, _ bool) bridge.Value { return string(text) }

func (tree) BuildList(items []bridge.Value) bridge.Value { return copyOf(items) }

func (tree) BuildMap(keys *KeySet, values []bridge.Value) bridge.Value {
	return bindings.Pairs{Keys: slices.Clone(keys.Keys), Values: copyOf(values)}
}

func copyOf(values []bridge.Value) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}
