package compression

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// LargestWindow bounds the memory that a zstd frame or an xz block may ask for. The zstd command has the same limit
// by default.
const LargestWindow = 128 << 20

// IsWindowError reports whether a Reader failed because the data asks for more than LargestWindow.
func IsWindowError(err error) bool {
	_, tooLarge := errors.AsType[*lzma.ErrDictSize](err)
	return tooLarge || errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded)
}

// Decoders are reused, since allocating one and its window takes longer than reading a short file does.
var (
	gzipReaders  = sync.Pool{New: func() any { return new(gzip.Reader) }}
	zstdDecoders = sync.Pool{New: func() any {
		// Without concurrency there is no goroutine to stop. These options cannot fail.
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(LargestWindow))
		return decoder
	}}
)

// Reader decompresses streams that follow one another. It skips the zeros that tapes, dd and some downloaders leave
// after a stream. Data that is cut off gives io.ErrUnexpectedEOF.
type Reader struct {
	format Format
	packed trackedInput
	stream io.Reader // nil between streams
}

// NewReader reads src, which begins with a stream in a Readable format.
func NewReader(src io.Reader, f Format) *Reader {
	return &Reader{format: f, packed: trackedInput{buffered: bufio.NewReader(src)}}
}

func (r *Reader) Read(p []byte) (n int, err error) {
	if r.stream == nil {
		if err := r.packed.skipZeros(); err != nil {
			return 0, err
		}
		err = r.open()
		if err == io.EOF {
			return 0, io.ErrUnexpectedEOF
		} else if err != nil {
			return 0, err
		}
	}
	n, err = r.stream.Read(p)
	switch {
	case err == nil:
	case r.endsStream(err):
		r.Release()
		err = nil
	case err == io.EOF || r.packed.added > 0:
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func (r *Reader) open() (err error) {
	switch r.format {
	case Gzip:
		reader := gzipReaders.Get().(*gzip.Reader)
		r.stream, err = reader, reader.Reset(r.packed.buffered)
		reader.Multistream(false)
	case Zstd:
		r.packed.magicSize = 4
		decoder := zstdDecoders.Get().(*zstd.Decoder)
		r.stream, err = decoder, decoder.Reset(&r.packed)
	case XZ:
		r.stream, err = xz.ReaderConfig{DictCap: LargestWindow, SingleStream: true}.NewReader(&r.packed)
	default:
		r.packed.magicSize = 2
		r.stream = bzip2.NewReader(&r.packed)
	}
	return err
}

// endsStream reports whether err came right after a complete stream. If so, it leaves the input at the padding
// or the stream that follows. Only gzip's decoder reports the end directly; the others fail on the next bytes.
func (r *Reader) endsStream(err error) bool {
	const xzFooter = 'Y'<<8 | 'Z'
	in := &r.packed
	switch {
	case r.format == XZ && err == io.EOF:
		return uint16(in.recent) == xzFooter // the decoder also says EOF of data that is cut off between blocks
	case r.format == XZ:
		return err.Error() == "xz: unexpected data after stream" && in.buffered.UnreadByte() == nil
	case err == io.EOF:
		return in.added == 0
	case r.format == Zstd:
		return errors.Is(err, zstd.ErrMagicMismatch) && in.recent == 0
	}
	return errors.Is(err, bzip2.StructuralError("bad magic value in continuation file")) && uint16(in.recent) == 0
}

// Release gives back the decoder's memory. Call it when done.
func (r *Reader) Release() {
	switch stream := r.stream.(type) {
	case *gzip.Reader:
		gzipReaders.Put(stream)
	case *zstd.Decoder:
		zstdDecoders.Put(stream)
	}
	r.stream = nil
}

// trackedInput remembers the last bytes that a decoder has read, from which endsStream tells why it stopped. If the
// input ends in zeros it adds as many more as a magic number has, since a decoder would otherwise give the same error
// for very short padding as for data that is cut off.
type trackedInput struct {
	buffered  *bufio.Reader
	recent    uint32 // the last four bytes, the latest lowest
	magicSize int
	added     int
}

func (t *trackedInput) addsZero(err error) bool {
	if err != io.EOF || byte(t.recent) != 0 || t.added == t.magicSize {
		return false
	}
	t.added++
	return true
}

func (t *trackedInput) Read(p []byte) (int, error) {
	n, err := t.buffered.Read(p)
	if n == 0 && len(p) > 0 && t.addsZero(err) {
		p[0], n, err = 0, 1, nil
	}
	for _, b := range p[max(0, n-4):n] {
		t.recent = t.recent<<8 | uint32(b)
	}
	return n, err
}

func (t *trackedInput) ReadByte() (byte, error) {
	b, err := t.buffered.ReadByte()
	if err != nil && !t.addsZero(err) {
		return 0, err
	}
	t.recent = t.recent<<8 | uint32(b)
	return b, nil
}

// skipZeros returns io.EOF if nothing else is left.
func (t *trackedInput) skipZeros() error {
	for {
		b, err := t.buffered.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return t.buffered.UnreadByte()
		}
	}
}
