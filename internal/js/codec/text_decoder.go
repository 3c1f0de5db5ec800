package codec

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
)

// decoder is the state of a TextDecoder: https://encoding.spec.whatwg.org/#interface-textdecoder
type decoder struct {
	realm.Realm
	name     string
	encoding utf.Encoding
	options  utf.Options
	page     *charmap.Charmap // for Windows code pages only
	stream   *utf.Converter   // nil between streams
}

// TextDecoder makes the constructor TextDecoder.
func TextDecoder(vm *goja.Runtime, b *adapter.Binding) goja.Value {
	class := newClass(vm, b, "TextDecoder", func(call goja.ConstructorCall) *decoder {
		return newDecoder(realm.Realm{VM: vm}, call)
	})
	class.addGetter("encoding", func(d *decoder) goja.Value { return vm.ToValue(d.name) })
	class.addGetter("fatal", func(d *decoder) goja.Value { return vm.ToValue(!d.options.Replace) })
	class.addGetter("ignoreBOM", func(d *decoder) goja.Value { return vm.ToValue(d.options.KeepBOM) })
	class.addMethod("decode", (*decoder).decode)
	return class.constructor
}

func newDecoder(e realm.Realm, call goja.ConstructorCall) *decoder {
	label := "utf-8"
	if !goja.IsUndefined(call.Argument(0)) {
		label = realm.Text(e.VM, call.Argument(0)).String()
	}
	name, encoding, err := lookUpLabel(label)
	if err != nil {
		e.Throw("RangeError", "ERR_ENCODING_NOT_SUPPORTED",
			fmt.Sprintf(`TextDecoder has no encoding %s; use a label such as "utf-8", "utf-16le" or "windows-1252"`,
				fault.Quote(label)))
	}
	options := utf.Options{Replace: !flag(e, call.Argument(1), "fatal"), KeepBOM: flag(e, call.Argument(1), "ignoreBOM")}
	d := &decoder{Realm: e, name: name, encoding: encoding, options: options}
	if codec, err := htmlindex.Get(name); err == nil && strings.HasPrefix(name, "windows-") {
		d.page, _ = codec.(*charmap.Charmap)
	}
	return d
}

// webNames maps each name of the Encoding Standard that package utf lacks, or reads as iconv does, to the name under
// which utf has the web's version of that encoding.
var webNames = map[string]string{
	"gbk": "gb18030-web", "gb18030": "gb18030-web", "iso-8859-8-i": "iso-8859-8", "koi8-u": "cp21866",
	"shift_jis": "windows-31j", "euc-jp": "cp51932", "iso-2022-jp": "cp50221", "euc-kr": "windows-949",
	"big5": "big5-web",
}

// lookUpLabel returns the encoding that a label means on the web, and its standard name. For example, "latin1" and
// "ascii" both mean windows-1252 there.
func lookUpLabel(label string) (name string, encoding utf.Encoding, err error) {
	codec, err := htmlindex.Get(label)
	if err != nil {
		return "", 0, err
	}
	if name, err = htmlindex.Name(codec); err != nil {
		return "", 0, err
	}
	name = strings.ToLower(name)
	encoding, err = utf.Lookup(cmp.Or(webNames[name], name))
	return name, encoding, err
}

// flag reads a boolean from an argument of options, which may be left out.
func flag(e realm.Realm, options goja.Value, name string) bool {
	if object, ok := options.(*goja.Object); ok {
		return realm.OrUndefined(object.Get(name)).ToBoolean()
	}
	if !goja.IsUndefined(options) && !goja.IsNull(options) {
		e.Throw("TypeError", "ERR_INVALID_ARG_TYPE", "the options must be an object, such as { "+name+": true }")
	}
	return false
}

func (d *decoder) decode(call goja.FunctionCall) goja.Value {
	final := !flag(d.Realm, call.Argument(1), "stream")
	data, ok := d.BytesOf(call.Argument(0))
	if !ok && !goja.IsUndefined(call.Argument(0)) {
		d.Throw("TypeError", "ERR_INVALID_ARG_TYPE", "decode takes an ArrayBuffer, a typed array or a DataView")
	}
	if d.stream == nil {
		d.stream = utf.NewConverter(d.encoding, utf.UTF8, d.options)
	}
	text, err := d.convert(data, final)
	if final || err != nil {
		d.stream = nil
	}
	if err != nil {
		d.Throw("TypeError", "ERR_ENCODING_INVALID_ENCODED_DATA", d.badData(err))
	}
	return d.VM.ToValue(string(text))
}

// convert decodes the next piece of a stream. Windows code pages leave some bytes from 0x80 to 0x9F unassigned. Package
// utf calls those bad data, but the web reads them as the control characters with the same numbers.
func (d *decoder) convert(data []byte, final bool) (text []byte, err error) {
	text = make([]byte, 0, len(data))
	if d.page != nil {
		start := 0
		for i, b := range data {
			if b < 0x80 || b > 0x9F || d.page.DecodeByte(b) != utf8.RuneError {
				continue
			}
			if text, err = d.stream.Convert(text, data[start:i], false); err != nil {
				return nil, err
			}
			// The converter is fed a space instead of the byte, and its output is dropped. That keeps the offsets in
			// its later errors right.
			if _, err = d.stream.Convert(text, []byte{' '}, false); err != nil {
				return nil, err
			}
			text, start = utf8.AppendRune(text, rune(b)), i+1
		}
		data = data[start:]
	}
	return d.stream.Convert(text, data, final)
}

// badData returns the message for input that is not valid. It does not use the message of err, which names options that
// TextDecoder lacks.
func (d *decoder) badData(err error) string {
	position := ""
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.HasOffset {
		position = fmt.Sprintf(" at byte offset %d", failure.Offset)
	}
	return "the data is not valid " + d.name + position + "; choose its true encoding, or leave out fatal to get U+FFFD there"
}
