package utf

import (
	"errors"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/transform"
)

// decoder reads one character at a time, which is the only way to learn from
// x/text where a bad sequence lay.
type decoder struct {
	enc   Encoding
	table codePage   // for single-byte encodings
	multi *multibyte // for the other legacy ones
}

// multibyte keeps x/text's buffers on the heap, so that a caller's need not be.
type multibyte struct {
	transform.Transformer
	in, out [16]byte
}

// longestSequence bounds a character or an escape sequence in any encoding.
const longestSequence = 4

func newDecoder(enc Encoding) decoder {
	d := decoder{enc: enc}
	if enc >= firstLegacy {
		d.table = enc.charset().table
		if d.table == nil {
			d.multi = &multibyte{Transformer: enc.charset().codec.NewDecoder()}
		}
	}
	return d
}

// next reads from src, which is not empty. A few Big5 sequences give a
// combining mark after r; otherwise mark is 0.
func (d *decoder) next(src []byte, final bool) (r, mark rune, size int) {
	switch {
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
	for shown := 1; shown <= available; shown++ {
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
			return escape, 0, read
		}
		r, size = utf8.DecodeRune(m.out[:written])
		if r == utf8.RuneError && string(m.in[:read]) != d.enc.charset().replacement {
			return badSequence, 0, min(read, shown)
		}
		if size < written {
			mark, _ = utf8.DecodeRune(m.out[size:written])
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
	return e
}

// put appends r, if the encoding has it.
func (e *encoder) put(dst []byte, r rune) (out []byte, ok bool) {
	switch {
	case e.multi != nil:
		m := e.multi
		switch name := e.enc.charset().name; {
		case r == 0x1B && name == "iso-2022-jp": // ESC would be read back as a change of state
			return dst, false
		case r == '~' && name == "hz-gb-2312": // only ASCII mode has it
			dst = e.finish(dst)
		case unicode.Is(unicode.Co, r) && name == "gb18030" && !survivesGB18030(r):
			return dst, false
		}
		written, _, err := m.Transform(m.out[:], utf8.AppendRune(m.in[:0], r), false)
		// Even a refusal may write an escape sequence, and changes the state to match.
		return append(dst, m.out[:written]...), err == nil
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

// finish returns a stateful encoding to its first state.
func (e *encoder) finish(dst []byte) []byte {
	if e.multi == nil {
		return dst
	}
	// A space, which is then left out, makes the encoder return to ASCII. The end of the input does not, in HZ.
	m := e.multi
	written, _, _ := m.Transform(m.out[:], append(m.in[:0], ' '), false) // with ample room it cannot fail
	return append(dst, m.out[:written-1]...)
}

// survivesGB18030 is false for the private-use characters that x/text lacks, and writes as other characters.
func survivesGB18030(r rune) bool {
	encoded, _ := simplifiedchinese.GB18030.NewEncoder().String(string(r))
	decoded, _ := simplifiedchinese.GB18030.NewDecoder().String(encoded)
	return decoded == string(r)
}
