package inspect

import (
	"fmt"
	"strconv"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/sys/textutil"
)

func (in *inspector) shapeList(s *shape, list *goja.Object, id identity) {
	var length int64
	if id.kind == private.TypedArray {
		length = in.Getter(in.TypedArrayPrototype(), "length", list).ToInteger()
	} else {
		length = list.Get("length").ToInteger()
	}
	prefix := id.prefix(fmt.Sprintf("(%d)", length))
	if in.cut && id.kind == private.TypedArray && in.TypedArrayName(list) == "Uint8Array" {
		data, _ := in.BytesOf(list)
		s.base, s.isList = prefix+hexBytes(data, maxItems), false
		return
	}
	s.opening, s.closing = prefix+"[", "]"
	if id.is("Array") {
		s.opening = "["
	}
	if length > 0 {
		s.items = func(level int) []string { return in.listItems(list, length, level) }
	}
}

func (in *inspector) listItems(list *goja.Object, length int64, level int) (entries []string) {
	var index int64
	var keys []string // listed at the first hole, so that a gap of any size costs one step
	for index < length && len(entries) < in.maxItems {
		if descriptor := in.Descriptor(list, in.VM.ToValue(index)); descriptor != nil {
			entries = append(entries, in.property(list, descriptor, level))
			index++
			continue
		}
		if keys == nil {
			keys = list.GetOwnPropertyNames()
		}
		next := length
		for ; len(keys) > 0; keys = keys[1:] {
			if present, ok := arrayIndex(keys[0]); ok && present > index {
				next = min(present, length)
				break
			}
		}
		entries = append(entries, in.paint("undefined", "<"+textutil.Counted(next-index, "empty item")+">"))
		index = next
	}
	return withRemainder(entries, length-index)
}

func (in *inspector) shapeCollection(s *shape, collection *goja.Object, id identity) {
	class := kindNames[id.kind]
	size := in.Getter(in.Builtin(class, "prototype"), "size", collection).ToInteger()
	s.opening = id.prefix(fmt.Sprintf("(%d)", size)) + "{"
	if size == 0 {
		return
	}
	s.items = func(level int) (entries []string) {
		in.EachEntry(collection, class, func(key, value goja.Value) bool {
			if len(entries) == in.maxItems {
				return false
			}
			text := in.nested(key, level)
			if id.kind == private.Map {
				text += " => " + in.nested(value, level)
			}
			entries = append(entries, text)
			return true
		})
		return withRemainder(entries, size-int64(len(entries)))
	}
}

// shapeIterator shows what an iterator of a Map or Set has yet to give.
func (in *inspector) shapeIterator(s *shape, remaining *private.Remaining, id identity) {
	isPair := remaining.Keys && remaining.Values
	name := remaining.Class + " Iterator"
	if s.opening = ""; id.tag != "" && id.tag != name {
		s.opening = "[" + id.tag + "] "
	}
	if isPair {
		name = remaining.Class + " Entries"
	}
	s.opening += "[" + name + "] {"
	s.items = func(level int) (entries []string) {
		var shown [][2]goja.Value
		var count int64
		for key, value := range remaining.Entries {
			if count++; len(shown) < in.maxItems {
				shown = append(shown, [2]goja.Value{key, value})
			}
		}
		for _, entry := range shown {
			switch {
			case isPair:
				pair := []string{in.nested(entry[0], level), in.nested(entry[1], level)}
				entries = append(entries, in.arrange(nil, shape{opening: "[", closing: "]"}, pair, level))
			case remaining.Keys:
				entries = append(entries, in.nested(entry[0], level))
			default:
				entries = append(entries, in.nested(entry[1], level))
			}
		}
		return withRemainder(entries, count-int64(len(shown)))
	}
}

func withRemainder(entries []string, remaining int64) []string {
	if remaining > 0 {
		return append(entries, "... "+textutil.Counted(remaining, "more item"))
	}
	return entries
}

func hexBytes(data []byte, limit int) string {
	if len(data) > limit {
		return fmt.Sprintf("<% x ... %s>", data[:limit], textutil.Counted(int64(len(data)-limit), "more byte"))
	}
	return fmt.Sprintf("<% x>", data)
}

func arrayIndex(key string) (int64, bool) {
	index, err := strconv.ParseUint(key, 10, 32)
	return int64(index), err == nil && strconv.FormatUint(index, 10) == key
}
