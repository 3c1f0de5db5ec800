package utf

import (
	"encoding/binary"
	"unsafe"
)

// Recode appends src to dst in another encoding, treating it as a document: one
// leading BOM is dropped unless o.KeepBOM. On error the result holds everything
// before the bad sequence.
func Recode(dst, src []byte, from, to Encoding, o Options) ([]byte, error) {
	c := Converter{from: from, to: to, options: o}
	dst, src = c.start(dst, src)
	return c.whole(dst, src)
}

// Convert appends src to dst in another encoding, strictly. U+FEFF is an
// ordinary character, except that Auto, UTF16 and UTF32 consume the BOM that
// they read, and the last two write one.
func Convert(dst, src []byte, from, to Encoding) ([]byte, error) {
	c := Converter{from: from, to: to}
	source, bomLength := DetectBOM(src, from)
	if source != from {
		src, c.offset = src[bomLength:], int64(bomLength)
	}
	if to.writesBOM() {
		dst = append(dst, boms[to.concrete()]...)
	}
	c.decoder, c.encoder = newDecoder(source), newEncoder(to.concrete())
	return c.whole(dst, src)
}

// whole converts a complete input. It never uses the held bytes, which lets c stay on the stack.
func (c *Converter) whole(dst, src []byte) ([]byte, error) {
	dst, _ = c.run(dst, src, true)
	if c.err != nil {
		return dst, c.err
	}
	return c.encoder.finish(dst), nil
}

// Validate returns an error for the first bad sequence in src, if there is one.
func Validate(src []byte, enc Encoding) error {
	if enc == UTF8 && len(src) < 1<<10 && validUTF8(src) == len(src) { // short text skips the setup
		return nil
	}
	enc, _ = DetectBOM(src, enc)
	return validate(src, enc, false)
}

func validate(src []byte, enc Encoding, noOptions bool) error {
	d := newDecoder(enc)
	var scratch []byte // all but UTF-8 is checked by converting it
	var fast bulk
	if enc != UTF8 && len(src) > 64 {
		to := enc
		if enc >= firstLegacy {
			to = UTF8
		}
		scratch, fast = make([]byte, min(len(src), 4<<10)), bulkFor(&d, &encoder{enc: to})
	}
	for i := 0; i < len(src); {
		if enc == UTF8 {
			i += validUTF8(piece(src[i:]))
		} else if scratch != nil {
			read, _ := fast.convert(scratch, src[i:])
			i += read
		}
		if i == len(src) {
			break
		}
		r, _, size := d.next(src[i:], true)
		if r == badSequence || r == truncated {
			return malformed(src[i:i+size], r, enc, noOptions).At(int64(i))
		}
		i += size
	}
	return nil
}

// Length returns the number of code points in s, which must be UTF-8.
func Length(s string) (int, error) {
	src := unsafe.Slice(unsafe.StringData(s), len(s))
	if err := validate(src, UTF8, true); err != nil {
		return 0, err
	}
	return outputSize(src, UTF8, UTF32LE) / 4, nil
}

// UTF8ToUTF16 appends src to dst as UTF-16. Like the other five conversions of
// code units it is strict, treats U+FEFF as ordinary, and gives offsets in bytes.
func UTF8ToUTF16(dst []uint16, src []byte) ([]uint16, error) { return convertUnits(dst, src) }

// UTF8ToUTF32 appends src to dst as UTF-32.
func UTF8ToUTF32(dst []uint32, src []byte) ([]uint32, error) { return convertUnits(dst, src) }

// UTF16ToUTF8 appends src to dst as UTF-8.
func UTF16ToUTF8(dst []byte, src []uint16) ([]byte, error) { return convertUnits(dst, src) }

// UTF16ToUTF32 appends src to dst as UTF-32.
func UTF16ToUTF32(dst []uint32, src []uint16) ([]uint32, error) { return convertUnits(dst, src) }

// UTF32ToUTF8 appends src to dst as UTF-8.
func UTF32ToUTF8(dst []byte, src []uint32) ([]byte, error) { return convertUnits(dst, src) }

// UTF32ToUTF16 appends src to dst as UTF-16.
func UTF32ToUTF16(dst []uint16, src []uint32) ([]uint16, error) { return convertUnits(dst, src) }

type codeUnit interface{ uint8 | uint16 | uint32 }

// convertUnits runs the byte kernels over the units' own memory.
func convertUnits[T, S codeUnit](dst []T, src []S) ([]T, error) {
	in, from := memoryOf(src)
	out, to := memoryOf(dst)
	c := Converter{decoder: newDecoder(from), encoder: newEncoder(to), noOptions: true}
	out, _ = c.run(out, in, true)
	// A grown buffer is aligned: append rounds its size up to a multiple of eight.
	size := to.UnitSize()
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(out))), cap(out)/size)[:len(out)/size], c.err
}

// memoryOf returns the bytes of units, spare capacity included, and their encoding.
func memoryOf[U codeUnit](units []U) ([]byte, Encoding) {
	size := int(unsafe.Sizeof(U(0)))
	enc := [...]Encoding{1: UTF8, 2: UTF16LE, 4: UTF32LE}[size]
	if size > 1 && binary.NativeEndian.Uint16([]byte{0, 1}) == 1 {
		enc++
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(units))), cap(units)*size)[:len(units)*size], enc
}
