package linereader

import (
	"bytes"
	"strings"
)

// JSON Lines (https://jsonlines.org/) ends its lines with LF, and JSON allows a CR between any two tokens. Some files
// end their lines with CR all the same. The two can be told apart, because inside a JSON value one value never follows
// straight after another.

// mostBlanks is how far the search for the first character of a line goes.
const mostBlanks = 4 << 10

// jsonLine is what is known about the unfinished line.
type jsonLine struct {
	// afterCR says that a lone CR ended the line before, so any CR ends this one too. needsLF says that no CR can end
	// it.
	afterCR, needsLF bool
	// undecided is how many bytes at the end of the window may turn out not to be the line's.
	undecided int
}

// skip is called before the start of the line is dropped. After that it is unknown whether a CR is inside a string.
func (l *jsonLine) skip() { l.needsLF = !l.afterCR }

func (r *Reader) findJSONLineEnd() (end, after int) {
	text := r.buf[:r.ready]
	r.lf = IndexFrom(text, max(r.lf, r.next), '\n')
	hasLF := r.lf < len(text)
	r.json.undecided = 0
	for r.cr = max(r.cr, r.next); !r.json.needsLF; r.cr++ {
		if r.cr = IndexFrom(text[:r.lf], r.cr, '\r'); r.cr == r.lf {
			break
		}
		following := bytes.TrimLeft(text[r.cr+1:min(r.lf, r.cr+1+mostBlanks)], " \t")
		if len(following) == 0 && !hasLF && r.lf-r.cr <= mostBlanks {
			if !r.malformed {
				r.json.undecided = r.lf - r.cr
				break
			}
			following = []byte("\ufffd") // a bad sequence comes next, which must not spoil the line before
		}
		if end := r.endAtCR(following); end >= 0 {
			r.json, r.cr = jsonLine{afterCR: true}, end+1
			return end, end + 1
		}
	}
	if !hasLF {
		return -1, 0
	}
	r.json = jsonLine{}
	return r.next + len(bytes.TrimSuffix(text[r.next:r.lf], []byte("\r"))), r.lf + 1
}

// endAtCR returns where the line ends if following begins another, and else -1. That is at the first of a run of CRs.
func (r *Reader) endAtCR(following []byte) int {
	if r.json.afterCR && (len(following) > 0 || r.cr+1 != r.lf) {
		return r.cr // or a line that has been cut short would take the next with it
	}
	if len(following) == 0 || strings.IndexByte("]},:\r", following[0]) >= 0 {
		return -1
	}
	line := bytes.TrimRight(r.buf[r.next:r.cr], " \t\r")
	if len(line) == 0 || strings.IndexByte("[{,:", line[len(line)-1]) >= 0 {
		return -1
	}
	if endsInString(line) {
		r.json.needsLF = true
		return -1
	}
	return IndexFrom(r.buf, r.next+len(line), '\r')
}

func endsInString(text []byte) (inString bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			inString = !inString
		case '\\':
			i++
		}
	}
	return inString
}
