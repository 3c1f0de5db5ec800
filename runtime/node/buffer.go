package node

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/codec"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

func init() {
	natives["buffer"] = bufferNatives
	for _, name := range []string{"Buffer", "atob", "btoa"} {
		globals[name] = exportOf("buffer", name)
	}
}

// byteCall is a call to a native function that works on bytes and text. The JavaScript has checked the arguments.
type byteCall struct {
	*library
	goja.FunctionCall
}

// byteFunctions makes an object of native functions.
func (l *library) byteFunctions(functions map[string]func(byteCall) any) *goja.Object {
	object := l.VM.NewObject()
	for name, function := range functions {
		realm.Must(object.Set(name, l.Binding.Native(name, func(call goja.FunctionCall) goja.Value {
			return l.VM.ToValue(function(byteCall{l, call}))
		})))
	}
	return object
}

// memory returns the bytes of an ArrayBuffer or a view, without copying them.
func (c byteCall) memory(index int) (data []byte) {
	object := c.Argument(index).ToObject(c.VM)
	switch private.KindOf(object) {
	case private.Buffer, private.TypedArray, private.DataView:
	default:
		panic(c.VM.NewTypeError("expected a Buffer, a typed array, a DataView or an ArrayBuffer"))
	}
	// Exporting a view of a detached buffer would panic.
	if size := object.Get("byteLength"); size != nil && size.ToInteger() > 0 {
		realm.Must(c.VM.ExportTo(object, &data))
	}
	return data
}

func (c byteCall) text(index int) string { return c.Argument(index).String() }
func (c byteCall) integer(index int) int { return int(c.Argument(index).ToInteger()) }

// encoded returns the bytes of the string at index, in the encoding that follows it.
func (c byteCall) encoded(index int) []byte {
	text, ok := c.Argument(index).(goja.String)
	if !ok {
		panic(c.VM.NewTypeError("expected a string"))
	}
	return codec.Encode(text, c.text(index+1))
}

func (c byteCall) reserve(size int) {
	if err := c.Binding.Instance().Reserve(size, 1); err != nil {
		c.Binding.Throw(err)
	}
}

func bufferNatives(l *library) goja.Value {
	return l.byteFunctions(map[string]func(byteCall) any{
		"encode": func(c byteCall) any {
			data := c.encoded(0)
			c.reserve(len(data))
			return c.VM.NewArrayBuffer(slices.Clip(data))
		},
		"decode": func(c byteCall) any {
			data, encoding := c.memory(0), c.text(1)
			end := min(max(c.integer(3), 0), len(data))
			data = data[min(max(c.integer(2), 0), end):end]
			c.reserve(codec.DecodedLength(len(data), encoding))
			return codec.Decode(c.VM, data, encoding)
		},
		"utf8Length": func(c byteCall) any { return len(c.text(0)) },
		"compare":    func(c byteCall) any { return bytes.Compare(c.memory(0), c.memory(1)) },
		"isUtf8":     func(c byteCall) any { return utf8.Valid(c.memory(0)) },
		"isAscii": func(c byteCall) any {
			return !slices.ContainsFunc(c.memory(0), func(b byte) bool { return b >= utf8.RuneSelf })
		},
		"write":  writeEncoded,
		"search": searchBytes,
		"repeat": func(c byteCall) any {
			target := c.memory(0)
			for filled := copy(target, c.memory(1)); 0 < filled && filled < len(target); {
				filled += copy(target[filled:], target[:filled])
			}
			return goja.Undefined()
		},
		"swap": func(c byteCall) any {
			for word := range slices.Chunk(c.memory(0), c.integer(1)) {
				slices.Reverse(word)
			}
			return goja.Undefined()
		},
	})
}

// writeEncoded writes as many whole characters as fit, and gives their size.
func writeEncoded(c byteCall) any {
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

// searchBytes finds the first or last match whose offset is a multiple of the unit's size.
func searchBytes(c byteCall) any {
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
