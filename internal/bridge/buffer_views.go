package bridge

import (
	"bytes"
	"cmp"
	"unsafe"
)

// No engine can watch the writes to a typed array or a vector. So one that was read from a field is compared with
// what it held: when the field is read again, when its struct goes to a Go function, and when the host's call ends.

// maxWatchedBytes bounds the copies that a call keeps for that comparison. Past it, the fields that were read first are
// compared early.
const maxWatchedBytes = 16 << 20

type watchedBuffer struct {
	view *View
	was  []byte
}

// watchedBuffers lists the fields with buffers that the running call has read.
type watchedBuffers struct {
	frame  Frame
	fields []*sharedField
	sizes  map[*sharedField]int
	total  int
	// err is the first failure to write back a field that was compared early.
	err error
}

// memoryOf returns the bytes of a typed array or vector, without a copy.
func memoryOf(f Frame, buffer Value) []byte {
	vector, ok := f.Vector(buffer)
	switch {
	case !ok:
		data, _ := f.Bytes(buffer)
		return data
	case vector.Bits() == 32:
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(vector.F32))), 4*len(vector.F32))
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(vector.F64))), 8*len(vector.F64))
}

func (s *sharedField) watchBuffer(f Frame, view *View) {
	s.buffers = append(s.buffers, watchedBuffer{view, bytes.Clone(memoryOf(f, view.held))})
	f.Instance().buffers.add(f, s)
}

func (w *watchedBuffers) add(f Frame, field *sharedField) {
	if _, listed := w.sizes[field]; listed || len(field.buffers) == 0 {
		return
	}
	for w.total > maxWatchedBytes && len(w.fields) > 1 {
		w.writeBackFirst(f)
	}
	const overhead = 256
	size := overhead
	for _, buffer := range field.buffers {
		size += len(buffer.was)
	}
	if w.sizes == nil {
		w.sizes = map[*sharedField]int{}
	}
	w.frame, w.fields, w.sizes[field], w.total = f, append(w.fields, field), size, w.total+size
}

func (w *watchedBuffers) writeBackFirst(f Frame) {
	field := w.fields[0]
	w.fields[0], w.fields, w.total = nil, w.fields[1:], w.total-w.sizes[field]
	delete(w.sizes, field)
	w.err = cmp.Or(w.err, field.writeBackBuffers(f))
}

func (w *watchedBuffers) writeBackAll() error {
	for len(w.fields) > 0 {
		w.writeBackFirst(w.frame.Current())
	}
	err := w.err
	w.err = nil
	return err
}

func (o *Object) writeBackBuffers(f Frame) (err error) {
	if o != nil {
		for _, field := range o.fields {
			err = cmp.Or(err, field.writeBackBuffers(f))
		}
	}
	return err
}

func (s *sharedField) writeBackBuffers(f Frame) (err error) {
	for i := 0; s != nil && i < len(s.buffers); i++ {
		buffer := &s.buffers[i]
		if now := memoryOf(f, buffer.view.held); !bytes.Equal(now, buffer.was) {
			buffer.was = bytes.Clone(now)
			err = cmp.Or(err, buffer.view.writeBack(f.(ViewFrame)))
		}
	}
	return err
}
