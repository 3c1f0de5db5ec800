package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/sennit/sennit/core/utf"
)

func reportValidation(text []byte, isValid func([]byte) bool) {
	valid := false
	speed := gigabytesPerSecond(len(text), func() { valid = isValid(text) })
	if valid {
		report(speed, []byte{1})
	} else {
		report(speed, []byte{0})
	}
}

// buffers have room for the worst case, so that no side allocates while timed.
func buffers(text []byte) (wide []uint16, narrow []byte) {
	return make([]uint16, 0, 2*len(text)), make([]byte, 0, 4*len(text))
}

func transcode(text []byte) error {
	reportValidation(text, func(text []byte) bool { return utf.Validate(text, utf.UTF8) == nil })
	wide, narrow := buffers(text)
	var widenErr, narrowErr error
	speed := gigabytesPerSecond(len(text), func() { wide, widenErr = utf.UTF8ToUTF16(wide[:0], text) })
	report(speed, wide)
	speed = gigabytesPerSecond(len(text), func() { narrow, narrowErr = utf.UTF16ToUTF8(narrow[:0], wide) })
	report(speed, narrow)
	return errors.Join(widenErr, narrowErr)
}

// transcodeWithGo reports the faster of the standard library and x/text for each case.
func transcodeWithGo(text []byte) error {
	reportValidation(text, utf8.Valid)
	wide, narrow := buffers(text)
	asString := string(text)
	widening := gigabytesPerSecond(len(text), func() { wide = widen(wide[:0], asString) })
	narrowing := gigabytesPerSecond(len(text), func() { narrow = narrowUnits(narrow[:0], wide) })

	encoding := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	encoder, decoder := encoding.NewEncoder(), encoding.NewDecoder()
	encoded, decoded := make([]byte, 4*len(text)), make([]byte, 4*len(text))
	var encodedLength, decodedLength int
	var encodeErr, decodeErr error
	report(max(widening, gigabytesPerSecond(len(text), func() {
		encodedLength, _, encodeErr = encoder.Transform(encoded, text, true)
	})), wide)
	report(max(narrowing, gigabytesPerSecond(len(text), func() {
		decodedLength, _, decodeErr = decoder.Transform(decoded, encoded[:encodedLength], true)
	})), narrow)

	wideBytes, err := binary.Append(nil, binary.LittleEndian, wide)
	if err := errors.Join(encodeErr, decodeErr, err); err != nil {
		return err
	}
	if !bytes.Equal(wideBytes, encoded[:encodedLength]) || !bytes.Equal(narrow, decoded[:decodedLength]) {
		return errors.New("x/text and the standard library disagree")
	}
	return nil
}

func widen(dst []uint16, text string) []uint16 {
	for _, r := range text {
		dst = utf16.AppendRune(dst, r)
	}
	return dst
}

// narrowUnits avoids utf16.Decode, which allocates.
func narrowUnits(dst []byte, units []uint16) []byte {
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if utf16.IsSurrogate(r) && i+1 < len(units) {
			i++
			r = utf16.DecodeRune(r, rune(units[i]))
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
