package adapter

import (
	"maps"
	"slices"
	"strings"
	"weak"

	"github.com/dop251/goja"
)

// keyOrders remembers the order in which Go gave the keys of some objects. JavaScript lists the keys that are array
// indexes first, and in rising order, so a document would otherwise go back to Go rearranged. It keeps no object alive.
type keyOrders struct {
	of map[weak.Pointer[goja.Object]][]string
	// held counts the keys in the map, and survivors counts those that were left after the last pruning.
	held, survivors int
}

// isLikeIndex is a quick test that is true of every array index, and of a few numbers that are too large to be one.
func isLikeIndex(key string) bool {
	return key != "" && key[0] <= '9' && (key[0] != '0' || key == "0") && len(key) <= len("4294967294") &&
		strings.TrimLeft(key, "0123456789") == ""
}

// isRearranged reports whether JavaScript would list the keys in another order.
func isRearranged(keys []string) bool {
	for i := 1; i < len(keys); i++ {
		before, key := keys[i-1], keys[i]
		if isLikeIndex(key) && (!isLikeIndex(before) || len(before) > len(key) || len(before) == len(key) && before > key) {
			return true
		}
	}
	return false
}

// remember records a new object's keys if their order needs it. Whenever the table has doubled, it drops the entries of
// objects that have been collected.
func (o *keyOrders) remember(object *goja.Object, keys []string) {
	if !isRearranged(keys) {
		return
	}
	if o.of == nil {
		o.of = map[weak.Pointer[goja.Object]][]string{}
	}
	const minPruneSize = 1024
	if o.held >= 2*o.survivors+minPruneSize {
		maps.DeleteFunc(o.of, func(owner weak.Pointer[goja.Object], keys []string) bool {
			collected := owner.Value() == nil
			if collected {
				o.held -= len(keys)
			}
			return collected
		})
		o.survivors = o.held
	}
	o.of[weak.Make(object)], o.held = slices.Clone(keys), o.held+len(keys)
}

// restore puts an object's present keys in the order that they came in. Those that the script has added go last.
func (o *keyOrders) restore(object *goja.Object, keys []string) []string {
	if len(o.of) == 0 || len(keys) == 0 || !isLikeIndex(keys[0]) {
		return keys
	}
	order := o.of[weak.Make(object)]
	if order == nil {
		return keys
	}
	left := make(map[string]bool, len(keys))
	for _, key := range keys {
		left[key] = true
	}
	restored := make([]string, 0, len(keys))
	for _, list := range [][]string{order, keys} {
		for _, key := range list {
			if left[key] {
				restored, left[key] = append(restored, key), false
			}
		}
	}
	return restored
}
