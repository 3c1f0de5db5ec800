package compression

import (
	"bufio"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

var scratches = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// Inflater is the Codec that decompresses. Data that is cut off gives io.ErrUnexpectedEOF. What follows the stream is
// left unused, except that gzip's members may follow one another until a zero byte comes, as in Node.
//
// The library's decoders pull their input. So unless all of it comes at once, the decoder has a goroutine, which runs
// only while Next waits for it, and which Close ends. iter.Pull cannot serve, as the caller may be locked to its thread.
type Inflater struct {
	// HandOver is called by the caller of Next or by the goroutine as it passes control to the other, which then
	// calls the result. So a clock of processor time can follow the work from thread to thread.
	HandOver func() (takeOver func())

	framing    Framing
	dictionary []byte
	input      []byte
	isLast     bool
	taken      int64
	buffered   *bufio.Reader
	decoder    io.Reader // nil between gzip's members
	members    int
	output     []byte
	// err is what ended the stream, and is io.EOF if it was whole.
	err error
	// size and stop are the arguments of the call of Next that is open.
	size int
	stop func() error
	// resume and paused pass control to the goroutine and back. They are nil if there is none.
	resume, paused chan func()
}

// NewInflater returns an Inflater, which must be closed.
func NewInflater(framing Framing, dictionary []byte) *Inflater {
	return &Inflater{framing: framing, dictionary: dictionary, HandOver: func() func() { return func() {} }}
}

// Give implements Codec.
func (f *Inflater) Give(input []byte, flush Flush) { f.input, f.isLast = input, flush == Finish }

// Used implements Codec.
func (f *Inflater) Used() int64 {
	if f.err == nil {
		return f.taken // a decoder that waits for input may have left a part of a header in the buffer
	}
	return f.taken - int64(f.buffered.Buffered())
}

// Next implements Codec.
func (f *Inflater) Next(size int, stop func() error) ([]byte, error) {
	if len(f.output) == 0 && f.err == nil {
		f.size, f.stop = size, stop
		f.run()
		f.stop = nil
	}
	if len(f.output) == 0 && f.err != io.EOF {
		return nil, f.err
	}
	return cut(&f.output, size), nil
}

func (f *Inflater) run() {
	if f.buffered == nil && f.isLast {
		f.buffered = bufio.NewReaderSize((*inflaterInput)(f), min(len(f.input), pieceSize))
	} else if f.buffered == nil {
		f.buffered = bufio.NewReaderSize((*inflaterInput)(f), pieceSize)
		f.resume, f.paused = make(chan func()), make(chan func())
		go f.serve()
	}
	if f.resume == nil {
		f.fill()
		return
	}
	f.resume <- f.HandOver()
	(<-f.paused)()
}

func (f *Inflater) serve() {
	defer close(f.paused)
	for f.err == nil && f.await() {
		f.fill()
		f.pause()
	}
}

// pause lets Next return.
func (f *Inflater) pause() { f.paused <- f.HandOver() }

// await reports whether Next was called, and not Close.
func (f *Inflater) await() bool {
	takeOver, isOpen := <-f.resume
	if isOpen {
		takeOver()
	}
	return isOpen
}

// fill decodes until there is enough output, or the stream ends.
func (f *Inflater) fill() {
	// The decoder cannot write into the output itself, since Next takes that away while it waits for input.
	scratch := scratches.Get().(*[pieceSize]byte)
	defer scratches.Put(scratch)
	for f.err == nil && len(f.output) < f.size {
		if f.decoder == nil {
			f.err = f.open()
			continue
		}
		n, err := f.decoder.Read(scratch[:min(f.size-len(f.output), pieceSize)])
		if f.output == nil && n >= pieceSize/4 { // more is likely to follow
			f.output = slices.Grow(f.output, min(f.size, pieceSize))
		}
		f.output = append(f.output, scratch[:n]...)
		if member, isGzip := f.decoder.(*gzip.Reader); isGzip && err == io.EOF {
			_ = member.Reset(nil) // so that the pool keeps none of the caller's memory
			gzipReaders.Put(member)
			f.decoder, err = nil, nil
		}
		f.err = err
	}
}

// open starts the decoder of the stream, or of gzip's next member. It returns io.EOF if there is no further member.
func (f *Inflater) open() (err error) {
	if f.framing == NoFraming {
		f.decoder = flate.NewReaderDict(f.buffered, f.dictionary)
		return nil
	}
	if f.members++; f.members > 1 {
		if next, err := f.buffered.Peek(1); err != nil {
			return err
		} else if next[0] == 0 {
			return io.EOF
		}
	}
	switch magic, err := f.buffered.Peek(2); {
	case err == io.EOF:
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	case f.framing != ZlibFraming && Detect(magic) == Gzip:
		member := gzipReaders.Get().(*gzip.Reader)
		f.decoder, err = member, member.Reset(f.buffered)
		member.Multistream(false)
		if err == io.EOF {
			return io.ErrUnexpectedEOF
		}
		return err
	case f.framing == GzipFraming || f.members > 1:
		return gzip.ErrHeader
	}
	f.decoder, err = zlib.NewReaderDict(f.buffered, f.dictionary)
	return err
}

// Close implements Codec.
func (f *Inflater) Close() error {
	if f.resume != nil {
		close(f.resume)
		for range f.paused { //nolint:revive // the goroutine closes it as it ends
		}
		f.resume = nil
	}
	return nil
}

// inflaterInput is the reader of what an Inflater has been given. It waits when that is used up.
type inflaterInput Inflater

func (in *inflaterInput) Read(p []byte) (int, error) {
	for len(in.input) == 0 {
		if in.isLast || in.resume == nil {
			return 0, io.EOF
		}
		(*Inflater)(in).pause()
		if !(*Inflater)(in).await() {
			return 0, fs.ErrClosed
		}
	}
	if err := in.stop(); err != nil {
		return 0, err
	}
	n := copy(p, cut(&in.input, len(p)))
	in.taken += int64(n)
	return n, nil
}
