package linereader

import (
	"errors"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/compression"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Reads start small, so that a reader dropped after one line is cheap.
const (
	firstBlock   = 4 << 10
	largestBlock = 128 << 10
)

// window is the part of the decompressed and decoded input that has not been consumed yet.
type window struct {
	src          io.Reader
	options      Options
	in           *source // nil until the head of the input has been seen
	decompressor *decompressor
	encoding     utf.Encoding
	decoder      *decoder // nil when the source's bytes are the text
	origin       int64    // source offset of the first byte of text
	noOffsets    bool     // nobody will ask for source offsets
	isJSON       bool     // lines end as in JSON Lines
	// copying is set by Copy. It refuses a tar archive, whose text is harmless to search but breaks if it is rewritten.
	copying bool
	watch   Watcher // may be nil

	buf     []byte
	ready   int   // buf[:ready] is checked; the rest is an unfinished character
	dropped int64 // bytes of text before buf
	block   int
	stop    error // why nothing follows buf[:ready]
	// malformed says that stop is about a bad sequence. sourceStop is then what the last read gave.
	malformed  bool
	sourceStop error
}

func (t *window) open() {
	in := &source{Reader: t.src}
	format := in.compression()
	if format.Readable() {
		t.decompressor = &decompressor{format: format, packed: in, plain: compression.NewReader(in, format)}
		in = &source{Reader: t.decompressor}
		format = in.compression()
	}
	if format != compression.None && !t.options.Binary {
		in.refuse(notText(format))
	}
	if t.copying {
		in = &source{Reader: &tarGuard{Reader: in}}
	}
	t.readBOM(in)
	if t.watch != nil && t.origin == 0 {
		in = &source{Reader: t.watch(in, t.encoding)}
	}
	t.begin(in)
}

func (t *window) begin(in *source) {
	t.in = in
	if !t.options.Binary && (t.encoding != utf.UTF8 || t.options.Replace) {
		t.decoder = newDecoder(t.encoding, t.options.Replace)
	}
}

// forget drops the first n bytes of the window.
func (t *window) forget(n int) {
	if n == 0 {
		return
	}
	t.buf = t.buf[:copy(t.buf, t.buf[n:])]
	t.ready -= n
	t.dropped += int64(n)
	if t.decoder != nil {
		t.decoder.forget(n, len(t.buf) == 0)
	}
}

// fill reads once, and sets stop if the input has ended or failed.
func (t *window) fill() {
	if t.in == nil {
		t.open()
	}
	t.block = max(t.block, firstBlock)
	if cap(t.buf)-len(t.buf) < t.block {
		// Doubling the buffer keeps the time for a very long line linear.
		t.buf = append(make([]byte, 0, 2*len(t.buf)+t.block+t.block/4), t.buf...)
	}
	var n int
	var bad error
	if t.decoder != nil {
		n, bad = t.decode()
	} else {
		n, t.stop = t.in.Read(t.buf[len(t.buf) : len(t.buf)+t.block])
		t.buf = t.buf[:len(t.buf)+n]
		bad = t.validate()
	}
	t.stopAt(bad)
	if n == t.block && n < largestBlock {
		t.block *= 2
	}
}

// growForFile makes room for all of a large file, by its size, when the window is full.
func (t *window) growForFile(limit int) {
	file, ok := t.src.(io.Seeker)
	if !ok || t.block < largestBlock || cap(t.buf)-len(t.buf) >= 2*t.block || t.decompressor != nil ||
		t.options.Range != nil {
		return
	}
	done, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return
	}
	total, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return
	}
	if _, err := file.Seek(done, io.SeekStart); err != nil {
		t.in.refuse(err)
		return
	}
	if limit <= 0 {
		limit = math.MaxInt
	}
	t.buf = textutil.GrowForRest(t.buf, done, total, limit, 2*t.block)
}

// stopAt ends the text at a bad sequence, unless bad is nil.
func (t *window) stopAt(bad error) {
	if t.malformed = bad != nil; !t.malformed {
		return
	}
	t.sourceStop, t.stop = t.stop, bad
	if e, ok := errors.AsType[*fault.Error](bad); ok && e.HasOffset {
		e.Offset += t.origin
	}
}

// validate advances ready over the valid UTF-8 that has arrived.
func (t *window) validate() error {
	if t.options.Binary {
		t.ready = len(t.buf)
		return nil
	}
	fresh := t.buf[t.ready:]
	if t.stop != io.EOF {
		fresh = WithoutUnfinishedRune(fresh)
	}
	err := utf.Validate(fresh, utf.UTF8)
	if err != nil {
		// Validating again with the bytes that were left out keeps the error from claiming that the input ends there.
		err = utf.Validate(t.buf[t.ready:], utf.UTF8)
	}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		t.ready += int(e.Offset)
		e.Offset = t.dropped + int64(t.ready)
	} else {
		t.ready += len(fresh)
	}
	return err
}

// WithoutUnfinishedRune drops the bytes at the end of p that begin a UTF-8 sequence and do not complete it.
func WithoutUnfinishedRune(p []byte) []byte {
	for i := len(p) - 1; i >= 0 && i > len(p)-utf8.UTFMax; i-- {
		if !utf8.FullRune(p[i:]) {
			return p[:i]
		}
	}
	return p
}

func (t *window) release() {
	if t.decompressor != nil {
		t.decompressor.plain.Release()
	}
	*t = window{options: t.options}
}

// decoder converts the source to UTF-8. It keeps the source bytes of the window, so that an error can give its offset
// in the source. Those bytes are never overwritten while a Mark shares them.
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
func (t *window) decode() (n int, bad error) {
	d := t.decoder
	if t.noOffsets {
		d.raw = slices.Grow(d.raw[:0], t.block) // only a full read lets the block grow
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
