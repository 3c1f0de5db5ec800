package lines

import (
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

var byteOrderMarks = []string{"\xef\xbb\xbf", "\xff\xfe\x00\x00", "\xfe\xff", "\x00\x00\xfe\xff"}

// readBOM decides the encoding. If the byte order mark contradicts the encoding that was named, reading from in
// fails.
func (t *text) readBOM(in *source) {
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
			"the input begins with the byte order mark of %s, so it is not %s; leave out `encoding`",
			strings.ToUpper(marked.String()), t.options.Encoding).At(0))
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
