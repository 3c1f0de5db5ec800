package utf

// bulk converts a valid prefix as a kernel does, or nothing if no kernel fits.
type bulk struct {
	from, to         Encoding
	table            *byteTable // if one is UTF-8 and the other has single bytes
	iso2022          *multibyte // the state, if one is UTF-8 and the other is ISO-2022-JP
	reading, writing *codeTable // for a source and a target that are multibyte and have no state
}

// bulkFor returns the kernel that can take turns with d and e.
func bulkFor(d *decoder, e *encoder) bulk {
	b := bulk{from: d.enc, to: e.enc, reading: d.codes, writing: e.codes}
	other := d
	if b.from == UTF8 {
		other = (*decoder)(e)
	} else if b.to != UTF8 {
		return b
	}
	b.table = other.enc.byteTable()
	if other.multi != nil && other.enc.charset().iso2022 {
		b.iso2022 = other.multi
	}
	return b
}

func (b *bulk) convert(dst, src []byte) (read, written int) {
	switch {
	case b.from < firstLegacy && b.to < firstLegacy:
		return convertUnicode(dst, src, b.from, b.to)
	case b.reading != nil && b.to == UTF8:
		return b.reading.decode(dst, src)
	case b.writing != nil && b.from == UTF8:
		return b.writing.encode(dst, src)
	case b.table != nil && b.to == UTF8:
		return b.table.decode(dst, src)
	case b.table != nil:
		return b.table.encode(dst, src)
	case b.iso2022 != nil && b.to == UTF8:
		return b.iso2022.decodeISO2022(dst, src, b.from)
	case b.iso2022 != nil:
		return b.iso2022.encodeISO2022(dst, src, b.to)
	case b.reading != nil && b.writing != nil:
		return b.reading.recode(dst, src, b.writing)
	case b.reading != nil && b.to < firstLegacy:
		return b.reading.decodeWide(dst, src, b.to)
	case b.writing != nil && b.from < firstLegacy:
		return b.writing.encodeWide(dst, src, b.from)
	}
	return 0, 0
}
