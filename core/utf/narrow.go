package utf

import "unicode/utf8"

// narrow converts UTF-16 or UTF-32 to UTF-8.
func narrow[S form](dst, src []byte) (i, n int) {
	var source S
	from := Encoding(len(source))
	size := unitSize(from)
	shift := int(from&1) * (size - 1) * 8
	ascii := uint64(0x7F * lanes16)
	if size == 4 {
		ascii = 0x7F * lanes32
	}
	for i <= len(src)-24 && n <= len(dst)-24 {
		in, out := bytesAt(src, i), bytesAt(dst, n)
		r := getUnit(from, in[:])
		if r < 0x80 {
			if a, b := le.Uint64(in[:]), le.Uint64(in[8:]); (a|b)&^(ascii<<shift) == 0 {
				a, b = a>>shift, b>>shift
				if size == 2 {
					a, b = (a|a>>8)&(0xFFFF*lanes32), (b|b>>8)&(0xFFFF*lanes32)
					le.PutUint32(out[:], uint32(a|a>>16))
					le.PutUint32(out[4:], uint32(b|b>>16))
				} else {
					le.PutUint16(out[:], uint16(a|a>>24))
					le.PutUint16(out[2:], uint16(b|b>>24))
				}
				i, n = i+16, n+16/size
				continue
			}
			// Most often this is a space between words, so the next one starts at once.
			out[0] = byte(r)
			i, n = i+size, n+1
			in, out = bytesAt(src, i), bytesAt(dst, n)
			r = getUnit(from, in[:])
			if r < 0x80 {
				out[0] = byte(r)
				i, n = i+size, n+1
				continue
			}
		}
		switch {
		case r < 0x800:
			le.PutUint16(out[:], encodePair(r))
			r = getUnit(from, in[size:])
			if r-0x80 >= 0x780 {
				i, n = i+size, n+2
				continue
			}
			le.PutUint16(out[2:], encodePair(r))
			r = getUnit(from, in[2*size:])
			if r-0x80 >= 0x780 {
				i, n = i+2*size, n+4
				continue
			}
			le.PutUint16(out[4:], encodePair(r))
			i, n = i+3*size, n+6
		case r < 0xD800 || r-0xE000 < 0x2000:
			le.PutUint32(out[:], encodeTriple(r))
			r = getUnit(from, in[size:])
			if r-0x800 >= 0xD000 {
				i, n = i+size, n+3
				continue
			}
			le.PutUint32(out[3:], encodeTriple(r))
			r = getUnit(from, in[2*size:])
			if r-0x800 >= 0xD000 {
				i, n = i+2*size, n+6
				continue
			}
			le.PutUint32(out[6:], encodeTriple(r))
			i, n = i+3*size, n+9
		default:
			w := reorder(from, le.Uint64(in[:]))
			if !isAstral(uint32(w), size) {
				return i, n
			}
			i, n = i+4, n+4
			if isAstral(uint32(w>>32), size) {
				i, n = i+4, n+4
			}
			if size == 2 {
				w = w&(0x3FF*lanes32)<<10 + w>>16&(0x3FF*lanes32) + 0x10000*lanes32
			}
			le.PutUint64(out[:], encodeQuads(w))
		}
	}
	for ; i+size <= len(src) && n+3 <= len(dst); i += size {
		r := getUnit(from, src[i:])
		if r >= 0xD800 {
			break
		}
		n += utf8.EncodeRune(dst[n:], rune(r))
	}
	return i, n
}

// isAstral reports whether four bytes of little-endian units of that size are one
// character past U+FFFF.
func isAstral(units uint32, size int) bool {
	if size == 2 {
		return units&0xFC00FC00 == 0xDC00D800
	}
	return units-0x10000 < 0x100000
}

func encodePair(r uint32) uint16   { return uint16(0x80C0 | r>>6 | r&0x3F<<8) }
func encodeTriple(r uint32) uint32 { return 0x8080E0 | r>>12 | r<<2&0x3F00 | r&0x3F<<16 }

// encodeQuads encodes the character in each half of w as four bytes of UTF-8.
func encodeQuads(w uint64) uint64 {
	w = w>>12&(0x1FF*lanes32) | w&(0xFFF*lanes32)<<16
	return w>>6&(0x3F*lanes16) | w&(0x3F*lanes16)<<8 | 0x808080F0*lanes32
}
