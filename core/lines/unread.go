package lines

import (
	"io"
	"slices"
)

// Unread gives up the bytes that have been taken from the source but not yet given as a record, so that another reader
// can have them. The next record comes from whatever the source then gives. afterCR says that an LF which comes next
// is the rest of a line's end. It fails if the rest makes no sense without the start: the input is compressed, or its
// encoding has a state or a byte order. It also fails in the middle of a record that is being skipped.
func (r *Reader) Unread() (rest []byte, afterCR, ok bool) {
	if r.in == nil || r.err == io.EOF {
		return nil, false, true
	}
	if r.decompressor != nil || r.encoding.Stateful() || r.encoding.UnitSize() > 1 || r.err == errSkipping {
		return nil, false, false
	}
	if r.afterCR && r.next < r.ready {
		if r.afterCR = false; r.buf[r.next] == '\n' {
			r.next++
		}
	}
	r.forget(r.next)
	rest = r.buf
	if r.decoder != nil {
		rest = r.decoder.raw
		dropped := r.decoder.dropped
		r.decoder = newDecoder(r.encoding, r.options.Replace)
		r.decoder.dropped = dropped
	}
	rest, afterCR = slices.Concat(rest, r.in.head), r.afterCR
	r.buf, r.in.head, r.ready, r.block = r.buf[:0], nil, 0, 0
	r.next, r.start, r.length, r.lf, r.cr, r.afterCR = 0, 0, 0, 0, 0, false
	r.json = jsonLine{}
	if r.err == nil { // what ended the text lay in the bytes that have gone
		r.stop, r.in.err, r.malformed = nil, nil, false
	}
	return rest, afterCR, true
}
