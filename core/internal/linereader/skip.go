package linereader

import (
	"errors"
	"io"
	"unicode/utf8"
)

// errSkipping is a Reader's state between Skip and the next call of Next. No caller sees it.
var errSkipping = errors.New("a record is being skipped")

// Skip clears the error that Next has given, if it is about one record that is too long or is not text. Next then
// goes on after that record, of which it keeps little in memory. Skip reports false for any other error.
func (r *Reader) Skip() bool {
	if !r.skippable {
		return false
	}
	r.skippable, r.err = false, errSkipping
	if r.cut {
		r.err = nil
	}
	return true
}

// skipRest passes over the unfinished record.
func (r *Reader) skipRest() error {
	r.json.skip()
	for {
		if end, after := r.findEnd(); end >= 0 {
			r.next = after
			return nil
		}
		switch {
		case r.malformed:
			r.passBadSequence()
		case r.stop == io.EOF:
			r.next = r.ready
			return io.EOF
		case r.stop != nil:
			e := Failure(r.options.Path, r.stop)
			e.Line = r.Line()
			return e
		default:
			// The tail may hold the start of the record's end, and a decoder can forget only whole characters.
			tail := r.ready - max(len(r.delimiter), 2*mostBlanks)
			for tail > r.next && !utf8.RuneStart(r.buf[tail]) {
				tail--
			}
			r.next = max(r.next, tail)
			r.slide()
		}
	}
}

// passBadSequence steps over the bad sequence at which the text has stopped, and decodes what has arrived after it.
func (t *window) passBadSequence() {
	t.stop = t.sourceStop
	d := t.decoder
	if d == nil {
		t.buf[t.ready] = 0xff // no delimiter holds this byte, and it counts as a character of its own
		t.ready++
		t.stopAt(t.validate())
		return
	}
	// The bad sequence becomes U+FFFD, because that is what SourceLength counts it as when it finds source offsets.
	var bad error
	rest := d.raw[len(d.raw)-d.converter.Resume():]
	t.buf, bad = d.converter.Convert(utf8.AppendRune(t.buf, utf8.RuneError), rest, t.stop == io.EOF)
	t.ready = len(t.buf)
	t.stopAt(bad)
}
