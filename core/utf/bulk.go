package utf

// piece bounds the input of one call of a kernel, since the scheduler and the
// garbage collector cannot interrupt assembly.
func piece(src []byte) []byte { return src[:min(len(src), pieceSize)] }

const pieceSize = 512 << 10

// bulk converts a valid prefix as a kernel does, or nothing if no kernel fits.
type bulk struct {
	from, to Encoding
	table    *byteTable // if one is UTF-8 and the other has single bytes
	codes    *codeTable // if one is UTF-8 and the other is multibyte
}

func bulkFor(from, to Encoding) bulk {
	b := bulk{from: from, to: to}
	if to == UTF8 {
		b.table, b.codes = from.byteTable(), from.codeTable()
	} else if from == UTF8 {
		b.table, b.codes = to.byteTable(), to.codeTable()
		if b.codes != nil {
			b.codes.forWriting()
		}
	}
	return b
}

func (b bulk) convert(dst, src []byte) (read, written int) {
	switch {
	case b.from < firstLegacy && b.to < firstLegacy:
		return convertUnicode(dst, src, b.from, b.to)
	case b.codes != nil && b.to == UTF8:
		return b.codes.decode(dst, src)
	case b.codes != nil:
		return b.codes.encode(dst, src)
	case b.table == nil:
		return 0, 0
	case b.to == UTF8:
		return b.table.decode(dst, src)
	}
	return b.table.encode(dst, src)
}

// convertUnicode goes as far as it can by vectors, and then by words.
func convertUnicode(dst, src []byte, from, to Encoding) (read, written int) {
	src = piece(src)
	read, written = convertVectors(dst, src, from, to)
	moreRead, moreWritten := kernels[from][to](dst[written:], src[read:])
	return read + moreRead, written + moreWritten
}
