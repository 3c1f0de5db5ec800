package lines

import (
	"io"
	"slices"

	"github.com/sennit/sennit/core/utf"
)

// decoder keeps the source bytes of the window, so that errors can be placed in
// them. They are never overwritten while a Mark shares them.
type decoder struct {
	converter *utf.Converter
	stateful  bool // measuring must then see every byte
	raw       []byte
	reused    []byte // raw's memory
	marked    bool   // a Mark shares that memory
	dropped   int64  // source bytes before raw, after the byte order mark
}

func newDecoder(encoding utf.Encoding, replace bool) *decoder {
	// The byte order mark is gone already, so a further U+FEFF is text.
	return &decoder{stateful: encoding.Stateful(),
		converter: utf.NewConverter(encoding, utf.UTF8, utf.Options{Replace: replace, KeepBOM: true})}
}

// forget drops the source of the first n bytes of text, which may be all of it.
func (d *decoder) forget(n int, all bool) {
	length := len(d.raw) - d.converter.Held()
	if !all || d.stateful {
		length = d.converter.SourceLength(d.raw, n)
	}
	d.raw = d.raw[length:]
	d.dropped += int64(length)
}

// decode reads once and adds the text to the window.
func (t *text) decode() (n int, bad error) {
	d := t.decoder
	if t.unplaced {
		d.raw = d.raw[:0]
	}
	kept := len(d.raw)
	if cap(d.raw)-kept < firstBlock {
		if d.marked {
			d.reused, d.marked = nil, false
		}
		d.reused = append(slices.Grow(d.reused[:0], 2*kept+t.block), d.raw...)
		d.raw = d.reused
	}
	n, t.stop = t.in.Read(d.raw[kept:min(cap(d.raw), kept+t.block)])
	d.raw = d.raw[:kept+n]
	t.buf, bad = d.converter.Convert(t.buf, d.raw[kept:], t.stop == io.EOF)
	t.ready = len(t.buf)
	return n, bad
}
