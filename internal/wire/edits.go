package wire

import (
	"math"

	"github.com/sennit/sennit/internal/bridge"
)

// An edit crosses as its path, the count of items to remove, and then a position and a value for each item. The
// position is -1 unless the item is moved. A step is a key, or a list of an index and a length.

// remoteCall asks for an operation on one of the host's objects.
type remoteCall func(f bridge.Frame, self any, op operation, nodes ...*node) (bridge.Value, error)

func integerNode(n int) *node { return &node{kind: bridge.KindNumber, number: float64(n)} }

// integer returns the node's number as an int. If that is NaN or huge, it returns a value that every check of an index
// refuses.
func (n *node) integer() int {
	if !(math.Abs(n.number) < math.MaxInt32) {
		return math.MinInt32
	}
	return int(n.number)
}

// forwardEdits gives Reread and Edit to a property that may hold a map or a list.
func (g *Guest) forwardEdits(property *bridge.Property, on remoteCall, member *node) {
	property.Reread = func(f bridge.Frame, self any, held bool) (bridge.Value, error) {
		return on(f, self, rereadProperty, member, boolNode(held))
	}
	property.Edit = func(f bridge.Frame, self any, edit bridge.Edit) (bridge.Value, error) {
		path := &node{kind: bridge.KindList}
		for _, step := range edit.Path {
			sent := &node{kind: bridge.KindString, data: []byte(step.Key)}
			if step.InList {
				sent = &node{kind: bridge.KindList, items: []*node{integerNode(step.Index), integerNode(step.Length)}}
			}
			path.items = append(path.items, sent)
		}
		copier, nodes := g.copier(f), []*node{member, path, integerNode(edit.Remove)}
		for _, item := range edit.Items {
			if item.Value == nil {
				nodes = append(nodes, integerNode(item.From), &node{kind: bridge.KindNil})
				continue
			}
			value, err := copier.copy(item.Value)
			if err != nil {
				return nil, err
			}
			nodes = append(nodes, integerNode(-1), value)
		}
		return on(f, self, editProperty, nodes...)
	}
}

// serveEdits answers rereadProperty and editProperty.
func serveEdits(f *hostFrame, object *bridge.Object, op operation) (bridge.Value, error) {
	return pick(object.Class.Properties, f, func(property *bridge.Property) (bridge.Value, error) {
		args := f.args
		switch {
		case property.Reread == nil:
			return nil, ErrGarbled
		case op == rereadProperty && len(args) == 1:
			return property.Reread(f, object.Self, args[0].number != 0)
		case op == rereadProperty || len(args) < 2 || len(args)%2 != 0 || len(args[0].items) == 0:
			return nil, ErrGarbled
		}
		edit := bridge.Edit{Remove: args[1].integer()}
		for _, sent := range args[0].items {
			step := bridge.Step{Key: string(sent.data)}
			if len(sent.items) == 2 {
				step = bridge.Step{InList: true, Index: sent.items[0].integer(), Length: sent.items[1].integer()}
			}
			edit.Path = append(edit.Path, step)
		}
		for args = args[2:]; len(args) > 0; args = args[2:] {
			item := bridge.Item{From: args[0].integer()}
			if item.From < 0 {
				item.Value = args[1]
			}
			edit.Items = append(edit.Items, item)
		}
		return property.Edit(f, object.Self, edit)
	})
}
