package utf

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
)

// Options adjust Recode and a Converter.
type Options struct {
	// Replace gives U+FFFD for each maximal bad subpart of the source, and "?"
	// for a character that the target lacks, instead of an error. A Japanese
	// encoding writes its own form of a few symbols, such as the full-width yen.
	Replace bool
	// BOM begins Unicode output with exactly one BOM. Legacy encodings have none.
	BOM bool
	// KeepBOM passes the source's leading BOM on as U+FEFF.
	KeepBOM bool
}

// Converter is Recode for one stream that arrives in pieces.
type Converter struct {
	from, to  Encoding // as declared
	options   Options
	noOptions bool // the call has none, so errors must not advise any
	decoder   decoder
	encoder   encoder
	measurer  decoder // SourceLength's own, as it lags behind
	scratch   []byte  // takes what SourceLength converts only to measure it
	started   bool
	offset    int64 // of the first byte not yet converted
	given     int64 // how many bytes Convert has been given
	held      [2 * longestSequence]byte
	heldSize  int
	err       error
}

// NewConverter returns a Converter at the start of a stream.
func NewConverter(from, to Encoding, o Options) *Converter {
	return &Converter{from: from, to: to, options: o}
}

// Convert appends the conversion of src to dst. The stream may be cut anywhere:
// an unfinished sequence waits for the next call, unless final says that there
// is none. On error the result holds everything before the bad sequence, the
// offset counts from the start of the stream, BOM included, and later calls
// give the same error.
func (c *Converter) Convert(dst, src []byte, final bool) ([]byte, error) {
	c.given += int64(len(src))
	// Held bytes are completed one at a time, so none of src is left among them
	// that belongs to a later character.
	for c.err == nil && c.heldSize > 0 && len(src) > 0 {
		c.held[c.heldSize] = src[0]
		src = src[1:]
		dst = c.feed(dst, c.held[:c.heldSize+1], false)
	}
	if c.err == nil {
		if c.heldSize > 0 {
			src = c.held[:c.heldSize]
		}
		dst = c.feed(dst, src, final)
	}
	if c.err == nil && final {
		dst = c.encoder.finish(dst)
	}
	return dst, c.err
}

// Resume lets the stream go on after the sequence that Convert has refused. It returns how many of the bytes given to
// Convert came after that sequence; they must be given again.
func (c *Converter) Resume() (unconverted int) {
	unconverted = int(c.given-c.offset) - c.heldSize
	c.given, c.err = c.given-int64(unconverted), nil
	return unconverted
}

// Held returns how many of the bytes given to Convert still wait for the rest of
// their sequence.
func (c *Converter) Held() int { return c.heldSize }

// SourceLength maps a position in decoded text back to the source: it returns
// how many bytes at the start of src give outputLength bytes of UTF-8, rounding
// down to a whole character. A bad sequence counts as U+FFFD.
//
// src must begin at a character, after any BOM that was dropped (DetectBOM gives
// its length), and must have passed through Convert. For a Stateful encoding,
// each call must begin where the last one ended. The time taken is proportional
// to outputLength.
func (c *Converter) SourceLength(src []byte, outputLength int) int {
	enc := c.from.concrete()
	if c.started {
		enc = c.decoder.enc
	}
	if c.measurer.enc != enc {
		c.measurer = newDecoder(enc)
	}
	if c.scratch == nil {
		c.scratch = make([]byte, 4<<10)
	}
	read, fast := 0, bulkFor(&c.measurer, &encoder{enc: UTF8})
	for outputLength > 0 && read < len(src) {
		if taken, written := fast.convert(c.scratch[:min(len(c.scratch), outputLength)], src[read:]); taken > 0 {
			read, outputLength = read+taken, outputLength-written
			continue
		}
		r, mark, size := c.measurer.next(src[read:], true)
		switch r {
		case escape:
		case badSequence, truncated:
			outputLength -= utf8.RuneLen(utf8.RuneError)
		default:
			outputLength -= utf8.RuneLen(r)
		}
		if mark != 0 {
			outputLength -= utf8.RuneLen(mark)
		}
		if outputLength >= 0 {
			read += size
		}
	}
	return read
}

// feed converts what it can of src and holds the rest.
func (c *Converter) feed(dst, src []byte, final bool) []byte {
	if !c.started && (final || !bomUndecided(src, c.from)) {
		dst, src = c.start(dst, src)
	}
	if c.started {
		dst, src = c.run(dst, src, final)
	}
	c.heldSize = copy(c.held[:], src)
	return dst
}

// start settles the encodings and both BOMs.
func (c *Converter) start(dst, src []byte) (out, rest []byte) {
	from, bomLength := DetectBOM(src, c.from)
	to := c.to.concrete()
	c.decoder, c.encoder, c.started = newDecoder(from), newEncoder(to), true
	writeBOM := to < firstLegacy && (c.options.BOM || c.to.writesBOM())
	if writeBOM {
		dst = append(dst, boms[to]...)
	}
	if writeBOM || !c.options.KeepBOM {
		src = src[bomLength:]
		c.offset = int64(bomLength)
	}
	return dst, src
}

// run alternates between the kernel, if there is one, and single characters.
// It grows dst only once a character does not fit, and then for all the rest.
func (c *Converter) run(dst, src []byte, final bool) (out, rest []byte) {
	from, to := c.decoder.enc, c.encoder.enc
	fast := bulkFor(&c.decoder, &c.encoder)
	end := c.offset + int64(len(src))
	for len(src) > 0 {
		read, written := fast.convert(dst[len(dst):cap(dst)], src)
		dst, src = dst[:len(dst)+written], src[read:]
		if len(src) == 0 {
			break
		}
		r, mark, size := c.decoder.next(src, final)
		if r == truncated && !final {
			break
		}
		if room := cap(dst) - len(dst); room < longestSequence && room < c.sizeOf(r) {
			dst = slices.Grow(dst, outputSize(src, from, to))
		}
		var failure *fault.Error
		switch {
		case r == escape:
		case r >= 0:
			dst, failure = c.put(dst, r)
			if mark != 0 && failure == nil {
				dst, failure = c.put(dst, mark)
			}
		case c.options.Replace:
			dst, failure = c.put(dst, utf8.RuneError)
		default:
			failure = malformed(src[:size], r, from, c.noOptions)
		}
		if failure != nil {
			c.err = failure.At(end - int64(len(src)))
			c.offset = end - int64(len(src)-size)
			return dst, nil
		}
		src = src[size:]
	}
	c.offset = end - int64(len(src))
	return dst, src
}

// sizeOf returns the least room that a decoded character, or the replacement for a bad one, takes in the output.
func (c *Converter) sizeOf(r rune) int {
	if r < 0 {
		if r == escape || !c.options.Replace {
			return 0
		}
		r = utf8.RuneError
	}
	if c.encoder.enc >= firstLegacy {
		return 1
	}
	var spelt [longestSequence]byte
	return len(appendUnicode(spelt[:0], r, c.encoder.enc))
}

func (c *Converter) put(dst []byte, r rune) ([]byte, *fault.Error) {
	dst, ok := c.encoder.put(dst, r)
	if ok {
		return dst, nil
	}
	if !c.options.Replace {
		return dst, unencodable(r, c.encoder.enc)
	}
	dst, _ = c.encoder.put(dst, cmp.Or(c.encoder.enc.charset().standIn(r), '?'))
	return dst, nil
}
