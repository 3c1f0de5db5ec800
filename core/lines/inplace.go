package lines

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// Nearly any bytes are valid in most encodings, so a conversion from the wrong one succeeds. That does harm only where
// the result replaces the source. There a survey watches the source go by, for signs that it is in another encoding.

// surveyedHead is how much of a source is searched for the zero bytes of UTF-16 and UTF-32.
const surveyedHead = 16 << 10

type survey struct {
	Conversion
	in   io.Reader
	from utf.Encoding // From, as the byte order mark has settled it
	head []byte

	asUTF8, asFrom, asTo reading
	nonASCII             bool
	shifts               bool // To is stateful, and reads more than ASCII in the source
	good, bad            int  // characters past ASCII and bad bytes, if the source is taken for UTF-8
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
	if from != utf.UTF8 {
		s.asUTF8 = newReading(utf.UTF8)
	}
	// Without Replace, a second run over a legacy result ends at its first bad byte.
	if to, _ := utf.DetectBOM(nil, s.To); s.Replace && to != from && to != utf.UTF8 && to.UnitSize() == 1 {
		s.asFrom, s.asTo = newReading(from), newReading(to)
	}
	return s
}

func (s *survey) Read(p []byte) (n int, err error) {
	n, err = s.in.Read(p)
	p = p[:n]
	s.head = append(s.head, p[:min(n, surveyedHead-len(s.head))]...)
	if !s.nonASCII && (s.asUTF8.valid() || s.asTo.valid()) {
		s.nonASCII = hasNonASCII(p)
	}
	if s.nonASCII {
		s.asUTF8.add(p, err == io.EOF)
	}
	s.asFrom.add(p, err == io.EOF)
	s.asTo.add(p, err == io.EOF)
	if !s.shifts && s.asTo.valid() && s.To.Stateful() {
		s.shifts = hasNonASCII(s.asTo.scratch)
	}
	if s.from == utf.UTF8 && s.asTo.valid() && s.nonASCII {
		for _, r := range string(p) {
			if r == utf8.RuneError {
				s.bad++
			} else if r >= utf8.RuneSelf {
				s.good++
			}
		}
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

// objection reads what a failed conversion has left, as far as that matters, and says why the source must stay.
func (s *survey) objection() error {
	if s.in == nil {
		return nil
	}
	for rest := make([]byte, largestBlock); s.asUTF8.valid() || s.asTo.valid(); {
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
	case s.isUTF8():
		finding = "is UTF-8 already"
	case s.isConverted():
		finding = "looks like " + s.To.String() + " already"
	default:
		return nil
	}
	return failure(s.Path, fault.New(fault.Encoding,
		"the file %s, so it is left as it is; if it really is %s, set `force`", finding, s.from))
}

// isUTF8 reports whether the source is UTF-8 text that from would read as other text.
func (s *survey) isUTF8() bool {
	if !s.asUTF8.valid() {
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
	return s.nonASCII || string(letter) != "a" // EBCDIC changes even ASCII
}

// isConverted reports whether the source is better text in To than in from, so that Replace would erase it.
func (s *survey) isConverted() bool {
	switch {
	case !s.asTo.valid():
		return false
	case s.To.Stateful() && !s.from.Stateful():
		return s.shifts
	case s.from == utf.UTF8:
		return !s.asFrom.valid() && s.bad > s.good
	}
	return !s.asFrom.valid() || s.from.UnitSize() > 1 && bytes.IndexByte(s.head, 0) < 0
}

// unmarkedForm returns the form of UTF-16 or UTF-32 that head is plainly in, or else Auto.
func unmarkedForm(head []byte) utf.Encoding {
	if zeros := bytes.Count(head, []byte{0}); len(head)%2 != 0 || zeros == 0 || zeros == len(head) {
		return utf.Auto
	}
	little, big := countUnits(head, 1), countUnits(head, 0)
	// In an alphabet nearly every unit is small. In Chinese few are, but the line ends tell.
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
