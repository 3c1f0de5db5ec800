package linereader

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// Mark remembers where a record was, after its Reader has gone on or closed.
type Mark struct {
	path       string
	line       int
	origin     int64  // source offset of the window
	position   int    // of the record in the window
	raw        []byte // source of the window; nil if it needed no decoding
	encoding   utf.Encoding
	midStream  bool
	binary     bool
	undeclared bool // UTF-8 is only assumed
}

// Mark returns the position of the last record.
func (r *Reader) Mark() Mark {
	m := Mark{
		path: r.options.Path, line: r.Line(), origin: r.origin + r.dropped, position: r.rawStart + r.start,
		binary: r.options.Binary, undeclared: r.options.Encoding == utf.Auto && r.origin == 0,
	}
	if r.decoder != nil {
		r.decoder.marked = true
		m.origin, m.raw, m.encoding, m.midStream = r.origin+r.decoder.dropped, r.decoder.raw, r.encoding, r.dropped > 0
	}
	return m
}

// Locate sets the path, line, column and source offset of e to those of the byte at index in the last record, and
// returns e. Columns count characters.
func (r *Reader) Locate(e *fault.Error, index int) *fault.Error {
	return r.Mark().Locate(e, r.buf[r.start:r.start+r.length], index)
}

// Locate is Reader.Locate for a copy of the marked record.
func (m Mark) Locate(e *fault.Error, record []byte, index int) *fault.Error {
	index = min(max(index, 0), len(record))
	e.Path, e.Line, e.Column = m.path, m.line, index+1
	if !m.binary {
		e.Column = utf8.RuneCount(record[:index]) + 1
		if nuls := bytes.Count(record, []byte{0}); m.undeclared && nuls > 0 && 3*nuls >= len(record) {
			e.Message += "; the NUL bytes suggest UTF-16, which needs the option `encoding` (such as \"utf-16le\")"
		}
	}
	length := m.position + index
	if m.raw != nil {
		if m.midStream && m.encoding.Stateful() {
			e.Offset, e.HasOffset = 0, false // it depends on escape sequences that are gone
			return e
		}
		length = utf.NewConverter(m.encoding, utf.UTF8, utf.Options{}).SourceLength(m.raw, length)
	}
	return e.At(m.origin + int64(length))
}

// position counts the line ends in a text, and the characters since the last.
type position struct {
	ends, characters int
	afterCR          bool
}

func (p *position) advance(text []byte) {
	if len(text) == 0 {
		return
	}
	lfs, crs := bytes.Count(text, []byte{'\n'}), bytes.Count(text, []byte{'\r'})
	p.ends += lfs + crs
	if lfs > 0 && crs > 0 {
		p.ends -= countCRLFs(text)
	}
	if p.afterCR && text[0] == '\n' {
		p.ends--
	}
	p.afterCR = text[len(text)-1] == '\r'
	if lfs+crs > 0 {
		p.characters = 0
	}
	if lfs > 0 {
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	if crs > 0 {
		text = text[bytes.LastIndexByte(text, '\r')+1:]
	}
	// A whole file may be one line, and utf.Length counts with vector instructions. The text is valid, so it cannot fail.
	characters, _ := utf.Length(unsafe.String(unsafe.SliceData(text), len(text)))
	p.characters += characters
}

// countCRLFs works on eight bytes at a time, whereas bytes.Count would make a call for each line.
func countCRLFs(text []byte) (n int) {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for ; len(text) > 8; text = text[8:] {
		differs := (binary.LittleEndian.Uint64(text) ^ '\r'*ones) | (binary.LittleEndian.Uint64(text[1:]) ^ '\n'*ones)
		n += bits.OnesCount64(^(differs&low + low | differs | low))
	}
	return n + bytes.Count(text, []byte("\r\n"))
}

// locate sets the line of e, and the column if a character is at fault.
func (p position) locate(e *fault.Error) *fault.Error {
	e.Line = p.ends + 1
	if e.Code == fault.Encoding {
		e.Column = p.characters + 1
	}
	return e
}
