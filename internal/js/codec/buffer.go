// Package codec converts between JavaScript strings and bytes. It has the conversions of Node's Buffer, and the classes
// TextEncoder and TextDecoder.
package codec

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/unicode"
)

// Encode converts a text to bytes. Like Node, it reads as much of bad hex and base64 as it can. Here and in Decode, the
// encoding is one of utf8, utf16le, latin1, ascii, hex, base64 and base64url.
func Encode(text goja.String, encoding string) []byte {
	switch encoding {
	case "utf16le":
		data := make([]byte, 2*text.Length())
		for i := range text.Length() {
			binary.LittleEndian.PutUint16(data[2*i:], text.CharAt(i))
		}
		return data
	case "latin1", "ascii":
		return lowBytes(text)
	case "hex":
		data, _ := hex.AppendDecode(nil, lowBytes(text))
		return data
	case "base64", "base64url":
		return readBase64(lowBytes(text))
	}
	return []byte(text.String())
}

// lowBytes returns the low byte of each code unit.
func lowBytes(text goja.String) []byte {
	data := make([]byte, text.Length())
	for i := range data {
		data[i] = byte(text.CharAt(i))
	}
	return data
}

// readBase64 takes both alphabets, skips other characters, and stops at padding. It overwrites its argument.
func readBase64(text []byte) []byte {
	digits := text[:0]
	for _, c := range text {
		if c == '=' {
			break
		}
		switch {
		case c == '-':
			digits = append(digits, '+')
		case c == '_':
			digits = append(digits, '/')
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '+', c == '/':
			digits = append(digits, c)
		}
	}
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1]
	}
	data, _ := base64.RawStdEncoding.AppendDecode(nil, digits) // only whole, valid digits are left
	return data
}

// DecodedLength is the most UTF-16 code units that Decode gives for size bytes.
func DecodedLength(size int, encoding string) int {
	switch encoding {
	case "hex":
		return hex.EncodedLen(size)
	case "base64", "base64url":
		return base64.StdEncoding.EncodedLen(size)
	case "utf16le":
		return size / 2
	}
	return size
}

// Decode returns the text for some bytes. Bad UTF-8 becomes U+FFFD, and a byte order mark is kept.
func Decode(vm *goja.Runtime, data []byte, encoding string) goja.Value {
	switch encoding {
	case "hex":
		return vm.ToValue(hex.EncodeToString(data))
	case "base64":
		return vm.ToValue(base64.StdEncoding.EncodeToString(data))
	case "base64url":
		return vm.ToValue(base64.RawURLEncoding.EncodeToString(data))
	case "utf16le":
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		return goja.StringFromUTF16(units)
	case "latin1":
		units := make([]uint16, len(data))
		for i, b := range data {
			units[i] = uint16(b)
		}
		return goja.StringFromUTF16(units)
	case "ascii":
		var text strings.Builder
		text.Grow(len(data))
		for _, b := range data {
			text.WriteByte(b & 0x7F)
		}
		return vm.ToValue(text.String())
	}
	if !utf8.Valid(data) {
		data, _ = unicode.UTF8.NewDecoder().Bytes(data) // it replaces what is bad, and never fails
	}
	return vm.ToValue(string(data))
}
