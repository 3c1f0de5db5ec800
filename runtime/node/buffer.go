package node

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/codec"
)

func init() {
	natives["buffer"] = bufferNatives
	for _, name := range []string{"Buffer", "atob", "btoa"} {
		globals[name] = exportOf("buffer", name)
	}
}

func bufferNatives(l *library) goja.Value {
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"encode": func(c nativeCall) any {
			data := c.encoded(0)
			c.reserve(len(data))
			return c.VM.NewArrayBuffer(slices.Clip(data))
		},
		"decode": func(c nativeCall) any {
			data, encoding := c.memory(0), c.text(1)
			end := min(max(c.integer(3), 0), len(data))
			data = data[min(max(c.integer(2), 0), end):end]
			c.reserve(codec.DecodedLength(len(data), encoding))
			return codec.Decode(c.VM, data, encoding)
		},
		"utf8Length": func(c nativeCall) any { return len(c.text(0)) },
		"compare":    func(c nativeCall) any { return bytes.Compare(c.memory(0), c.memory(1)) },
		"isUtf8":     func(c nativeCall) any { return utf8.Valid(c.memory(0)) },
		"isAscii": func(c nativeCall) any {
			return !slices.ContainsFunc(c.memory(0), func(b byte) bool { return b >= utf8.RuneSelf })
		},
		"write":  writeEncoded,
		"search": searchBytes,
		"repeat": func(c nativeCall) any {
			target := c.memory(0)
			for filled := copy(target, c.memory(1)); 0 < filled && filled < len(target); {
				filled += copy(target[filled:], target[:filled])
			}
			return goja.Undefined()
		},
		"swap": func(c nativeCall) any {
			for word := range slices.Chunk(c.memory(0), c.integer(1)) {
				slices.Reverse(word)
			}
			return goja.Undefined()
		},
	})
}

// writeEncoded takes a target, a string and an encoding. It writes as many whole characters as fit, and returns their
// size in bytes.
func writeEncoded(c nativeCall) any {
	target, data := c.memory(0), c.encoded(1)
	size := min(len(target), len(data))
	switch c.text(2) {
	case "utf8":
		for 0 < size && size < len(data) && !utf8.RuneStart(data[size]) {
			size--
		}
	case "utf16le":
		size -= size % 2
	}
	return copy(target, data[:size])
}

// searchBytes takes the data, the bytes to find, a starting offset, the size of a unit, and whether to search forwards.
// It returns the offset of the nearest match that begins at a whole unit, or -1.
func searchBytes(c nativeCall) any {
	data, needle, unit, forward := c.memory(0), c.memory(1), c.integer(3), c.Argument(4).ToBoolean()
	for from := min(c.integer(2), len(data)); 0 <= from && from <= len(data); {
		var found int
		if forward {
			found = bytes.Index(data[from:], needle)
			if found >= 0 {
				found += from
			}
			from = found + 1
		} else {
			found = bytes.LastIndex(data[:min(from+len(needle), len(data))], needle)
			from = found - 1
		}
		if found < 0 || found%unit == 0 {
			return found
		}
	}
	return -1
}
