package records

import (
	"bytes"
	"errors"
	"io"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/lines"
)

// JSONOptions say how to read JSON Lines.
type JSONOptions[T any] struct {
	Lines lines.Options
	// Decode reads one line, which it must not keep. A *fault.Error from it has its offset in that line. An
	// error of another type is not the line's, and does not go to OnError.
	Decode func(line []byte) (T, error)
	// OnError, if set, is given the error of each line that is not JSON, is not text or is too long. The reader then
	// goes on, unless OnError returns an error, which Next returns. It may call the reader's methods.
	OnError func(error) error
}

// JSONReader gives a value for each line that is not blank.
type JSONReader[T any] struct {
	source  *linereader.Reader
	decode  func([]byte) (T, error)
	onError func(error) error
	// ended is the error with which onError has ended the read.
	ended error
}

// NewJSONReader reads values from src, which it never closes.
func NewJSONReader[T any](src io.Reader, o JSONOptions[T]) (*JSONReader[T], error) {
	source, err := linereader.NewJSONReader(src, linereader.Options(o.Lines))
	if err != nil {
		return nil, err
	}
	return &JSONReader[T]{source: source, decode: o.Decode, onError: o.OnError}, nil
}

// Next returns the next value, or io.EOF.
func (r *JSONReader[T]) Next() (none T, _ error) {
	for r.ended == nil {
		value, isBadLine, err := r.next()
		if !isBadLine || r.onError == nil {
			return value, err
		}
		if err := r.onError(err); err != nil {
			r.ended = err
		}
	}
	return none, r.ended
}

func (r *JSONReader[T]) next() (value T, isBadLine bool, err error) {
	var text, trimmed []byte
	for len(trimmed) == 0 {
		if text, err = r.source.Next(); err != nil {
			return value, r.onError != nil && r.source.Skip(), err
		}
		trimmed = bytes.Trim(text, " \t\r\n")
	}
	value, err = r.decode(text)
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return value, false, err
	}
	located := *failure
	if located.Code == fault.Format && bytes.ContainsAny(trimmed[len(trimmed)-1:], "[{,") {
		located.Message += "; each line must be a whole value, so give a file that is one value to `json.decode`"
	}
	return value, true, r.source.Locate(&located, int(located.Offset))
}

// Close releases the buffers. It leaves the source open.
func (r *JSONReader[T]) Close() { r.source.Close() }

// Unread gives up the bytes that have been read ahead, as [lines.Reader.Unread] does.
func (r *JSONReader[T]) Unread() (rest []byte, afterCR, ok bool) { return r.source.Unread() }
