package lines

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Nearly any bytes are valid in most encodings, so a conversion from the wrong one succeeds. That loses data only when
// the result replaces the source. In that case a survey looks at the source as it is read, for signs that it is in
// another encoding than the user said.

// surveyedHead is how much of a source is searched for the zero bytes of UTF-16 and UTF-32.
const surveyedHead = 16 << 10

type survey struct {
	Conversion
	in   io.Reader
	from utf.Encoding // From, as the byte order mark has settled it
	head []byte

	asUTF8       tally
	asFrom, asTo reading
	shifts       bool // To is stateful, and reads more than ASCII in the source
}

// tally reads a stream as UTF-8, and counts its valid characters past ASCII and its bad bytes.
type tally struct {
	good, bad        int64
	offset, firstBad int64
	rest             []byte // an unfinished character, at offset
}

func (t *tally) add(p []byte, final bool) {
	if len(t.rest) == 0 && !hasNonASCII(p) {
		t.offset += int64(len(p))
		return
	}
	t.rest = append(t.rest, p...)
	text := t.rest
	if !final {
		text = linereader.WithoutUnfinishedRune(text)
	}
	for i := 0; i < len(text); i++ {
		if text[i] < utf8.RuneSelf {
			continue
		}
		if _, size := utf8.DecodeRune(text[i:]); size > 1 {
			t.good, i = t.good+1, i+size-1
		} else if t.bad++; t.bad == 1 {
			t.firstBad = t.offset + int64(i)
		}
	}
	t.offset, t.rest = t.offset+int64(len(text)), t.rest[:copy(t.rest, t.rest[len(text):])]
}

// counts reports whether the tally of UTF-8 can still change the verdict. Legacy text soon has far more bad bytes than
// good characters, and then the counting stops.
func (s *survey) counts() bool {
	return (s.from != utf.UTF8 || s.asTo.valid()) && s.asUTF8.bad < s.asUTF8.good+1000
}

// reading follows whether a stream is valid in an encoding. The zero value is one that is not.
type reading struct {
	converter *utf.Converter
	scratch   []byte
}

func newReading(encoding utf.Encoding) reading {
	return reading{converter: utf.NewConverter(encoding, utf.UTF8, utf.Options{})}
}

func (r *reading) valid() bool { return r.converter != nil }

func (r *reading) add(p []byte, final bool) {
	var err error
	if r.valid() {
		r.scratch, err = r.converter.Convert(r.scratch[:0], p, final)
	}
	if err != nil {
		*r = reading{}
	}
}

// watch begins the survey of a source that has no byte order mark, and is read as from.
func (s *survey) watch(in io.Reader, from utf.Encoding) io.Reader {
	s.in, s.from = in, from
	// This catches a file that is converted twice. Without Replace, the second run would fail at a bad byte anyway.
	if to, _ := utf.DetectBOM(nil, s.To); s.Replace && to != from && to != utf.UTF8 && to.UnitSize() == 1 {
		s.asFrom, s.asTo = newReading(from), newReading(to)
	}
	return s
}

func (s *survey) Read(p []byte) (n int, err error) {
	n, err = s.in.Read(p)
	p = p[:n]
	s.head = append(s.head, p[:min(n, surveyedHead-len(s.head))]...)
	if s.counts() {
		s.asUTF8.add(p, err == io.EOF)
	}
	s.asFrom.add(p, err == io.EOF)
	s.asTo.add(p, err == io.EOF)
	if !s.shifts && s.asTo.valid() && s.To.Stateful() {
		s.shifts = hasNonASCII(s.asTo.scratch)
	}
	return n, err
}

func hasNonASCII(p []byte) bool {
	var bits uint64
	for le := binary.LittleEndian; len(p) >= 32; p = p[32:] {
		bits |= le.Uint64(p) | le.Uint64(p[8:]) | le.Uint64(p[16:]) | le.Uint64(p[24:])
	}
	for _, b := range p {
		bits |= uint64(b)
	}
	return bits&0x8080808080808080 != 0
}

// objection returns the reason why the source must not be replaced, or nil. If the conversion failed early, it first
// reads as much of the rest as could change the answer.
func (s *survey) objection() error {
	if s.in == nil {
		return nil
	}
	for rest := make([]byte, 128<<10); s.counts() || s.asTo.valid(); {
		if _, err := s.Read(rest); err == io.EOF {
			break
		} else if err != nil {
			return nil // the conversion has failed too, and tells why
		}
	}
	var finding string
	switch wide := unmarkedForm(s.head); {
	case wide == s.from, len(s.head) == 0:
		return nil
	case wide != utf.Auto:
		finding = "looks like " + strings.ToUpper(wide.String()) + " without a byte order mark"
	case s.isUTF8() && s.asUTF8.bad > 0:
		return linereader.Failure(s.Path, fault.New(fault.Encoding, "the file is UTF-8 but for %s, so it is left as it is; "+
			"to mend it, leave out `from` and set `errors` to \"replace\", or if it really is %s, set `force`",
			textutil.Counted(s.asUTF8.bad, "bad byte"), s.from).At(s.asUTF8.firstBad))
	case s.isUTF8():
		finding = "is UTF-8 already"
	case s.isConverted():
		finding = "looks like " + s.To.String() + " already"
	default:
		return nil
	}
	return linereader.Failure(s.Path, fault.New(fault.Encoding,
		"the file %s, so it is left as it is; if it really is %s, set `force`", finding, s.from))
}

// isUTF8 reports whether the source is UTF-8 text, perhaps with a few bad bytes, that from would read as other text.
func (s *survey) isUTF8() bool {
	// Some pairs of bytes in legacy text are UTF-8 by chance, but they are far fewer than the bytes that are not.
	if s.from == utf.UTF8 || s.asUTF8.bad > 0 && s.asUTF8.good <= 2*s.asUTF8.bad {
		return false
	}
	if s.from.UnitSize() > 1 {
		// The UTF-16 of many alphabets is valid UTF-8, but full of control characters.
		controls := 0
		for _, b := range s.head {
			if isControl(b) {
				controls++
			}
		}
		return 10*controls < len(s.head)
	}
	letter, _ := utf.Convert(nil, []byte("a"), utf.UTF8, s.from)
	return s.asUTF8.good > 0 || string(letter) != "a" // EBCDIC changes even ASCII
}

// isConverted reports whether the source is better text in To than in from, so that Replace would erase it.
func (s *survey) isConverted() bool {
	switch {
	case !s.asTo.valid():
		return false
	case s.To.Stateful() && !s.from.Stateful():
		return s.shifts
	case s.from == utf.UTF8:
		return s.asUTF8.bad > s.asUTF8.good
	}
	return !s.asFrom.valid() || s.from.UnitSize() > 1 && bytes.IndexByte(s.head, 0) < 0
}

// unmarkedForm returns the form of UTF-16 or UTF-32 that head is plainly in, or else Auto.
func unmarkedForm(head []byte) utf.Encoding {
	if zeros := bytes.Count(head, []byte{0}); len(head)%2 != 0 || zeros == 0 || zeros == len(head) {
		return utf.Auto
	}
	little, big := countUnits(head, 1), countUnits(head, 0)
	// In text of one alphabet nearly every unit is small. In Chinese few are, but the line ends still show the byte
	// order.
	outweighs := func(n, other units) bool {
		return n.small > 1 && 3*n.small > len(head) && n.small > other.small ||
			n.lineEnds > other.lineEnds && 2*n.lineEnds >= bytes.Count(head, []byte{'\n'})
	}
	switch {
	case utf.Validate(head, utf.UTF32LE) == nil:
		return utf.UTF32LE
	case utf.Validate(head, utf.UTF32BE) == nil:
		return utf.UTF32BE
	case outweighs(little, big):
		return utf.UTF16LE
	case outweighs(big, little):
		return utf.UTF16BE
	}
	return utf.Auto
}

// units counts pairs of bytes as UTF-16. A small one is not NUL, and has a control character for its high byte.
type units struct{ small, lineEnds int }

func countUnits(head []byte, highIndex int) (n units) {
	for ; len(head) >= 2; head = head[2:] {
		high, low := head[highIndex], head[1-highIndex]
		if isControl(high) && high|low != 0 {
			n.small++
		}
		if high == 0 && low == '\n' {
			n.lineEnds++
		}
	}
	return n
}

// isControl picks the control characters that plain text seldom has.
func isControl(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' && b != 0x1B }
