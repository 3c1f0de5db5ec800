package lines

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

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
	const maxEmptyReads = 100
	for tries := 0; n == 0 && s.err == nil && len(p) > 0; tries++ {
		n, s.err = s.Reader.Read(p)
		if n == 0 && s.err == nil && tries == maxEmptyReads {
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
		s.readAhead()
	}
	return s.head
}

func (s *source) readAhead() {
	s.head = slices.Grow(s.head, 16)
	n, _ := s.read(s.head[len(s.head):cap(s.head)])
	s.head = s.head[:len(s.head)+n]
}

// refuse makes every read give err.
func (s *source) refuse(err error) { s.head, s.err = nil, err }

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
