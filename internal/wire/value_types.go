package wire

import (
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// An object of a bridge.ValueType crosses as a node of kindValue, which has the name of the class
// as its data and the plain form as its one item. So the worker computes on it, under its own limits.

// packValue turns the node of such an object into its copy.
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

func (g *Guest) copyValue(f bridge.Frame, walk *hostvalue.Walk, object *bridge.Object, n *node) error {
	plain, err := hostvalue.Write(f, object.Class.Value.ToPlain(object.Self))
	if err != nil {
		return err
	}
	item, err := g.copy(f, walk, plain)
	n.kind, n.data, n.items = kindValue, []byte(object.Class.Name), []*node{item}
	return err
}

func replayValue(f bridge.Frame, n *node, plain bridge.Value) (bridge.Value, error) {
	object, err := bridge.ValueTypeNamed(string(n.data)).Restore(f, plain)
	if err != nil {
		return nil, err
	}
	return f.NewObject(object), nil
}
