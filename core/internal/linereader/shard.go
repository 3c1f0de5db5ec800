package linereader

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/compression"
)

// Range selects the records that begin at byte Start or later and before Stop,
// so that ranges which meet cover each record once. The first record begins at
// 0, even after a byte order mark. A negative Stop is the end of the file.
type Range struct{ Start, Stop int64 }

func noShard(reason, fix string) error {
	return fault.New(fault.Argument, "`start` and `stop` cannot be used with %s; %s", reason, fix)
}

// openShard moves both ends of the range to the beginnings of records, and
// leaves exactly the bytes between them to be read.
func (t *window) openShard() error {
	span := *t.options.Range
	if span.Start < 0 {
		return fault.New(fault.Argument, "`start` must be 0 or more, not %d", span.Start)
	}
	if span.Stop >= 0 && span.Stop < span.Start {
		return fault.New(fault.Argument, "`stop` (%d) must not be less than `start` (%d)", span.Stop, span.Start)
	}
	file, seekable := t.src.(io.ReadSeeker)
	var size int64
	if seekable {
		var err error
		size, err = file.Seek(0, io.SeekEnd)
		seekable = err == nil
	}
	if !seekable {
		return noShard("a pipe or other input that cannot seek", "give the path of a regular file")
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	head := &source{Reader: file}
	if format := head.compression(); format.Readable() || format != compression.None && !t.options.Binary {
		return noShard(string(format)+" data", "unpack the file first")
	}
	t.readBOM(head)
	if head.err != nil && head.err != io.EOF {
		return head.err
	}
	cuts := cutFinder{file: file, size: size, first: t.origin}
	if err := cuts.prepare(t.options, t.encoding, t.isJSON); err != nil {
		return err
	}
	start, err := cuts.recordFrom(span.Start)
	stop := size
	if err == nil && span.Stop >= 0 {
		stop, err = cuts.recordFrom(span.Stop)
	}
	if err == nil {
		_, err = file.Seek(start, io.SeekStart)
	}
	if err != nil {
		return err
	}
	t.origin = start
	t.begin(&source{Reader: io.LimitReader(file, stop-start)})
	return nil
}

// cutFinder finds the ends of records in undecoded bytes.
type cutFinder struct {
	file        io.ReadSeeker
	first, size int64    // where the text begins and ends
	unit        int64    // ends lie at multiples of this
	ends        [][]byte // longest first
}

// prepare refuses the encodings and delimiters whose record ends cannot be found reliably from the middle of a
// file.
func (c *cutFinder) prepare(o Options, encoding utf.Encoding, isJSON bool) error {
	const readWhole = "read the file whole"
	ends := []string{"\r\n", "\r", "\n"}
	if o.Delimiter != "" {
		ends = []string{o.Delimiter}
	} else if isJSON { // only its neighbours tell whether a CR ends a line
		ends = []string{"\n"}
	}
	for n := 1; n < len(o.Delimiter); n++ {
		if strings.HasSuffix(o.Delimiter, o.Delimiter[:n]) {
			return noShard("the `delimiter` "+fault.Quote(o.Delimiter)+", which can overlap itself", readWhole)
		}
	}
	if encoding.Stateful() {
		return noShard("the stateful encoding "+encoding.String(), "convert the file to UTF-8 first")
	}
	if !o.Binary && o.Replace && strings.ContainsRune(o.Delimiter, utf8.RuneError) {
		return noShard("a `delimiter` that holds U+FFFD, which also stands for bad input", readWhole)
	}
	c.unit = int64(max(encoding.UnitSize(), 1))
	// No multi-byte character set uses a byte below '0' inside a character.
	if c.unit == 1 && encoding != utf.UTF8 && strings.ContainsFunc(o.Delimiter, func(r rune) bool { return r >= '0' }) &&
		!isSingleByte(encoding) {
		return noShard("the `delimiter` "+fault.Quote(o.Delimiter)+", which in "+encoding.String()+
			" may be part of a character",
			"convert the file to UTF-8 first")
	}
	for _, end := range ends {
		encoded := []byte(end)
		if encoding != utf.UTF8 {
			var err error
			if encoded, err = utf.Convert(nil, encoded, utf.UTF8, encoding); err != nil {
				return noShard("a `delimiter` that "+encoding.String()+" cannot hold", "check the option `encoding`")
			}
		}
		c.ends = append(c.ends, encoded)
	}
	return nil
}

// isSingleByte relies on B0 A1 being one character in GBK, Big5 and the EUC
// sets, and E0 A1 in Shift JIS.
func isSingleByte(encoding utf.Encoding) bool {
	const probe = "\xb0\xa1\xe0\xa1"
	decoded, err := utf.Recode(nil, []byte(probe), encoding, utf.UTF8, utf.Options{Replace: true})
	return err == nil && utf8.RuneCount(decoded) == len(probe)
}

// recordFrom returns where the first record at or after offset begins, or the
// size of the file.
func (c *cutFinder) recordFrom(offset int64) (int64, error) {
	if offset == 0 {
		return c.first, nil
	}
	if offset >= c.size {
		return c.size, nil
	}
	longest := len(c.ends[0])
	at := max(offset-int64(longest), c.first)
	at -= at % c.unit
	if _, err := c.file.Seek(at, io.SeekStart); err != nil {
		return 0, err
	}
	buffered := bufio.NewReaderSize(c.file, firstBlock+longest)
	for {
		ahead, err := buffered.Peek(longest)
		if err != nil && err != io.EOF {
			return 0, err
		}
		if len(ahead) == 0 {
			return c.size, nil
		}
		step := c.unit
		for _, end := range c.ends {
			if ahead[0] == end[0] && bytes.HasPrefix(ahead, end) {
				step = int64(len(end))
				if at+step >= offset {
					return at + step, nil
				}
				break
			}
		}
		_, _ = buffered.Discard(int(step)) // the next Peek meets the same end or error
		at += step
	}
}
