package linereader

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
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

// peek returns the first bytes. It reads only while they may still grow into one of marks, so that a short first line
// in a pipe is not held back.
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

// Failure gives err as a new error about path.
func Failure(path string, err error) *fault.Error {
	e := fault.Error{Code: fault.IO, Message: "cannot read: " + fault.Printable(err.Error()), Err: err}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		e = *known
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		e.Message = "cannot read: " + system.Err.Error()
	}
	e.Path = path
	return &e
}

var byteOrderMarks = []string{"\xef\xbb\xbf", "\xff\xfe\x00\x00", "\xfe\xff", "\x00\x00\xfe\xff"}

// readBOM decides the encoding. If the byte order mark contradicts the encoding that was named, reading from in
// fails.
func (t *window) readBOM(in *source) {
	t.encoding = utf.UTF8
	if t.options.Binary {
		return
	}
	head := in.peek(byteOrderMarks)
	encoding, length := utf.DetectBOM(head, t.options.Encoding)
	marked, markLength := utf.DetectBOM(head, utf.Auto)
	if encoding == utf.UTF16LE && marked == utf.UTF32LE && !in.continuesAsUTF32() {
		marked = utf.UTF16LE
	}
	if markLength > 0 && marked != encoding {
		in.refuse(fault.New(fault.Encoding,
			"the input begins with the byte order mark of %s, so it is not %s; leave out `%s`",
			strings.ToUpper(marked.String()), t.options.Encoding, t.encodingOption()).At(0))
		return
	}
	t.encoding, t.origin = encoding, int64(length)
	in.head = in.head[length:]
}

// continuesAsUTF32 tells the mark of UTF-32LE from that of UTF-16LE before a NUL, which has the same four bytes.
func (s *source) continuesAsUTF32() bool {
	const markAndCharacter = 8
	for s.err == nil && len(s.head) < markAndCharacter {
		s.readAhead()
	}
	return len(s.head) >= markAndCharacter && utf.Validate(s.head[:markAndCharacter], utf.UTF32LE) == nil
}
