package jsvm

import (
	"encoding/hex"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/codec"
)

// encode returns the bytes that a string stands for in one of Node's encodings. Anything but a name means UTF-8,
// since a callback may stand in the encoding's place.
func (m *machine) encode(text goja.String, encoding goja.Value) []byte {
	if !goja.IsString(encoding) {
		return []byte(text.String())
	}
	switch strings.ToLower(encoding.String()) {
	case "", "utf8", "utf-8":
		return []byte(text.String())
	case "hex":
		data, _ := hex.DecodeString(text.String()) // Node too keeps the bytes before the first bad digit.
		return data
	case "base64", "base64url":
		return codec.ReadBase64([]byte(text.String()))
	case "latin1", "binary", "ascii":
		return codec.Encode(text, "latin1")
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return codec.Encode(text, "utf16le")
	}
	panic(m.vm.NewTypeError("there is no encoding %s; use utf8, utf16le, latin1, ascii, hex, base64 or base64url",
		fault.Quote(encoding.String())))
}
