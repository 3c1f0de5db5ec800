package wire

import (
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// A copier turns a script's value into nodes, without knowing which Go type the value will be converted to. The
// functions of this file walk the containers, and leave the limits and each part to the copier: a guestCopier for what
// goes to the host, and a snapshotter for a thrown value.
type copier interface {
	copy(bridge.Value) (*node, error)
	// Enter steps into a container of count items, unless that passes a limit or closes a cycle.
	Enter(container any, count int) error
	Leave()
}

// copyScalar copies a value that has no parts and refers to nothing. The node may share memory with the script.
func copyScalar(f bridge.Frame, errs *Errors, v bridge.Value, kind bridge.Kind) *node {
	n := &node{kind: kind}
	switch kind {
	case bridge.KindNumber:
		n.number, _ = f.Number(v)
		return n // a number's description is the same in every language, so it is not sent
	case bridge.KindBool:
		truth, _ := f.Bool(v)
		n = boolNode(truth)
	case bridge.KindString:
		text, _, readErr := f.Text(v)
		n.data, n.readErr = []byte(text), errs.Encode(readErr)
	case bridge.KindBigInt:
		wide, _ := f.BigInt(v)
		n.data = wide.Append(nil, 10)
	case bridge.KindBytes, bridge.KindUnits16, bridge.KindUnits32:
		n.data, _ = f.Bytes(v)
		n.number = float64(f.ElementKind(v))
	case bridge.KindDate:
		n.number = f.UnixMilli(v)
	case bridge.KindVector:
		vector, _ := f.Vector(v)
		n = vectorNode(vector)
	}
	n.description = f.Describe(v)
	return n
}

func copyList(f bridge.Frame, c copier, list bridge.Value) (*node, error) {
	count := f.Len(list)
	if err := c.Enter(list, count); err != nil {
		return nil, err
	}
	defer c.Leave()
	n := &node{kind: bridge.KindList, description: f.Describe(list)}
	for i := range min(count, MaxValues) { // one more than fits is enough to be refused
		item, err := c.copy(f.Item(list, i))
		if err != nil {
			return nil, bridge.WithinItem(f, err, i)
		}
		n.items = append(n.items, item)
	}
	n.markIntegers(bridge.Integers(f, list, nil))
	return n, nil
}

// copyTable copies a Lua table or a JavaScript object. field copies the value under one of the keys.
func copyTable(f bridge.Frame, c copier, table bridge.Value, keys []string,
	field func(key string) (*node, error)) (*node, error) {
	if err := c.Enter(table, len(keys)); err != nil {
		return nil, err
	}
	defer c.Leave()
	n := &node{kind: bridge.KindMap, description: f.Describe(table)}
	for _, key := range keys {
		item, err := field(key)
		if err != nil {
			return nil, bridge.WithinKey(err, key)
		}
		n.add(key, item)
	}
	n.markIntegers(bridge.Integers(f, table, keys))
	return n, nil
}

// copyMap copies a JavaScript Map, whose keys may be of any type.
func copyMap(f bridge.Frame, c copier, v bridge.Value) (*node, error) {
	entries, err := f.Entries(v)
	if err != nil {
		return nil, err
	}
	if err := c.Enter(v, len(entries)); err != nil {
		return nil, err
	}
	defer c.Leave()
	n := &node{kind: bridge.KindEntries, description: f.Describe(v)}
	for _, entry := range entries {
		key, err := c.copy(entry.Key)
		if err != nil {
			return nil, bridge.Within(err, "a key of the Map")
		}
		item, err := c.copy(entry.Value)
		if err != nil && key.kind == bridge.KindString {
			err = bridge.WithinKey(err, string(key.data))
		}
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, key, item)
	}
	return n, nil
}

// guestCopier copies the values of one message to the host, under the same limits as a conversion in one process.
type guestCopier struct {
	hostvalue.Walk
	guest *Guest
	frame bridge.Frame
}

func (g *Guest) copier(f bridge.Frame) *guestCopier { return &guestCopier{hostvalue.NewWalk(f), g, f} }

// copy gives a container that the host has lent the identity that it has there.
func (c *guestCopier) copy(v bridge.Value) (n *node, err error) {
	lent := c.frame.Instance().Loans.Find(c.frame.Identity(v))
	if lent != nil && lent.IsPartial {
		n, err = c.copyPartial(v)
	}
	if n == nil && err == nil {
		n, err = c.copyWhole(v)
	}
	if lent != nil && err == nil && n.isContainer() {
		n.number = float64(lent.HostIdentity)
	}
	return n, err
}

func (c *guestCopier) copyWhole(v bridge.Value) (*node, error) {
	f, g := c.frame, c.guest
	kind := f.Kind(v)
	switch kind {
	case bridge.KindList:
		return copyList(f, c, v)
	case bridge.KindEntries:
		return copyMap(f, c, v)
	case bridge.KindMap:
		keys, readErr := f.Keys(v)
		n, err := copyTable(f, c, v, keys, func(key string) (*node, error) { return c.copy(f.Get(v, key)) })
		if err == nil {
			n.readErr = g.Encode(readErr)
		}
		return n, err
	case bridge.KindFunction:
		callback, _ := bridge.ReadCallback(f, v)
		g.callbacksMutex.Lock()
		ref, err := g.callbacks.add(callback)
		g.callbacksMutex.Unlock()
		return &node{kind: kind, ref: ref, description: f.Describe(v)}, err
	case bridge.KindObject:
		return c.copyObject(f.Object(v), f.Describe(v))
	}
	n := copyScalar(f, &g.Errors, v, kind)
	return n, c.Spend(len(n.data))
}

func (c *guestCopier) copyObject(object *bridge.Object, description string) (*node, error) {
	if remote, ok := object.Self.(referrer); ok {
		return &node{kind: bridge.KindObject, ref: remote.reference(), description: description}, nil
	}
	if object.Class.Value == nil { // a handle of the worker's own cannot leave it
		return &node{kind: bridge.KindOther, description: description}, nil
	}
	plain, err := hostvalue.Write(c.frame, object.Class.Value.ToPlain(object.Self))
	if err != nil {
		return nil, err
	}
	item, err := c.copy(plain)
	return &node{kind: kindValue, data: []byte(object.Class.Name), items: []*node{item}, description: description}, err
}
