package compression

import (
	"encoding/binary"
	"errors"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/flate"
)

// ErrFinished is the error for input that comes after Finish.
var ErrFinished = errors.New("the stream has been finished, and takes no more input")

// Writers are reused by level, since each has a megabyte of tables.
var flateWriters [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool

// Deflater is the Codec that compresses. It writes the framing itself, since the library's writers for gzip and zlib
// can neither change their level nor make a full flush.
type Deflater struct {
	framing Framing
	level   int
	// dictionary is dropped once a writer has it, since the data after a full flush must not refer to it.
	dictionary []byte
	writer     *flate.Writer // nil until there is input, and after a full flush
	sum        hash.Hash32
	input      []byte
	output     appender
	flush      Flush
	used       int64

	started, flushed, finished bool
}

type appender []byte

func (a *appender) Write(data []byte) (int, error) {
	*a = append(*a, data...)
	return len(data), nil
}

// NewDeflater takes a level from flate.HuffmanOnly to flate.BestCompression. Gzip has no place for a dictionary.
func NewDeflater(framing Framing, level int, dictionary []byte) *Deflater {
	d := &Deflater{framing: framing, level: level, dictionary: dictionary, sum: crc32.NewIEEE()}
	if framing == ZlibFraming {
		d.sum = adler32.New()
	}
	return d
}

// SetLevel changes the level for the input that follows. It makes a full flush first.
func (d *Deflater) SetLevel(level int) {
	if level != d.level {
		d.makeFlush(FullFlush)
		d.level = level
	}
}

// Give implements Codec.
func (d *Deflater) Give(input []byte, flush Flush) { d.input, d.flush = input, flush }

// Used implements Codec.
func (d *Deflater) Used() int64 { return d.used }

// Next implements Codec.
func (d *Deflater) Next(size int, stop func() error) ([]byte, error) {
	if d.finished && len(d.input) > 0 {
		return nil, ErrFinished
	}
	d.start()
	for len(d.input) > 0 && len(d.output) < size {
		if err := stop(); err != nil {
			return nil, err
		}
		piece := cut(&d.input, pieceSize)
		_, _ = d.open().Write(piece) // neither a write to memory nor one to a hash can fail
		_, _ = d.sum.Write(piece)
		d.used, d.flushed = d.used+int64(len(piece)), false
	}
	if len(d.input) == 0 && d.flush != NoFlush {
		d.makeFlush(d.flush)
		d.flush = NoFlush
	}
	return cut((*[]byte)(&d.output), size), nil
}

// start writes the header, with the hint at the level that zlib would give.
func (d *Deflater) start() {
	if d.started {
		return
	}
	d.started = true
	var zlibHint uint16
	var gzipHint byte
	switch {
	case d.level == flate.BestCompression:
		zlibHint, gzipHint = 3, 2
	case d.level > 6:
		zlibHint = 3
	case d.level == 6:
		zlibHint = 2
	case d.level > flate.BestSpeed:
		zlibHint = 1
	default:
		gzipHint = 4
	}
	switch d.framing {
	case GzipFraming:
		const unix = 3
		d.output = append(d.output, 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, gzipHint, unix)
	case ZlibFraming:
		header := 0x7800 | zlibHint<<6
		if len(d.dictionary) > 0 {
			header |= 0x20
		}
		d.output = binary.BigEndian.AppendUint16(d.output, header+31-header%31)
		if len(d.dictionary) > 0 {
			d.output = binary.BigEndian.AppendUint32(d.output, adler32.Checksum(d.dictionary))
		}
	}
}

func (d *Deflater) open() *flate.Writer {
	if d.writer == nil {
		if d.writer, _ = flateWriters[d.level-flate.HuffmanOnly].Get().(*flate.Writer); d.writer == nil {
			d.writer, _ = flate.NewWriter(nil, d.level) // the level is in range
		}
		d.writer.ResetDict(&d.output, d.dictionary)
		d.dictionary = nil
	}
	return d.writer
}

func (d *Deflater) makeFlush(flush Flush) {
	if d.finished {
		return
	}
	d.start()
	if flush == Finish {
		_ = d.open().Close()
		d.finish()
	} else if !d.flushed {
		_ = d.open().Flush()
		d.flushed = true
	}
	if flush == Finish || flush == FullFlush {
		_ = d.Close()
	}
}

func (d *Deflater) finish() {
	d.finished = true
	switch d.framing {
	case GzipFraming:
		d.output = binary.LittleEndian.AppendUint32(d.output, d.sum.Sum32())
		d.output = binary.LittleEndian.AppendUint32(d.output, uint32(d.used))
	case ZlibFraming:
		d.output = d.sum.Sum(d.output)
	}
}

// Close implements Codec.
func (d *Deflater) Close() error {
	if d.writer != nil {
		d.writer.ResetDict(nil, nil) // so that the pool keeps none of the caller's memory
		flateWriters[d.level-flate.HuffmanOnly].Put(d.writer)
		d.writer = nil
	}
	return nil
}
