package lines

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/sennit/sennit/core/fault"
)

// source is a reader whose first bytes can be looked at, and whose first error is final.
type source struct {
	io.Reader
	head []byte
	err  error
}

func (s *source) Read(p []byte) (n int, err error) {
	if len(s.head) > 0 {
		n = copy(p, s.head)
		s.head = s.head[n:]
		return n, nil
	}
	return s.read(p)
}

func (s *source) read(p []byte) (n int, err error) {
	const mostEmptyReads = 100
	for tries := 0; n == 0 && s.err == nil && len(p) > 0; tries++ {
		if n, s.err = s.Reader.Read(p); n == 0 && s.err == nil && tries == mostEmptyReads {
			s.err = io.ErrNoProgress
		}
	}
	return n, s.err
}

// peek reads only while the head may still grow into one of marks, so that a
// short first line in a pipe is not held back.
func (s *source) peek(marks []string) []byte {
	unfinished := func(mark string) bool { return len(s.head) < len(mark) && strings.HasPrefix(mark, string(s.head)) }
	for s.err == nil && slices.ContainsFunc(marks, unfinished) {
		s.head = slices.Grow(s.head, 16)
		n, _ := s.read(s.head[len(s.head):cap(s.head)])
		s.head = s.head[:len(s.head)+n]
	}
	return s.head
}

var (
	gzipMagic  = []string{"\x1f\x8b\x08"}
	zstdMagic  = append(variants("", "PQRSTUVWXYZ[\\]^_", "*M\x18"), "\x28\xb5\x2f\xfd") // skippable frames too
	bzip2Magic = append(variants("BZh", "123456789", "1AY&SY"), variants("BZh", "123456789", "\x17rE8P\x90")...)
	anyMagic   = slices.Concat(gzipMagic, zstdMagic, bzip2Magic)
)

func variants(before, choices, after string) (all []string) {
	for _, choice := range choices {
		all = append(all, before+string(choice)+after)
	}
	return all
}

// compression names the format that s begins with, or gives "".
func (s *source) compression() string {
	head := s.peek(anyMagic)
	begins := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case slices.ContainsFunc(gzipMagic, begins), string(head) == "\x1f\x8b":
		return "gzip"
	case slices.ContainsFunc(zstdMagic, begins):
		return "zstd"
	case slices.ContainsFunc(bzip2Magic, begins):
		return "bzip2"
	}
	return ""
}

// largestWindow bounds the memory that a zstd frame may ask for. The zstd command
// has the same limit by default.
const largestWindow = 128 << 20

// decompressor tells damaged data from a source that failed.
type decompressor struct {
	format string
	packed *source
	plain  io.Reader
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	if d.plain == nil {
		err = d.open()
	}
	if err == nil {
		n, err = d.plain.Read(p)
	}
	switch {
	case err == nil:
	case d.packed.err != nil && d.packed.err != io.EOF:
		err = d.packed.err
	case err == io.EOF:
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fault.New(fault.Format, "the %s data is cut off; copy or download the file again", d.format).Because(err)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		err = fault.New(fault.Format,
			"the zstd data is damaged or needs a window of more than %d MiB; try to unpack it with the zstd command",
			largestWindow>>20).Because(err)
	default:
		err = fault.New(fault.Format, "the %s data is damaged (%v); copy or download the file again", d.format, err).Because(err)
	}
	return n, err
}

// Decoders are reused, since making one and its window costs a short read most of its time.
var (
	gzipReaders  = sync.Pool{New: func() any { return new(gzip.Reader) }}
	zstdDecoders = sync.Pool{New: func() any {
		// Without concurrency there is no goroutine to stop. These options cannot fail.
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		return decoder
	}}
)

func (d *decompressor) open() (err error) {
	switch d.format {
	case "gzip":
		reader := gzipReaders.Get().(*gzip.Reader)
		d.plain, err = reader, reader.Reset(d.packed)
	case "zstd":
		decoder := zstdDecoders.Get().(*zstd.Decoder)
		d.plain, err = decoder, decoder.Reset(d.packed)
	default:
		d.plain = bzip2.NewReader(d.packed)
	}
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (d *decompressor) close() {
	switch plain := d.plain.(type) {
	case *gzip.Reader:
		gzipReaders.Put(plain)
	case *zstd.Decoder:
		zstdDecoders.Put(plain)
	}
	d.plain = nil
}

// failure gives err as a new error about path.
func failure(path string, err error) *fault.Error {
	e := fault.Error{Code: fault.IO, Message: "cannot read: " + fault.Printable(err.Error()), Err: err}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		e = *known
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		e.Message = "cannot read: " + system.Err.Error()
	}
	e.Path = path
	return &e
}
