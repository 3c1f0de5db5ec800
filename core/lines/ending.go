package lines

// NextWithBreak is Next, and also gives the exact line end or delimiter that stands between the last record and
// this one. A record's own end cannot be given with it, since the LF after a CR may not have come yet.
func (r *Reader) NextWithBreak() (before string, record []byte, err error) {
	first, afterCR, lastEnd := r.line == 0, r.afterCR, r.dropped+int64(r.start+r.length)
	record, err = r.Next()
	switch {
	case err != nil || first:
	case len(r.delimiter) > 0:
		before = r.options.Delimiter
	case !afterCR:
		before = "\n"
	case r.dropped+int64(r.start)-lastEnd == int64(len("\r")):
		before = "\r"
	default:
		before = "\r\n"
	}
	return before, record, err
}
