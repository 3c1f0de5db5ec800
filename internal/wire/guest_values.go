package wire

import (
	"math/big"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// copy copies a script's value into nodes, without knowing which Go type the host will convert it to.
func (g *Guest) copy(f bridge.Frame, walk *hostvalue.Walk, v bridge.Value) (n *node, err error) {
	n = &node{kind: f.Kind(v)}
	switch n.kind {
	case bridge.KindNumber:
		n.number, _ = f.Number(v)
		return n, nil
	case bridge.KindBool:
		truth, _ := f.Bool(v)
		n = boolNode(truth)
	case bridge.KindString:
		text, _, readErr := f.Text(v)
		n.data, n.readErr = []byte(text), g.Encode(readErr)
	case bridge.KindBigInt:
		wide, _ := f.BigInt(v)
		n.data = wide.Append(nil, 10)
	case bridge.KindBytes, bridge.KindUnits16, bridge.KindUnits32:
		n.data, _ = f.Bytes(v)
		n.number = float64(f.ElementKind(v))
	case bridge.KindDate:
		n.number = f.UnixMilli(v)
	case bridge.KindEntries:
		err = g.copyMap(f, walk, v, n)
	case bridge.KindVector:
		vector, _ := f.Vector(v)
		n = vectorNode(vector)
	case bridge.KindFunction:
		callback, _ := bridge.ReadCallback(f, v)
		g.callbacksMutex.Lock()
		n.ref, err = g.callbacks.add(callback)
		g.callbacksMutex.Unlock()
	case bridge.KindObject:
		if object, ok := f.Object(v).Self.(interface{ reference() uint64 }); ok {
			n.ref = object.reference()
		} else if f.Object(v).Class.Value != nil {
			err = g.copyValue(f, walk, f.Object(v), n)
		} else {
			n.kind = bridge.KindOther // a handle of the worker's own cannot leave it
		}
	case bridge.KindList:
		err = g.copyItems(f, walk, v, n)
	case bridge.KindMap:
		err = g.copyEntries(f, walk, v, n)
	}
	n.description = f.Describe(v)
	if err != nil {
		return nil, err
	}
	return n, walk.Spend(len(n.data))
}

func (g *Guest) copyItems(f bridge.Frame, walk *hostvalue.Walk, list bridge.Value, n *node) error {
	count := f.Len(list)
	if err := walk.Enter(list, count); err != nil {
		return err
	}
	defer walk.Leave()
	for i := range min(count, MaxValues) { // one more than fits is enough to be refused
		item, err := g.copy(f, walk, f.Item(list, i))
		if err != nil {
			return bridge.WithinItem(f, err, i)
		}
		n.items = append(n.items, item)
	}
	n.markIntegers(bridge.Integers(f, list, nil))
	return nil
}

func (g *Guest) copyEntries(f bridge.Frame, walk *hostvalue.Walk, table bridge.Value, n *node) error {
	keys, readErr := f.Keys(table)
	if err := walk.Enter(table, len(keys)); err != nil {
		return err
	}
	defer walk.Leave()
	n.readErr = g.Encode(readErr)
	for _, key := range keys {
		item, err := g.copy(f, walk, f.Get(table, key))
		if err != nil {
			return bridge.WithinKey(err, key)
		}
		n.add(key, item)
	}
	n.markIntegers(bridge.Integers(f, table, keys))
	return nil
}

func (g *Guest) copyMap(f bridge.Frame, walk *hostvalue.Walk, v bridge.Value, n *node) error {
	entries, err := f.Entries(v)
	if err != nil {
		return err
	}
	if err := walk.Enter(v, len(entries)); err != nil {
		return err
	}
	defer walk.Leave()
	for _, entry := range entries {
		key, err := g.copy(f, walk, entry.Key)
		if err != nil {
			return bridge.Within(err, "a key of the Map")
		}
		item, err := g.copy(f, walk, entry.Value)
		if err != nil && key.kind == bridge.KindString {
			err = bridge.WithinKey(err, string(key.data))
		}
		if err != nil {
			return err
		}
		n.items = append(n.items, key, item)
	}
	return nil
}

// replay builds a value in the engine from the nodes that the host has sent.
func (g *Guest) replay(f bridge.Frame, n *node) (bridge.Value, error) {
	items := make([]bridge.Value, len(n.items))
	for i, item := range n.items {
		var err error
		if items[i], err = g.replay(f, item); err != nil {
			return nil, err
		}
	}
	switch n.kind {
	case kindNoAnswer:
		return f.NoAnswer(), nil
	case bridge.KindNull:
		return f.Null(), nil
	case bridge.KindBool:
		return f.NewBool(n.number != 0), nil
	case bridge.KindNumber:
		return f.NewNumber(n.number), nil
	case bridge.KindBigInt:
		wide, _ := new(big.Int).SetString(string(n.data), 10)
		return f.NewBigInt(wide), nil
	case bridge.KindString:
		return f.NewText(string(n.data))
	case bridge.KindBytes:
		return f.NewBytes(n.data), nil
	case bridge.KindUnits16:
		return f.NewUnits16(itemsOf[uint16](n.data)), nil
	case bridge.KindUnits32:
		return f.NewUnits32(itemsOf[uint32](n.data)), nil
	case bridge.KindVector:
		return f.NewVector(n.vector()), nil
	case bridge.KindList:
		return n.replayIntegers(f, f.NewList(items)), nil
	case bridge.KindMap:
		table, err := f.NewMap(n.keys, items)
		if err != nil {
			return nil, err
		}
		return n.replayIntegers(f, table), nil
	case kindValue:
		return replayValue(f, n, items[0])
	case kindError:
		return f.NewError(g.Decode(n.readErr)), nil
	case kindTask:
		return g.promise(f, n.ref)
	case kindRecord:
		return f.NewRecord(n.keys, items), nil
	case bridge.KindFunction:
		g.arrived++
		return f.NewFunction(g.function(n)), nil
	case bridge.KindObject:
		g.arrived++
		return f.NewObject(g.object(f, n)), nil
	}
	return f.Nothing(), nil
}
