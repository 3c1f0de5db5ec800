package lines

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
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
	in := text{src: src, options: Options{Path: c.Path, Encoding: c.From, Replace: c.Replace}, refusesTar: true}
	defer in.release()
	if !c.InPlace || c.Force {
		return in.convert(dst, c)
	}
	in.survey = &survey{Conversion: c}
	err := in.convert(dst, c)
	return cmp.Or(in.survey.objection(), err)
}

func (t *text) convert(dst io.Writer, c Conversion) error {
	out := blockEncoder{Conversion: c,
		converter: utf.NewConverter(utf.UTF8, c.To, utf.Options{Replace: c.Replace, BOM: c.BOM, KeepBOM: true})}
	var at position
	for {
		t.fill()
		block := t.buf[:t.ready]
		encoded, good, bad := out.encode(block, at.afterCR, t.stop == io.EOF)
		if len(encoded) > 0 {
			if _, err := dst.Write(encoded); err != nil {
				return err
			}
		}
		at.advance(block[:good])
		switch {
		case bad != nil:
			return at.place(failure(c.Path, bad).At(t.sourceOffset(good)))
		case t.stop == io.EOF:
			return nil
		case t.stop != nil:
			e := failure(c.Path, t.stop)
			e.Message = strings.Replace(e.Message, "`encoding`", "`from`", 1)
			return at.place(e)
		}
		t.forget(good)
	}
}

// sourceOffset returns the source offset of the byte at index in the window. t must not be used afterwards.
func (t *text) sourceOffset(index int) int64 {
	if d := t.decoder; d != nil {
		return t.origin + d.dropped + int64(d.converter.SourceLength(d.raw, index))
	}
	return t.origin + t.dropped + int64(index)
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
		// Replacing line ends may have moved the character, so it is found again by its first occurrence.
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
			lf = indexFrom(text, next, '\n')
		}
		if cr < next {
			cr = indexFrom(text, next, '\r')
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

// position counts the line ends in a text, and the characters since the last.
type position struct {
	ends, characters int
	afterCR          bool
}

func (p *position) advance(text []byte) {
	if len(text) == 0 {
		return
	}
	lfs, crs := bytes.Count(text, []byte{'\n'}), bytes.Count(text, []byte{'\r'})
	p.ends += lfs + crs
	if lfs > 0 && crs > 0 {
		p.ends -= countCRLFs(text)
	}
	if p.afterCR && text[0] == '\n' {
		p.ends--
	}
	p.afterCR = text[len(text)-1] == '\r'
	if lfs+crs > 0 {
		p.characters = 0
	}
	if lfs > 0 {
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	if crs > 0 {
		text = text[bytes.LastIndexByte(text, '\r')+1:]
	}
	p.characters += countCharacters(text)
}

// countCRLFs takes a word at a time, where bytes.Count would make a call a line.
func countCRLFs(text []byte) (n int) {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for ; len(text) > 8; text = text[8:] {
		differs := (binary.LittleEndian.Uint64(text) ^ '\r'*ones) | (binary.LittleEndian.Uint64(text[1:]) ^ '\n'*ones)
		n += bits.OnesCount64(^(differs&low + low | differs | low))
	}
	return n + bytes.Count(text, []byte("\r\n"))
}

// countCharacters takes valid UTF-8 a word at a time, since a whole file may be one line.
func countCharacters(text []byte) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		n -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, c := range text {
		if !utf8.RuneStart(c) {
			n--
		}
	}
	return n
}

// place sets the line of e, and the column if a character is at fault.
func (p position) place(e *fault.Error) *fault.Error {
	e.Line = p.ends + 1
	if e.Code == fault.Encoding {
		e.Column = p.characters + 1
	}
	return e
}
