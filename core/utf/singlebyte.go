package utf

import (
	"sync"
	"unicode/utf8"
)

// byteTable converts between a single-byte encoding and UTF-8 in bulk.
type byteTable struct {
	toUTF8   [256]uint32 // the sequence in the low bytes and its length in the top one; 0 if there is none
	fromRune []byte      // 0 if there is none, except for NUL
	ascii    bool        // the lower half is ASCII, as it is not in EBCDIC
}

var byteTables [len(charsets)]struct {
	once  sync.Once
	table *byteTable
}

// byteTable returns nil unless e is a single-byte encoding.
func (e Encoding) byteTable() *byteTable {
	if e < firstLegacy {
		return nil
	}
	slot := &byteTables[e-firstLegacy]
	slot.once.Do(func() {
		if e.charset().table != nil {
			slot.table = newByteTable(e)
		}
	})
	return slot.table
}

func newByteTable(enc Encoding) *byteTable {
	t := &byteTable{ascii: true}
	d, e := newDecoder(enc), newEncoder(enc)
	for b := range 256 {
		r, _, _ := d.next([]byte{byte(b)}, true)
		if b < utf8.RuneSelf && r != rune(b) {
			t.ascii = false
		}
		if r < 0 {
			continue
		}
		var sequence [4]byte
		sequence[3] = byte(utf8.EncodeRune(sequence[:], r))
		t.toUTF8[b] = le.Uint32(sequence[:])
		if back, ok := e.put(nil, r); ok {
			t.fromRune = append(t.fromRune, make([]byte, max(0, int(r)+1-len(t.fromRune)))...)
			t.fromRune[r] = back[0]
		}
	}
	return t
}

// decode is the kernel to UTF-8.
func (t *byteTable) decode(dst, src []byte) (i, n int) {
	for i+8 <= len(src) && n+32 <= len(dst) {
		w := le.Uint64(src[i:])
		if w&highBits == 0 && t.ascii {
			le.PutUint64(dst[n:], w)
			i, n = i+8, n+8
			continue
		}
		for range 8 {
			sequence := t.toUTF8[byte(w)]
			if sequence == 0 {
				return i, n
			}
			le.PutUint32(dst[n:], sequence)
			i, n, w = i+1, n+int(sequence>>24), w>>8
		}
	}
	return i, n
}

// encode is the kernel from UTF-8.
func (t *byteTable) encode(dst, src []byte) (i, n int) {
	for i+8 <= len(src) && n+8 <= len(dst) {
		w := le.Uint64(src[i:])
		r, size := uint32(w&0x7F), 1
		switch {
		case w&highBits == 0 && t.ascii:
			le.PutUint64(dst[n:], w)
			i, n = i+8, n+8
			continue
		case w&0x80 == 0:
		case isPair(w):
			r, size = pair(w), 2
		case isTriple(w):
			r, size = triple(w), 3
		default:
			return i, n
		}
		if int(r) >= len(t.fromRune) || t.fromRune[r] == 0 && r != 0 {
			break
		}
		dst[n] = t.fromRune[r]
		i, n = i+size, n+1
	}
	return i, n
}
