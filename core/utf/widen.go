package utf

import "unicode/utf8"

// spread16 and spread32 move the low bytes of w each into a lane of its own.
func spread16(w uint64) uint64 {
	w = (w&0xFFFF | w&0xFFFF0000<<16)
	return (w | w<<8) & (0xFF * lanes16)
}
func spread32(w uint64) uint64 { return w&0xFF | w&0xFF00<<24 }

// widen converts UTF-8 to UTF-16 or UTF-32.
func widen[T form](dst, src []byte) (i, n int) {
	var target T
	to := Encoding(len(target))
	size := unitSize(to)
	shift := int(to&1) * (size - 1) * 8 // big-endian units hold ASCII in their last byte
	for i <= len(src)-24 && n <= len(dst)-32 {
		w, out := wordAt(src, i), bytesAt(dst, n)
		if w&0x80 == 0 {
			if w&highBits == 0 {
				if size == 2 {
					le.PutUint64(out[:], spread16(w)<<shift)
					le.PutUint64(out[8:], spread16(w>>32)<<shift)
				} else {
					le.PutUint64(out[:], spread32(w)<<shift)
					le.PutUint64(out[8:], spread32(w>>16)<<shift)
					out = bytesAt(dst, n+16)
					le.PutUint64(out[:], spread32(w>>32)<<shift)
					le.PutUint64(out[8:], spread32(w>>48)<<shift)
				}
				i, n = i+8, n+8*size
				continue
			}
			// Most often this is a space between words, so the next one starts at once.
			putUnit(to, out[:], uint32(w&0x7F))
			i, n = i+1, n+size
			if w&0x8000 == 0 {
				putUnit(to, out[size:], uint32(w>>8&0x7F))
				i, n = i+1, n+size
				continue
			}
			w, out = wordAt(src, i), bytesAt(dst, n)
		}
		switch {
		case isPair(w):
			units := w&(0x1F*lanes16)<<6 | w>>8&(0x3F*lanes16)
			if size == 2 {
				le.PutUint64(out[:], reorder(to, units))
			} else {
				le.PutUint64(out[:], reorder(to, units&0xFFFF|units&0xFFFF0000<<16))
				le.PutUint64(out[8:], reorder(to, units>>32&0xFFFF|units>>48<<32))
			}
			switch {
			case !isPair(w >> 16):
				i, n = i+2, n+size
			case !isPair(w >> 32):
				i, n = i+4, n+2*size
			case !isPair(w >> 48):
				i, n = i+6, n+3*size
			default:
				i, n = i+8, n+4*size
			}
		case isTriple(w):
			putUnit(to, out[:], triple(w))
			if w >>= 24; !isTriple(w) {
				i, n = i+3, n+size
				continue
			}
			putUnit(to, out[size:], triple(w))
			w = wordAt(src, i+5) >> 8
			if !isTriple(w) {
				i, n = i+6, n+2*size
				continue
			}
			putUnit(to, out[2*size:], triple(w))
			i, n = i+9, n+3*size
		case isQuad(w):
			units := quads(w)
			if size == 2 {
				units = units>>10&(0x7FF*lanes32) + units&(0x3FF*lanes32)<<16 + 0xDC00D7C0*lanes32
			}
			le.PutUint64(out[:], reorder(to, units))
			i, n = i+4, n+4
			if isQuad(w >> 32) {
				i, n = i+4, n+4
			}
		default:
			return i, n
		}
	}
	for i < len(src) && n+size <= len(dst) {
		r, length := utf8.DecodeRune(src[i:])
		if r >= utf8.RuneError {
			break
		}
		putUnit(to, dst[n:], uint32(r))
		i, n = i+length, n+size
	}
	return i, n
}
