package lines

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/utf"
)

// Conversion says what Convert does. The zero value gives UTF-8 without a byte
// order mark, and leaves line ends as they are.
type Conversion struct {
	Path     string // of the source, for errors
	From, To utf.Encoding
	Replace  bool   // put U+FFFD for bad input, and "?" for what To lacks
	BOM      bool   // begin with a byte order mark
	Newline  string // unless empty, takes the place of each LF, CRLF and CR
	// InPlace says that the output is to replace the source. Unless Force is set, a source that is plainly not in From,
	// such as one that is UTF-8 already, then gives an error, which may come after all the output.
	InPlace, Force bool
}

// Convert decompresses and decodes src, and writes it to dst as it arrives, with
// lines of any length. On bad input dst has been given all that came before it.
// An error from dst is returned as it is.
func Convert(dst io.Writer, src io.Reader, c Conversion) error {
	reading := linereader.Options{Path: c.Path, Encoding: c.From, Replace: c.Replace}
	out := blockEncoder{Conversion: c,
		converter: utf.NewConverter(utf.UTF8, c.To, utf.Options{Replace: c.Replace, BOM: c.BOM, KeepBOM: true})}
	if !c.InPlace || c.Force {
		return linereader.Copy(dst, src, reading, out.encode, nil)
	}
	check := &survey{Conversion: c}
	err := linereader.Copy(dst, src, reading, out.encode, check.watch)
	return cmp.Or(check.objection(), err)
}

type blockEncoder struct {
	Conversion
	converter       *utf.Converter
	fed             int64
	retyped, output []byte
}

// encode converts a block of whole characters, of which good bytes precede any error.
func (e *blockEncoder) encode(block []byte, afterCR, final bool) (encoded []byte, good int, err error) {
	text := block
	if e.Newline != "" {
		e.retyped = appendWithNewline(e.retyped[:0], block, e.Newline, afterCR)
		text = e.retyped
	}
	if (e.To == utf.UTF8 || e.To == utf.Auto) && !e.BOM {
		return text, len(block), nil
	}
	e.output, err = e.converter.Convert(e.output[:0], text, final)
	if lacking, ok := errors.AsType[*fault.Error](err); ok {
		// Replacing line ends may have moved the character at fault, so it is found again in block by its first
		// occurrence.
		rest := text[lacking.Offset-e.fed:]
		_, size := utf8.DecodeRune(rest)
		return e.output, max(bytes.Index(block, rest[:size]), 0), err
	}
	e.fed += int64(len(text))
	return e.output, len(block), err
}

// appendWithNewline appends text with its line ends replaced. afterCR says that
// the text before it ended in CR.
func appendWithNewline(dst, text []byte, newline string, afterCR bool) []byte {
	next := 0
	if afterCR && len(text) > 0 && text[0] == '\n' {
		next = 1
	}
	for lf, cr := -1, -1; ; {
		if lf < next {
			lf = linereader.IndexFrom(text, next, '\n')
		}
		if cr < next {
			cr = linereader.IndexFrom(text, next, '\r')
		}
		end := min(lf, cr)
		dst = append(dst, text[next:end]...)
		if end == len(text) {
			return dst
		}
		dst = append(dst, newline...)
		next = end + 1
		if next == lf && lf < len(text) {
			next++
		}
	}
}
