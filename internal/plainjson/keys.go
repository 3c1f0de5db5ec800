package plainjson

import (
	"slices"
	"strings"
)

// KeySet is the keys of a map, in order. Most maps of a text share theirs with many others.
type KeySet struct {
	// Keys are valid UTF-8, may repeat, and must not be changed.
	Keys []string
	// Prepared is for a Builder to keep what it has worked out about the keys. The next may be of another VM or engine.
	Prepared any
}

// keyTree has a path for each recent list of keys, as V8 has for its hidden classes: https://v8.dev/docs/hidden-classes
// A key that comes where it came last time then needs only a comparison, and is neither hashed nor copied.
type keyTree struct {
	root  *keyNode
	nodes map[keyStep]*keyNode
}

type keyStep struct {
	from *keyNode
	key  string
}

type keyNode struct {
	key string
	// isPlain says that the key can be spelled without an escape.
	isPlain bool
	// next is the key that last followed this one, and inner is the first key of the last map in its value.
	next, inner *keyNode
	set         *KeySet
}

// These bound what a tree holds. A map that passes them is more likely a dictionary than a record.
const mostNodes, mostSharedKeys, longestSharedKey = 4096, 64, 64

func (t *keyTree) reset() { t.root, t.nodes = new(keyNode), map[keyStep]*keyNode{} }

func (t *keyTree) step(from *keyNode, key []byte) *keyNode {
	node := t.nodes[keyStep{from, string(key)}]
	if node == nil {
		if len(t.nodes) == mostNodes {
			t.reset()
		}
		node = &keyNode{key: string(key)}
		node.isPlain = !strings.ContainsFunc(node.key, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
		t.nodes[keyStep{from, node.key}] = node
	}
	return node
}

// isAt reports whether text begins with the node's key, in quotes.
func (n *keyNode) isAt(text []byte) bool {
	if n == nil || !n.isPlain {
		return false
	}
	end := len(n.key) + 1
	return end < len(text) && text[0] == '"' && text[end] == '"' && string(text[1:end]) == n.key
}

// keySet returns the set of the keys that lead to the node, which is nil for keys that are not shared.
func (n *keyNode) keySet(keys []string) *KeySet {
	if n == nil {
		return &KeySet{Keys: slices.Clone(keys)}
	}
	if n.set == nil {
		n.set = &KeySet{Keys: slices.Clone(keys)}
	}
	return n.set
}
