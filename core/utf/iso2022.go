package utf

import "sync"

// The kernels of ISO-2022-JP (RFC 1468) take ASCII, JIS X 0208 and the escape sequences between them. They leave the
// rest to x/text, so each ends by putting x/text in the state that it has reached.

// jisSet is the set of characters that ISO-2022-JP is in.
type jisSet uint8

const (
	asciiSet jisSet = iota // or the Roman set
	kanjiSet               // JIS X 0208
	otherSet
)

func setAfter(sequence []byte) jisSet {
	switch string(sequence) {
	case toASCII, toRoman:
		return asciiSet
	case toKanji, "\x1b$@":
		return kanjiSet
	}
	return otherSet
}

// kanjiTable records what the decoder and the encoder do with JIS X 0208. An index or a code has its first byte low.
type kanjiTable struct {
	read, written sync.Once
	characters    *[1 << 16]uint16 // by code; 0 if there is none
	codes         *[1 << 16]uint16 // by character, likewise
}

var kanjiTables [len(charsets)]kanjiTable

func (e Encoding) kanjiCharacters() *[1 << 16]uint16 {
	t := &kanjiTables[e-firstLegacy]
	t.read.Do(func() {
		t.characters = new([1 << 16]uint16)
		d := newDecoder(e)
		d.next([]byte(toKanji), false)
		for i := range 94 * 94 {
			code := []byte{byte('!' + i/94), byte('!' + i%94)}
			r, _, _ := d.next(code, true)
			t.characters[le.Uint16(code)] = uint16(max(r, 0))
		}
	})
	return t.characters
}

func (e Encoding) kanjiCodes() *[1 << 16]uint16 {
	t := &kanjiTables[e-firstLegacy]
	t.written.Do(func() {
		t.codes = new([1 << 16]uint16)
		writer, room := newEncoder(e), make([]byte, 0, 16)
		for _, r := range e.kanjiCharacters() {
			if r == 0 {
				continue
			}
			if out, ok := writer.put(room, rune(r)); ok && writer.multi.set == kanjiSet {
				t.codes[r] = le.Uint16(out[len(out)-2:])
			}
		}
	})
	return t.codes
}

// leastForKanjiTable is the length of text below which a kernel does not start, so a short text makes no table.
const leastForKanjiTable = 64

// marksOf sets the high bit of the first byte of w that is b, and of none before it.
func marksOf(w uint64, b byte) uint64 {
	const ones = highBits >> 7
	w ^= ones * uint64(b)
	return (w - ones) &^ w & highBits
}

// decodeISO2022 is the kernel to UTF-8.
func (m *multibyte) decodeISO2022(dst, src []byte, enc Encoding) (i, n int) {
	if m.set == otherSet || len(src) < leastForKanjiTable {
		return 0, 0
	}
	characters, set, roman := enc.kanjiCharacters(), m.set, m.roman
	for lastIn, lastOut := len(src)-16, len(dst)-16; i <= lastIn && n <= lastOut; {
		w := wordAt(src, i)
		if set == kanjiSet && byte(w) != 0x1B {
			read, written := decodeKanji(dst[n:], src[i:], characters)
			if read == 0 {
				break
			}
			i, n = i+read, n+written
			continue
		}
		if byte(w) == 0x1B {
			sequence := bytesAt(src, i)[:len(toASCII)]
			next := setAfter(sequence)
			if next == otherSet {
				break
			}
			i, set, roman = i+len(sequence), next, string(sequence) == toRoman
			continue
		}
		marks := w&highBits | marksOf(w, 0x1B)
		if roman {
			marks |= marksOf(w, '\\') | marksOf(w, '~')
		}
		size := bytesBefore(marks)
		if size == 0 {
			break
		}
		le.PutUint64(dst[n:], w)
		i, n = i+size, n+size
	}
	if i > 0 {
		m.set, m.roman, m.inPairs = set, roman, false
		if m.Reset(); set == kanjiSet {
			_, _, _ = m.Transform(m.out[:], append(m.in[:0], toKanji...), false) // a whole escape sequence cannot fail
		}
	}
	return i, n
}

// decodeKanji takes a run of JIS X 0208. It is a function of its own so that its variables stay in registers.
func decodeKanji(dst, src []byte, characters *[1 << 16]uint16) (i, n int) {
	for lastIn, lastOut := len(src)-16, len(dst)-16; i <= lastIn && n <= lastOut; i += 2 {
		switch r := uint32(characters[uint16(wordAt(src, i))]); {
		case r >= 0x800:
			le.PutUint32(bytesAt(dst, n)[:], encodeTriple(r))
			n += 3
		case r != 0:
			le.PutUint16(bytesAt(dst, n)[:], encodePair(r))
			n += 2
		default:
			return i, n
		}
	}
	return i, n
}

// encodeISO2022 is the kernel from UTF-8.
func (m *multibyte) encodeISO2022(dst, src []byte, enc Encoding) (i, n int) {
	if m.set == otherSet || m.roman || len(src) < leastForKanjiTable {
		return 0, 0
	}
	codes, set := enc.kanjiCodes(), m.set
	for lastIn, lastOut := len(src)-16, len(dst)-16; i <= lastIn && n <= lastOut; {
		w := wordAt(src, i)
		if w&0x80 == 0 && byte(w) != 0x1B {
			if set != asciiSet {
				n, set = n+copy(dst[n:n+len(toASCII)], toASCII), asciiSet
			}
			le.PutUint64(dst[n:], w)
			size := bytesBefore(w&highBits | marksOf(w, 0x1B))
			i, n = i+size, n+size
			continue
		}
		var code uint16
		var size int
		if isTriple(w) {
			code, size = codes[uint16(triple(w))], 3
		} else if isPair(w) {
			code, size = codes[uint16(pair(w))], 2
		}
		if code == 0 {
			break
		}
		if set != kanjiSet {
			n, set = n+copy(dst[n:n+len(toKanji)], toKanji), kanjiSet
		}
		le.PutUint16(dst[n:], code)
		i, n = i+size, n+2
	}
	if set != m.set {
		m.set = set
		if m.Reset(); set == kanjiSet {
			m.encode('あ') // any character of that set makes x/text enter it
		}
	}
	return i, n
}
