package wire

import (
	"errors"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// MaxValues bounds the values in one message, each item and key counting as one.
const MaxValues = 1 << 21

// ErrGarbled marks a message that a correct peer never sends.
var ErrGarbled = errors.New("the message is garbled")

// Kinds that no engine has. Only a host writes them, but for kindValue.
const (
	kindNoAnswer = bridge.KindOther + 1 + iota
	kindTask
	kindValue
	kindRecord
	kindError
)

// node is a copy of a value, in either direction.
type node struct {
	kind bridge.Kind
	// number is also a boolean's truth, a vector's width, a date's milliseconds, a typed
	// array's kind of element, a function's count of parameters, or markedInteger.
	number float64
	// data is also an integer's digits, a function's name or an object's identity.
	data []byte
	// items has the keys and values of a Map in turn.
	items []*node
	keys  []string
	ref   uint64
	// description is the engine's own name for the value's type.
	description string
	// readErr is the error from reading a string's text or a map's keys, or the one that kindError stands for.
	readErr *Failure
	// held is the host's function or object, on the host's side.
	held any
	// cursor is where the next search of keys starts.
	cursor int
}

func (n *node) add(key string, value bridge.Value) {
	n.keys, n.items = append(n.keys, key), append(n.items, value.(*node))
}

func (n *node) keyed() bool { return n.kind == bridge.KindMap || n.kind == kindRecord }

// token is a node without its parts, which follow it. A flat list cannot nest deeper than the decoder allows.
type token struct {
	_      struct{} `cbor:",toarray"`
	Kind   bridge.Kind
	Number float64
	Data   []byte
	// Ref is also a container's count of items.
	Ref uint64
	// Word is the description's place in Words, from 1.
	Word uint32
	Flaw *Failure
}

func bytesOf[T any](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(*new(T))))
}

// itemsOf copies, since data may not be aligned. Both sides are the same program, so byte order agrees.
func itemsOf[T any](data []byte) []T {
	items := make([]T, len(data)/int(unsafe.Sizeof(*new(T))))
	copy(bytesOf(items), data)
	return items
}

func hasItems(kind bridge.Kind) bool {
	return kind == bridge.KindList || kind == bridge.KindMap || kind == bridge.KindEntries ||
		kind == kindRecord || kind == kindValue
}

// flatten appends the nodes to m. visit sees each node first.
func flatten(m *Message, nodes []*node, visit func(*node) error) error {
	words := map[string]uint32{}
	var add func(n *node) error
	add = func(n *node) error {
		if len(m.Tokens) >= MaxValues {
			return fault.New(fault.Limit, "more than %d values cannot pass to or from a worker at once; send them in pieces",
				MaxValues)
		}
		if err := visit(n); err != nil {
			return err
		}
		if n.description != "" && words[n.description] == 0 {
			m.Words = append(m.Words, []byte(n.description))
			words[n.description] = uint32(len(m.Words))
		}
		t := token{Kind: bridge.Kind(n.kind), Number: n.number, Data: n.data, Ref: n.ref, Word: words[n.description],
			Flaw: n.readErr}
		if hasItems(n.kind) {
			t.Ref = uint64(len(n.items))
		}
		m.Tokens = append(m.Tokens, t)
		for i, item := range n.items {
			if n.keyed() {
				m.Tokens = append(m.Tokens, token{Data: []byte(n.keys[i])})
			}
			if err := add(item); err != nil {
				return err
			}
		}
		return nil
	}
	for _, n := range nodes {
		if err := add(n); err != nil {
			return err
		}
	}
	return nil
}

// unflattener rebuilds nodes from tokens. It checks everything, since the message may be garbled.
type unflattener struct {
	tokens []token
	words  []string
	visit  func(*node) error
}

func unflatten(m *Message, visit func(*node) error) (nodes []*node, err error) {
	u := unflattener{tokens: m.Tokens, words: []string{""}, visit: visit}
	for _, word := range m.Words {
		u.words = append(u.words, string(word))
	}
	for len(u.tokens) > 0 {
		n, err := u.next(0)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

func (u *unflattener) next(depth int) (*node, error) {
	const wrappers = 4 // an offer puts a few maps around each value
	if len(u.tokens) == 0 || depth > hostvalue.MaxDepth+wrappers {
		return nil, ErrGarbled
	}
	t := u.tokens[0]
	u.tokens = u.tokens[1:]
	if int(t.Word) >= len(u.words) || bridge.Kind(t.Kind) > kindError {
		return nil, ErrGarbled
	}
	n := &node{kind: bridge.Kind(t.Kind), number: t.Number, data: t.Data, ref: t.Ref, description: u.words[t.Word],
		readErr: t.Flaw}
	for i := uint64(0); hasItems(n.kind) && i < t.Ref; i++ {
		if n.keyed() && len(u.tokens) > 0 {
			n.keys, u.tokens = append(n.keys, string(u.tokens[0].Data)), u.tokens[1:]
		}
		item, err := u.next(depth + 1)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	return n, u.visit(n)
}

// first gives the one value of a reply.
func first(nodes []*node, err error) (*node, error) {
	if err != nil {
		return nil, err
	}
	if len(nodes) != 1 {
		return nil, ErrGarbled
	}
	return nodes[0], nil
}
