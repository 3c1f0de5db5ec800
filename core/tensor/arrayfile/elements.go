package arrayfile

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/tensor"
)

// chunkSize is how many bytes are read or written between looks at the context.
const chunkSize = 256 << 10

// stream is bytes that can be read from their start more than once.
type stream struct {
	open func() (io.ReadCloser, error)
	size int64
	// unproven says that size is only what an archive claims, and is far more than the file itself takes. No memory is
	// allocated for such a stream until it has been read through once.
	unproven bool
}

func streamOf(file io.ReaderAt, start, size int64) stream {
	open := func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(file, start, size)), nil }
	return stream{open: open, size: size}
}

// chunks gives use the bytes from offset on, in pieces of chunkSize that it may change.
func (s stream) chunks(ctx context.Context, offset int64, use func(chunk []byte) error) error {
	src, err := s.open()
	if err != nil {
		return damaged("the data", err)
	}
	defer func() { _ = src.Close() }()
	if _, err := io.CopyN(io.Discard, src, offset); err != nil {
		return damaged("the header", err)
	}
	buffer := make([]byte, min(s.size-offset, chunkSize))
	for left := s.size - offset; left > 0; left -= chunkSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk := buffer[:min(left, chunkSize)]
		if _, err := io.ReadFull(src, chunk); err != nil {
			return damaged("the data", err)
		}
		if err := use(chunk); err != nil {
			return err
		}
	}
	// An archive compares its checksum only on reaching the end.
	if _, err := io.CopyN(io.Discard, src, 1); err != nil && !errors.Is(err, io.EOF) {
		return damaged("the data", err)
	}
	return nil
}

// elements is the packed values of an array, which fill a stream from offset to its end.
type elements struct {
	stream
	offset             int64 // the size of an npy header, or 0
	dtype              dtype // zero for a type that is only ever copied as it is
	shape              []int
	bigEndian, fortran bool
}

// byteSize gives the bytes that a shape takes, or false if the elements are unsized or no file could hold them.
func byteSize(shape []int, elementSize int) (int64, bool) {
	needed := int64(elementSize)
	if slices.Contains(shape, 0) {
		needed = 0
	}
	for _, size := range shape {
		if needed > 0 && int64(size) > math.MaxInt64/needed {
			return 0, false
		}
		needed *= int64(size)
	}
	return needed, elementSize != unsized
}

// checkSize refuses a shape that does not take exactly the bytes that there are for it.
func checkSize(shape []int, elementSize int, present int64) error {
	switch needed, ok := byteSize(shape, elementSize); {
	case !ok:
		return malformed("the header claims the shape %v, which no file could hold", shape)
	case needed > present:
		return malformed("the data is cut off: the shape %v takes %d bytes, and there are %d", shape, needed, present)
	case needed < present:
		return malformed("the shape %v takes %d bytes, but there are %d", shape, needed, present)
	}
	return nil
}

func (e *elements) load(ctx context.Context, axes []tensor.Axis) (*tensor.Tensor, error) {
	count, err := number.Reserve(ctx, e.dtype.bits, e.shape...)
	if err != nil {
		return nil, err
	}
	// A false size or an integer that would be rounded shows only in the data, so a first pass looks for those before
	// any memory is allocated.
	if e.unproven || e.dtype.rounded != nil {
		if err := e.eachChunk(ctx, e.checkExact); err != nil {
			return nil, err
		}
	}
	values := floats.Make(e.dtype.bits, count, count)
	store := func(first int, chunk []byte) error {
		e.dtype.decode(values.Slice(first, first+len(chunk)/e.dtype.size), chunk)
		return nil
	}
	if e.fortran && count > 1 {
		store = e.transposingStore(values)
	}
	if err := e.eachChunk(ctx, store); err != nil {
		return nil, err
	}
	return tensor.New(values, axes...)
}

// eachChunk gives use all the elements, little-endian, with the position of the first in each chunk.
func (e *elements) eachChunk(ctx context.Context, use func(first int, chunk []byte) error) error {
	numberSize := e.dtype.size
	if e.dtype.complex {
		numberSize /= 2
	}
	next := 0
	return e.chunks(ctx, e.offset, func(chunk []byte) error {
		if e.bigEndian {
			for number := range slices.Chunk(chunk, numberSize) {
				slices.Reverse(number)
			}
		}
		first := next
		next += len(chunk) / e.dtype.size
		return use(first, chunk)
	})
}

// verbatim gives use the whole stream, with its header.
func (e *elements) verbatim(ctx context.Context, use func([]byte) error) error {
	return e.chunks(ctx, 0, use)
}

// inRowOrder gives use the elements, little-endian and with the last axis fastest.
func (e *elements) inRowOrder(ctx context.Context, use func([]byte) error) error {
	size := e.size - e.offset
	switch {
	case !e.bigEndian && !e.fortran || size == 0:
		return e.chunks(ctx, e.offset, use)
	case !e.fortran:
		return e.eachChunk(ctx, func(_ int, chunk []byte) error { return use(chunk) })
	}
	if err := reserveBytes(ctx, "an array in Fortran order is transposed whole, and this one", size); err != nil {
		return err
	}
	if e.unproven {
		if err := e.verbatim(ctx, func([]byte) error { return nil }); err != nil {
			return err
		}
	}
	transposed, walk := make([]byte, size), newFortranWalk(e.shape)
	err := e.eachChunk(ctx, func(_ int, chunk []byte) error {
		for element := range slices.Chunk(chunk, e.dtype.size) {
			copy(transposed[walk.next()*e.dtype.size:], element)
		}
		return nil
	})
	for chunk := range slices.Chunk(transposed, chunkSize) {
		if err == nil {
			err = use(chunk)
		}
	}
	return err
}

// widened gives use the elements in their stored order, as the floats that a tensor would hold.
func (e *elements) widened(ctx context.Context, use func([]byte) error) error {
	scratch := e.scratch()
	var wide []byte
	return e.eachChunk(ctx, func(_ int, chunk []byte) error {
		decoded := scratch.Slice(0, len(chunk)/e.dtype.size)
		e.dtype.decode(decoded, chunk)
		wide = appendElements(wide[:0], decoded)
		return use(wide)
	})
}

// scratch has room for the values of one chunk.
func (e *elements) scratch() floats.Vector {
	most := int(min(e.size-e.offset, chunkSize)) / e.dtype.size
	return floats.Make(e.dtype.bits, most, most)
}

func (e *elements) checkExact(first int, chunk []byte) error {
	if e.dtype.rounded == nil {
		return nil
	}
	for i := range len(chunk) / 8 {
		if digits := e.dtype.rounded(little.Uint64(chunk[8*i:])); digits != "" {
			return fault.New(fault.Number, "the integer %s, stored after %d others, would be rounded in a tensor; "+
				"keep ids in a text file, or save the array as floats", digits, first+i)
		}
	}
	return nil
}

// transposingStore returns a function that takes elements in Fortran order, and stores each at its row-major position
// in values.
func (e *elements) transposingStore(values floats.Vector) func(int, []byte) error {
	walk, scratch := newFortranWalk(e.shape), e.scratch()
	return func(_ int, chunk []byte) error {
		decoded := scratch.Slice(0, len(chunk)/e.dtype.size)
		e.dtype.decode(decoded, chunk)
		for _, x := range decoded.F32 {
			values.F32[walk.next()] = x
		}
		for _, x := range decoded.F64 {
			values.F64[walk.next()] = x
		}
		return nil
	}
}

// fortranWalk visits the row-major positions of an array in column-major order.
type fortranWalk struct {
	shape, strides, index []int
	position              int
}

func newFortranWalk(shape []int) *fortranWalk {
	// Axes of size 1 change no position, and would only lengthen each carry.
	shape = slices.DeleteFunc(slices.Clone(shape), func(size int) bool { return size == 1 })
	walk := &fortranWalk{shape: shape, strides: make([]int, len(shape)), index: make([]int, len(shape))}
	stride := 1
	for axis, size := range slices.Backward(shape) {
		walk.strides[axis] = stride
		stride *= size
	}
	return walk
}

func (w *fortranWalk) next() int {
	current := w.position
	for axis, size := range w.shape {
		w.index[axis]++
		w.position += w.strides[axis]
		if w.index[axis] < size {
			break
		}
		w.index[axis] = 0
		w.position -= size * w.strides[axis]
	}
	return current
}
