package utf

import (
	"errors"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// decoder reads one character at a time, which is the only way to learn from x/text where a bad sequence lies.
type decoder struct {
	enc   Encoding
	table codePage   // for single-byte encodings
	multi *multibyte // for the other legacy ones
	codes *codeTable // for those of them that have no state; it comes before multi
}

// multibyte holds the buffers that are passed to x/text. They escape to the heap, so a caller's own need not.
type multibyte struct {
	transform.Transformer
	in, out [16]byte
	set     jisSet // x/text's state in ISO-2022-JP, which it does not show
	roman   bool   // ISO-2022-JP is in its Roman set
	inPairs bool   // the last character took two bytes, so a stateful encoding is in a set of pairs
}

// longestSequence bounds a character or an escape sequence in any encoding.
const longestSequence = 4

func newDecoder(enc Encoding) decoder {
	d := decoder{enc: enc}
	if enc >= firstLegacy {
		d.table = enc.charset().table
		if d.table == nil {
			d.multi = &multibyte{Transformer: enc.charset().codec.NewDecoder()}
			d.codes = enc.codeTable()
		}
	}
	return d
}

// next reads from src, which is not empty. A few Big5 sequences give a
// combining mark after r; otherwise mark is 0.
func (d *decoder) next(src []byte, final bool) (r, mark rune, size int) {
	switch {
	case d.codes != nil:
		if r, size = d.codes.next(src); size > 0 {
			return r, 0, size
		}
		return d.nextMultibyte(src, final)
	case d.multi != nil:
		return d.nextMultibyte(src, final)
	case d.table == nil:
		r, size = decodeUnicode(src, d.enc)
		return r, 0, size
	}
	r = d.table.DecodeByte(src[0])
	if r == utf8.RuneError && d.enc.charset().hasControl(src[0]) {
		r = rune(src[0])
	}
	if r == utf8.RuneError || r >= utf8.RuneSelf && d.enc.charset().sevenBit {
		r = badSequence
	}
	return r, 0, 1
}

// nextMultibyte passes x/text a longer and longer prefix of src, until it decodes something.
func (d *decoder) nextMultibyte(src []byte, final bool) (r, mark rune, size int) {
	m := d.multi
	available := copy(m.in[:longestSequence], src)
	shown := 1
	if m.inPairs && available > 1 && src[0] > ' ' && src[0] < '~' {
		shown = 2
	}
	m.inPairs = false
	for ; shown <= available; shown++ {
		atEnd := final && shown == len(src) || shown == longestSequence
		// Room for just one U+FFFD stops x/text right after a bad sequence.
		written, read, err := m.Transform(m.out[:3], m.in[:shown], atEnd)
		if read == 0 && errors.Is(err, transform.ErrShortDst) {
			written, read, _ = m.Transform(m.out[:], m.in[:shown], atEnd)
		}
		if read == 0 {
			continue
		}
		if written == 0 {
			m.set, m.roman = setAfter(m.in[:read]), string(m.in[:read]) == toRoman
			return escape, 0, read
		}
		r, size = utf8.DecodeRune(m.out[:written])
		if r == utf8.RuneError && string(m.in[:read]) != d.enc.charset().replacement {
			return badSequence, 0, min(read, shown)
		}
		if size < written {
			mark, _ = utf8.DecodeRune(m.out[size:written])
		}
		m.inPairs = read == 2 && r >= utf8.RuneSelf
		if r == '\n' {
			m.set = asciiSet
		}
		if m.roman {
			r = asRoman(r)
		} else if d.enc.charset().jis {
			r = asJIS(m.in[:read], r)
		} else if r == mWithAcute && read == 4 {
			r = swappedWithM
		}
		return r, mark, read
	}
	return truncated, 0, available
}

// encoder writes one character at a time.
type encoder decoder

func newEncoder(enc Encoding) encoder {
	e := encoder(newDecoder(enc))
	if e.multi != nil {
		e.multi.Transformer = enc.charset().codec.NewEncoder()
	}
	if e.codes != nil {
		e.codes.forWriting()
	}
	return e
}

// put appends r, if the encoding has it.
func (e *encoder) put(dst []byte, r rune) (out []byte, ok bool) {
	switch {
	case e.codes != nil:
		if r < utf8.RuneSelf {
			return append(dst, byte(r)), true
		}
		if code := e.codes.code(r); code != 0 {
			return appendCode(dst, code), true
		}
		return e.putFourBytes(dst, r)
	case e.multi != nil:
		return e.putStateful(dst, r)
	case e.table == nil:
		return appendUnicode(dst, r, e.enc), true
	}
	b, ok := e.table.EncodeRune(r)
	if !ok && r <= 0xFF && e.enc.charset().hasControl(byte(r)) {
		b, ok = byte(r), true
	}
	if !ok || r == utf8.RuneError || r >= utf8.RuneSelf && e.enc.charset().sevenBit {
		return dst, false
	}
	return append(dst, b), true
}

// putFourBytes appends a character that has no shorter code, if the encoding is GB 18030.
func (e *encoder) putFourBytes(dst []byte, r rune) (out []byte, ok bool) {
	if e.enc.charset().replacement == "" {
		return dst, false
	}
	if r == swappedWithM {
		r = mWithAcute
	}
	code, ok := e.multi.encode(r)
	if ok && r >= 0xE000 && r <= 0xE864 { // x/text writes the private characters that it lacks as other characters
		d := newDecoder(e.enc)
		back, _, _ := d.next(code, true)
		ok = back == r
	}
	if !ok {
		return dst, false
	}
	return append(dst, code...), true
}

// encode gives x/text's bytes for r, which last until the next call.
func (m *multibyte) encode(r rune) (written []byte, ok bool) {
	n, _, err := m.Transform(m.out[:], utf8.AppendRune(m.in[:0], r), false)
	return m.out[:n], err == nil
}

// has reports whether r can be written in e.
func (e Encoding) has(r rune) bool {
	writer := newEncoder(e)
	_, ok := writer.put(nil, r)
	return ok
}
