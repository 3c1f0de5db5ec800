package jsvm

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
)

// encode returns the bytes that a string stands for in one of Node's encodings. Anything but a name means UTF-8,
// since a callback may stand in the encoding's place.
func (m *machine) encode(text goja.String, encoding goja.Value) []byte {
	if !goja.IsString(encoding) {
		return []byte(text.String())
	}
	var data []byte
	switch strings.ToLower(encoding.String()) {
	case "", "utf8", "utf-8":
		data = []byte(text.String())
	case "hex":
		data, _ = hex.DecodeString(text.String()) // Node too keeps the bytes before the first bad digit.
	case "base64", "base64url":
		digits, _, _ := strings.Cut(text.String(), "=")
		// The only error left is a last digit that makes no whole byte, which Node drops.
		data, _ = base64.RawStdEncoding.DecodeString(strings.Map(standardBase64Digit, digits))
	case "latin1", "binary", "ascii":
		for i := range text.Length() {
			data = append(data, byte(text.CharAt(i)))
		}
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		for i := range text.Length() {
			data = binary.LittleEndian.AppendUint16(data, text.CharAt(i))
		}
	default:
		panic(m.vm.NewTypeError("there is no encoding %s; use utf8, utf16le, latin1, ascii, hex, base64 or base64url",
			fault.Quote(encoding.String())))
	}
	return data
}

// standardBase64Digit reads either alphabet and skips other characters, as Node does.
func standardBase64Digit(r rune) rune {
	switch {
	case r == '-':
		return '+'
	case r == '_':
		return '/'
	case r == '+', r == '/', '0' <= r && r <= '9', 'A' <= r && r <= 'Z', 'a' <= r && r <= 'z':
		return r
	}
	return -1
}
