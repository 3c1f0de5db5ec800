package wire

import (
	"bytes"
	"math"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// A container that the host lends has an identity of the host's in its node's number. The guest remembers that beside
// the value which it builds, and puts it in every copy of that value, so the host knows what has come back.

// markedUnread in the number of a string's node says that it stands for a field which could not be made, and which the
// script has neither read nor replaced.
const markedUnread = 2

func (n *node) isUnread() bool { return n.kind == bridge.KindString && n.number == markedUnread }

func (n *node) isContainer() bool {
	return n.keyed() || n.kind == bridge.KindList || n.kind == bridge.KindEmpty
}

func (f *hostFrame) Identity(v bridge.Value) uint64 {
	n, ok := v.(*node)
	if !ok || !n.isContainer() {
		return 0
	}
	if n.number == 0 {
		f.host.identities++
		n.number = float64(f.host.identities)
	}
	return uint64(n.number)
}

// Same allows for the kinds that a language turns into others.
func (f *hostFrame) Same(made, now bridge.Value) bool {
	a, isNode := made.(*node)
	b, ok := now.(*node)
	switch {
	case !isNode || !ok:
		return false
	case a.isContainer():
		return f.Identity(a) == f.Identity(b)
	}
	kind, dialect := a.kind, f.instance.Dialect
	switch {
	case kind == kindNoAnswer && dialect.Nil == "nil":
		kind = bridge.KindNil
	case kind == kindNoAnswer:
		kind = bridge.KindNull
	case kind == bridge.KindBigInt && !dialect.BigInts:
		kind = bridge.KindString
	}
	if kind == bridge.KindNumber || kind == bridge.KindBool {
		return b.kind == kind &&
			(math.Float64bits(a.number) == math.Float64bits(b.number) || math.IsNaN(a.number) && math.IsNaN(b.number))
	}
	return b.kind == kind && a.held == nil && b.readErr == nil && bytes.Equal(a.data, b.data)
}

// NewPartial makes every field that it can at once, since the guest could not ask for one after the call.
func (f *hostFrame) NewPartial(keys []string, values []bridge.Value, source bridge.Fields) (bridge.Value, error) {
	for i := range values {
		if values[i] != bridge.Unread {
			continue
		}
		var err error
		if values[i], err = source.Field(f, i); err != nil {
			values[i] = &node{kind: bridge.KindString, number: markedUnread, readErr: f.host.Encode(err)}
		}
	}
	return f.NewMap(keys, values)
}

func (f *hostFrame) Peek(table bridge.Value, _ int, pairs []bridge.Pair) ([]bridge.Pair, bool) {
	n := table.(*node)
	if n.kind == bridge.KindList || n.readErr != nil {
		return pairs, false
	}
	for i, item := range n.items {
		pair := bridge.Pair{Key: n.keys[i], Value: item}
		if item.isUnread() {
			pair.Value = bridge.Unread
		}
		pairs = append(pairs, pair)
	}
	return pairs, true
}

// Compare has no fast path, since the pipe costs far more.
func (f *hostFrame) Compare(bridge.Value, []string, []bridge.Value) (uint64, int, bool) {
	return 0, 0, false
}

func (f *hostFrame) NewTextAt(text *string) (bridge.Value, error) { return f.NewText(*text) }

// unreadable is the source of the fields that the host could not make.
type unreadable struct {
	guest *Guest
	items []*node
}

func (u unreadable) Field(_ bridge.Frame, index int) (bridge.Value, error) {
	return nil, u.guest.Decode(u.items[index].readErr)
}

// replayMap builds a map from its node and from the values of its items.
func (g *Guest) replayMap(f bridge.Frame, n *node, items []bridge.Value) (bridge.Value, error) {
	if !slices.ContainsFunc(n.items, (*node).isUnread) {
		return f.NewMap(n.keys, items)
	}
	for i, item := range n.items {
		if item.isUnread() {
			items[i] = bridge.Unread
		}
	}
	return f.NewPartial(n.keys, items, unreadable{g, n.items})
}

// borrow remembers the host's identity for a value that has been built from a node, and returns the value.
func borrow(f bridge.Frame, n *node, made bridge.Value) bridge.Value {
	if n.number != 0 {
		lent := f.Instance().Loans.Add(made, f.Identity(made))
		lent.HostIdentity, lent.IsPartial = uint64(n.number), slices.ContainsFunc(n.items, (*node).isUnread)
	}
	return made
}

// copyPartial copies a lent map without reading the fields that the host could not make. It returns nil if it cannot.
func (c *guestCopier) copyPartial(table bridge.Value) (*node, error) {
	pairs, ok := c.frame.Peek(table, 0, nil)
	if !ok {
		return nil, nil
	}
	keys := make([]string, len(pairs))
	for i, pair := range pairs {
		keys[i] = pair.Key
	}
	return copyTable(c.frame, c, table, keys, func(string) (*node, error) {
		value := pairs[0].Value
		if pairs = pairs[1:]; value == bridge.Unread {
			return &node{kind: bridge.KindString, number: markedUnread, readErr: c.guest.Encode(errUnreadable)}, nil
		}
		return c.copy(value)
	})
}

var errUnreadable = fault.New(fault.Encoding, "the field holds text that is not UTF-8; delete it, or replace it")
