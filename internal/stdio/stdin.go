package stdio

import (
	"io"
	"reflect"
	"slices"
	"sync"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// This file lets the readers of one VM share standard input. Each keeps a buffer of its own, which is what makes it
// fast. When another one wants to read, the last gives back what it has taken and not used.

// Input is what the readers of one stream share.
type Input struct {
	// Source is the stream that the engine's own library reads, or nil if it has none.
	Source io.Reader

	mutex    sync.Mutex // a table's reader reads ahead on another goroutine
	last     *Reader
	returned []byte
	afterCR  bool
	waiting  *wait
}

var key bridge.StateKey

// InputOf returns the Input of a VM's engine.
func InputOf(instance *bridge.Instance) *Input { return bridge.StateOf[Input](instance, &key) }

// Unread empties a reader's buffer and returns the bytes, or reports that they cannot be had as they came. afterCR says
// that the reader's last line ended in CR, so that an LF which comes next belongs to that line.
type Unread func() (rest []byte, afterCR, ok bool)

// Reader is the stream as one of its readers sees it.
type Reader struct {
	// Unread is nil for a reader that takes no more than it uses.
	Unread Unread
	input  *Input
	source io.Reader
}

// NewReader returns a reader that gives what others have given back, and then reads source.
func (in *Input) NewReader(source io.Reader) *Reader { return &Reader{input: in, source: source} }

// ErrTaken is the error of a reader that would miss input.
var ErrTaken = fault.New(fault.IO,
	"an earlier reader has taken more of standard input than it has given; keep that reader, and go on with it")

// takeBack moves what the current reader has buffered into returned. The caller must hold the mutex.
func (in *Input) takeBack() error {
	if in.last != nil && in.last.Unread != nil {
		rest, afterCR, ok := in.last.Unread()
		if !ok {
			return ErrTaken
		}
		in.returned, in.afterCR = slices.Concat(rest, in.returned), in.afterCR || afterCR
	}
	in.last = nil
	return nil
}

// Claim makes this the stream's current reader, and takes back what the last one has read ahead. Read calls it.
func (r *Reader) Claim() error {
	r.input.mutex.Lock()
	defer r.input.mutex.Unlock()
	r.input.stopWaiting()
	if r.input.last != r {
		if err := r.input.takeBack(); err != nil {
			return err
		}
		r.input.last = r
	}
	return nil
}

// Release gives back what the reader holds, before its buffer is freed.
func (r *Reader) Release() {
	r.input.mutex.Lock()
	defer r.input.mutex.Unlock()
	if r.input.last == r && r.input.takeBack() != nil {
		r.Unread = func() ([]byte, bool, bool) { return nil, false, false }
	}
}

func (r *Reader) Read(into []byte) (count int, err error) {
	if err := r.Claim(); err != nil || len(into) == 0 {
		return 0, err
	}
	in := r.input
	in.mutex.Lock()
	count = copy(into, in.returned)
	in.returned = in.returned[count:]
	in.mutex.Unlock()
	if count == 0 {
		if count, err = r.source.Read(into); count == 0 {
			return 0, err
		} else if err == io.EOF { // a reader that remembered the end would miss what is given back later
			err = nil
		}
	}
	in.mutex.Lock()
	skip := in.afterCR && into[0] == '\n'
	in.afterCR = false
	in.mutex.Unlock()
	if skip {
		if count = copy(into, into[1:count]); count == 0 && err == nil {
			return r.Read(into)
		}
	}
	return count, err
}

// Seeker moves in the engine's stream, if that is a file. It counts what has been given back as not yet read.
func (r *Reader) Seeker() io.Seeker { return seeker{r} }

type seeker struct{ *Reader }

func (r seeker) Seek(offset int64, whence int) (int64, error) {
	file, ok := r.input.Source.(io.Seeker)
	if !ok {
		return 0, syscall.ESPIPE
	} else if err := r.Claim(); err != nil {
		return 0, err
	}
	in := r.input
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if whence == io.SeekCurrent {
		offset -= int64(len(in.returned))
	}
	position, err := file.Seek(offset, whence)
	if err == nil {
		in.returned, in.afterCR = nil, false
	}
	return position, err
}

// SameInput reports whether two readers are one stream, perhaps behind wrappers that have a method Source.
func SameInput(one, other io.Reader) bool {
	one, other = origin(one), origin(other)
	return one != nil && reflect.ValueOf(one).Comparable() && one == other
}

func origin(reader io.Reader) io.Reader {
	for {
		wrapper, ok := reader.(interface{ Source() io.Reader })
		if !ok {
			return reader
		}
		reader = wrapper.Source()
	}
}
