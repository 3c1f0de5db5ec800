package wire

import (
	"math/big"
	"reflect"
	"runtime"
	"slices"
	"unicode/utf8"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/bridge"
)

// hostFrame is a frame whose values are nodes.
type hostFrame struct {
	host     *Host
	instance *bridge.Instance
	args     []*node
	// bytes is what the arguments take in the host.
	bytes int
}

func (f *hostFrame) Instance() *bridge.Instance { return f.instance }
func (f *hostFrame) Current() bridge.Frame      { return &f.host.frame }
func (f *hostFrame) ArgumentBytes() int         { return f.bytes }
func (f *hostFrame) Args() int                  { return len(f.args) }

func (f *hostFrame) Arg(index int) bridge.Value {
	if index < len(f.args) {
		return f.args[index]
	}
	return f.Nothing()
}

func (f *hostFrame) Call(function bridge.Value, args []bridge.Value) (bridge.Value, error) {
	defer runtime.KeepAlive(function)
	message, err := f.host.pack(nodesOf(args)...)
	if err == nil {
		message, err = f.host.ask(request{Op: callScript, Ref: function.(*node).ref}, message)
	}
	if err != nil {
		return nil, err
	}
	return first(f.host.unpack(message))
}

func nodesOf(values []bridge.Value) []*node {
	nodes := make([]*node, len(values))
	for i, value := range values {
		nodes[i] = value.(*node)
	}
	return nodes
}

// as gives the node, and whether it is of one of the kinds.
func as(v bridge.Value, kinds ...bridge.Kind) (*node, bool) {
	n := v.(*node)
	return n, slices.Contains(kinds, n.kind)
}

func (f *hostFrame) Kind(v bridge.Value) bridge.Kind { return v.(*node).kind }

func (f *hostFrame) Describe(v bridge.Value) string {
	switch n := v.(*node); {
	case n.description != "":
		return n.description
	case n.kind == bridge.KindNumber:
		return "a number"
	}
	return f.instance.Dialect.Nil
}

func (f *hostFrame) Bool(v bridge.Value) (value, ok bool) {
	n, ok := as(v, bridge.KindBool)
	return n.number != 0, ok
}

func (f *hostFrame) Number(v bridge.Value) (float64, bool) {
	n, ok := as(v, bridge.KindNumber)
	return n.number, ok
}

func (f *hostFrame) BigInt(v bridge.Value) (*big.Int, bool) {
	n, ok := as(v, bridge.KindBigInt)
	if !ok {
		return nil, false
	}
	wide, parsed := new(big.Int).SetString(string(n.data), 10)
	if !parsed {
		return new(big.Int), true
	}
	return wide, true
}

func (f *hostFrame) Text(v bridge.Value) (text string, ok bool, readErr error) {
	n, ok := as(v, bridge.KindString)
	if !ok {
		return "", false, nil
	}
	return string(n.data), true, f.host.Decode(n.readErr)
}

func (f *hostFrame) Bytes(v bridge.Value) ([]byte, bool) {
	if !f.instance.Dialect.UTF16 { // a language whose strings are bytes has no other kind
		n, ok := as(v, bridge.KindString)
		return n.data, ok
	}
	n, ok := as(v, bridge.KindBytes, bridge.KindUnits16, bridge.KindUnits32, bridge.KindVector)
	return n.data, ok
}

func unitsOf[T any](v bridge.Value, kind bridge.Kind) ([]T, bool) {
	if n, ok := as(v, kind); ok {
		return itemsOf[T](n.data), true
	}
	return nil, false
}

func (f *hostFrame) Units16(v bridge.Value) ([]uint16, bool) {
	return unitsOf[uint16](v, bridge.KindUnits16)
}
func (f *hostFrame) Units32(v bridge.Value) ([]uint32, bool) {
	return unitsOf[uint32](v, bridge.KindUnits32)
}

func (f *hostFrame) Vector(v bridge.Value) (floats.Vector, bool) {
	if n, ok := as(v, bridge.KindVector); ok {
		return n.vector(), true
	}
	return floats.Vector{}, false
}

func (n *node) vector() floats.Vector {
	if n.number == 32 {
		return floats.Vector{F32: itemsOf[float32](n.data)}
	}
	return floats.Vector{F64: itemsOf[float64](n.data)}
}

func vectorNode(v floats.Vector) *node {
	if v.Bits() == 32 {
		return &node{kind: bridge.KindVector, number: 32, data: bytesOf(v.F32)}
	}
	return &node{kind: bridge.KindVector, number: 64, data: bytesOf(v.F64)}
}

func boolNode(truth bool) *node {
	if truth {
		return &node{kind: bridge.KindBool, number: 1}
	}
	return &node{kind: bridge.KindBool}
}

func (f *hostFrame) Object(v bridge.Value) *bridge.Object {
	object, _ := v.(*node).held.(*bridge.Object)
	return object
}

func (f *hostFrame) Len(list bridge.Value) int                      { return len(list.(*node).items) }
func (f *hostFrame) Item(list bridge.Value, index int) bridge.Value { return list.(*node).items[index] }

func (f *hostFrame) Keys(table bridge.Value) ([]string, error) {
	return table.(*node).keys, f.host.Decode(table.(*node).readErr)
}

// FieldValues has no fast path, since the pipe costs far more.
func (f *hostFrame) FieldValues(bridge.Value, []string) ([]bridge.Value, bool) { return nil, false }

func (f *hostFrame) Entries(v bridge.Value) ([]bridge.Entry, error) {
	items := v.(*node).items
	entries := make([]bridge.Entry, len(items)/2)
	for i := range entries {
		entries[i] = bridge.Entry{Key: items[2*i], Value: items[2*i+1]}
	}
	return entries, nil
}

func (f *hostFrame) UnixMilli(date bridge.Value) float64     { return date.(*node).number }
func (f *hostFrame) ElementKind(v bridge.Value) reflect.Kind { return reflect.Kind(v.(*node).number) }

// Get starts its search after the key that it found last, which keeps a walk through a large map linear.
func (f *hostFrame) Get(table bridge.Value, key string) bridge.Value {
	n := table.(*node)
	for range n.keys {
		n.cursor %= len(n.keys)
		n.cursor++
		if n.keys[n.cursor-1] == key {
			return n.items[n.cursor-1]
		}
	}
	return f.Nothing()
}

func (f *hostFrame) Nothing() bridge.Value           { return &node{kind: bridge.KindNil} }
func (f *hostFrame) NoAnswer() bridge.Value          { return &node{kind: kindNoAnswer} }
func (f *hostFrame) Null() bridge.Value              { return &node{kind: bridge.KindNull} }
func (f *hostFrame) NewBool(truth bool) bridge.Value { return boolNode(truth) }
func (f *hostFrame) NewNumber(x float64) bridge.Value {
	return &node{kind: bridge.KindNumber, number: x}
}
func (f *hostFrame) NewBytes(data []byte) bridge.Value {
	return &node{kind: bridge.KindBytes, data: data}
}

func (f *hostFrame) NewVector(v floats.Vector) bridge.Value { return vectorNode(v) }

func (f *hostFrame) NewBigInt(wide *big.Int) bridge.Value {
	return &node{kind: bridge.KindBigInt, data: wide.Append(nil, 10)}
}

func (f *hostFrame) NewText(text string) (bridge.Value, error) {
	if f.instance.Dialect.UTF16 && !utf8.ValidString(text) {
		return nil, utf.Validate([]byte(text), utf.UTF8)
	}
	return &node{kind: bridge.KindString, data: []byte(text)}, nil
}

func (f *hostFrame) NewUnits16(units []uint16) bridge.Value {
	return &node{kind: bridge.KindUnits16, data: bytesOf(units)}
}

func (f *hostFrame) NewUnits32(units []uint32) bridge.Value {
	return &node{kind: bridge.KindUnits32, data: bytesOf(units)}
}

func (f *hostFrame) NewList(items []bridge.Value) bridge.Value {
	return &node{kind: bridge.KindList, items: nodesOf(items)}
}

func (f *hostFrame) NewMap(keys []string, values []bridge.Value) (bridge.Value, error) {
	for _, key := range keys {
		if f.instance.Dialect.UTF16 && !utf8.ValidString(key) {
			return nil, bridge.WithinKey(utf.Validate([]byte(key), utf.UTF8), key)
		}
	}
	return &node{kind: bridge.KindMap, keys: keys, items: nodesOf(values)}, nil
}

func (f *hostFrame) NewRecord(keys []string, values []bridge.Value) bridge.Value {
	return &node{kind: kindRecord, keys: keys, items: nodesOf(values)}
}

func (f *hostFrame) NewObject(object *bridge.Object) bridge.Value {
	return &node{kind: bridge.KindObject, held: object}
}

func (f *hostFrame) NewError(err error) bridge.Value {
	return &node{kind: kindError, readErr: f.host.Encode(err)}
}

func (f *hostFrame) NewFunction(function *bridge.Function) bridge.Value {
	n := &node{kind: bridge.KindFunction, held: function, data: []byte(function.Name.Snake), description: function.Owner,
		number: float64(len(function.Params))}
	if function.Variadic {
		n.number = -1
	}
	return n
}
