package utf

import (
	"iter"
	"sync"
	"unicode/utf8"
)

// codeTable holds the corrected codes of a multibyte encoding that has no state. The table for writing is the
// inverse of that for reading, so no character is written as a code that is read as another.
type codeTable struct {
	enc     Encoding
	singles [128]rune      // the bytes from 0x80 on; 0 if there is none
	pairs   [128 << 8]rune // the codes from 0x8000 on, likewise

	inverted sync.Once
	codes    *[1 << 16]uint32 // by character; 0 if there is none
	astral   map[rune]uint32
}

var codeTables [len(charsets)]struct {
	once  sync.Once
	table *codeTable
}

// codeTable returns nil unless e is a multibyte encoding that has no state.
func (e Encoding) codeTable() *codeTable {
	if e < firstLegacy || e.charset().codec == nil || e.Stateful() {
		return nil
	}
	slot := &codeTables[e-firstLegacy]
	slot.once.Do(func() { slot.table = newCodeTable(e) })
	return slot.table
}

func newCodeTable(enc Encoding) *codeTable {
	t, read := &codeTable{enc: enc}, codeReader(enc)
	for lead := 0x80; lead <= 0xFF; lead++ {
		t.singles[lead-0x80] = read(uint32(lead))
		for trail := 0x40; trail < 0xFF && t.singles[lead-0x80] == 0; trail++ {
			t.pairs[(lead-0x80)<<8|trail] = read(uint32(lead<<8 | trail))
		}
	}
	for _, b := range enc.charset().added {
		r := b.start
		for lead := b.first >> 8; lead <= b.last>>8; lead++ {
			for trail := b.first & 0xFF; trail <= b.last&0xFF; trail++ {
				if trail != 0x7F {
					t.pairs[(lead-0x80)<<8|trail] = r
					r++
				}
			}
		}
	}
	return t
}

// codeReader returns a function that gives the one character of a code, or else 0.
func codeReader(enc Encoding) func(code uint32) rune {
	set := enc.charset()
	codec, in, out := set.codec.NewDecoder().Transformer, make([]byte, 0, longestSequence), make([]byte, 16)
	return func(code uint32) rune {
		in = appendCode(in[:0], code)
		written, _, _ := codec.Transform(out, in, true) // with ample room it cannot fail
		r, size := utf8.DecodeRune(out[:written])
		if r == utf8.RuneError || size < written {
			return 0
		}
		if set.jis {
			return asJIS(in, r)
		}
		return r
	}
}

// appendCode appends a code of one to three bytes.
func appendCode(dst []byte, code uint32) []byte {
	switch {
	case code > 0xFFFF:
		return append(dst, byte(code>>16), byte(code>>8), byte(code))
	case code > 0xFF:
		return append(dst, byte(code>>8), byte(code))
	}
	return append(dst, byte(code))
}

// all yields each code past ASCII that is written with its character, or with 0, in rising order.
func (t *codeTable) all() iter.Seq2[uint32, rune] {
	return func(yield func(uint32, rune) bool) {
		for i, r := range t.singles {
			if r != 0x80 && !yield(uint32(0x80+i), r) { // only the web has that control in Shift_JIS, for reading
				return
			}
		}
		for i, r := range &t.pairs {
			if !yield(uint32(0x8000+i), r) {
				return
			}
		}
		if !t.enc.charset().jis0212 {
			return
		}
		read := codeReader(t.enc)
		for i := range uint32(94 * 94) {
			if code := 0x8FA1A1 + i/94<<8 + i%94; !yield(code, read(code)) {
				return
			}
		}
	}
}

// forWriting builds the table for encoding on first use. A character with several codes gets the one of the lowest
// rank, and among those the lowest code.
func (t *codeTable) forWriting() {
	t.inverted.Do(func() {
		t.codes, t.astral = new([1 << 16]uint32), map[rune]uint32{}
		set := t.enc.charset()
		for code, r := range t.all() {
			switch old := t.code(r); {
			case r == 0, old != 0 && (set.rank == nil || set.rank(old) <= set.rank(code)):
			case r == '\uFFE2' && set.jis: // it is refused like the other jisSymbols, though a vendor's row has it
			case r > 0xFFFF:
				t.astral[r] = code
			default:
				t.codes[r] = code
			}
		}
	})
}

// code returns 0 for ASCII, and for a character that the table lacks.
func (t *codeTable) code(r rune) uint32 {
	if r > 0xFFFF {
		return t.astral[r]
	}
	return t.codes[r]
}

// next reads from src, which is not empty. size is 0 if the table has no answer.
func (t *codeTable) next(src []byte) (r rune, size int) {
	lead := src[0]
	if lead < utf8.RuneSelf {
		return rune(lead), 1
	}
	if len(src) > 1 {
		if r = t.pairs[int(lead-0x80)<<8|int(src[1])]; r != 0 {
			return r, 2
		}
	}
	r = t.singles[lead-0x80]
	return r, count(r != 0)
}
