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

// Kinds that no engine has. Only a host writes them, except that both sides write kindValue.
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
	// array's kind of element, a function's count of parameters, a container's identity, markedInteger or
	// markedUnread.
	number float64
	// data is also an integer's digits, a function's name or an object's identity.
	data []byte
	// items holds a container's parts. For a JavaScript Map, keys and values alternate.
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

// token is a node without its parts, which follow it. Values travel as flat lists of tokens, since the CBOR decoder
// limits nesting to far less than a value may have.
type token struct {
	_      struct{} `cbor:",toarray"`
	Kind   bridge.Kind
	Number float64
	Data   []byte
	// Ref is also a container's count of items.
	Ref uint64
	// Word is the position of the node's description in the message's Words, from 1, or 0 for none.
	Word    uint32
	ReadErr *Failure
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
		t := token{Kind: n.kind, Number: n.number, Data: n.data, Ref: n.ref, Word: words[n.description], ReadErr: n.readErr}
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
	if uint64(t.Word) >= uint64(len(u.words)) || t.Kind > kindError {
		return nil, ErrGarbled
	}
	n := &node{kind: t.Kind, number: t.Number, data: t.Data, ref: t.Ref, description: u.words[t.Word], readErr: t.ReadErr}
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

// markedInteger in a node's number says that the node's container remembers it as a wide integer. See
// bridge.DigitsFrame.
const markedInteger = 1

func (n *node) markIntegers(marks []bool) {
	for i := range min(len(marks), len(n.items)) {
		if marks[i] {
			n.items[i].number = markedInteger
		}
	}
}

func (n *node) integers() (marks []bool) {
	for i, item := range n.items {
		if item.number == markedInteger && (item.kind == bridge.KindString || item.kind == bridge.KindBigInt) {
			if marks == nil {
				marks = make([]bool, len(n.items))
			}
			marks[i] = true
		}
	}
	return marks
}

// replayIntegers passes the marks of a node's items to the container that was made from it, and returns that.
func (n *node) replayIntegers(f bridge.Frame, container bridge.Value) bridge.Value {
	if digits, ok := f.(bridge.DigitsFrame); ok {
		if marks := n.integers(); marks != nil {
			digits.MarkIntegers(container, n.keys, marks)
		}
	}
	return container
}

func (f *hostFrame) MarkIntegers(container bridge.Value, _ []string, marks []bool) {
	container.(*node).markIntegers(marks)
}

func (f *hostFrame) Integers(container bridge.Value, _ []string) []bool {
	return container.(*node).integers()
}

// An object of a bridge.ValueType crosses as a node of kindValue, which has the name of the class
// as its data and the plain form as its one item. So the worker computes on it, under its own limits.

// packValue turns the node of an object of a bridge.ValueType into its copy.
func (h *Host) packValue(n *node, object *bridge.Object) error {
	plain, err := hostvalue.Write(&h.frame, object.Class.Value.ToPlain(object.Self))
	if err != nil {
		return err
	}
	*n = node{kind: kindValue, data: []byte(object.Class.Name), items: []*node{plain.(*node)}}
	return nil
}

// unpackValue turns a copy into the node of a new object.
func (h *Host) unpackValue(n *node) error {
	declared := bridge.ValueTypeNamed(string(n.data))
	if declared == nil || len(n.items) != 1 {
		return ErrGarbled
	}
	object, err := declared.Restore(&h.frame, n.items[0])
	*n = node{kind: bridge.KindObject, held: object, description: n.description}
	return err
}

func replayValue(f bridge.Frame, n *node, plain bridge.Value) (bridge.Value, error) {
	object, err := bridge.ValueTypeNamed(string(n.data)).Restore(f, plain)
	if err != nil {
		return nil, err
	}
	return f.NewObject(object), nil
}
