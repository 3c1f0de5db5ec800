package linereader

import (
	"errors"
	"io"

	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Encoder converts one block of whole UTF-8 characters for Copy. afterCR says that the block before it ended in CR,
// and final that none follows. With an error, good is how many bytes of the block precede the character at fault.
type Encoder func(block []byte, afterCR, final bool) (encoded []byte, good int, err error)

// Watcher wraps the decompressed bytes of a source that has no byte order mark, and is told its encoding.
type Watcher func(io.Reader, utf.Encoding) io.Reader

// Copy decompresses and decodes src, and writes what encode makes of each block to dst. watch may be nil. An error
// about the text has its position in the source, and one from dst is returned as it is.
func Copy(dst io.Writer, src io.Reader, o Options, encode Encoder, watch Watcher) error {
	t := window{src: src, options: o, copying: true, watch: watch}
	defer t.release()
	var at position
	for {
		t.fill()
		block := t.buf[:t.ready]
		encoded, good, bad := encode(block, at.afterCR, t.stop == io.EOF)
		if len(encoded) > 0 {
			if _, err := dst.Write(encoded); err != nil {
				return err
			}
		}
		at.advance(block[:good])
		switch {
		case bad != nil:
			return at.locate(Failure(o.Path, bad).At(t.sourceOffset(good)))
		case t.stop == io.EOF:
			return nil
		case t.stop != nil:
			e := Failure(o.Path, t.stop)
			if sequence, ok := errors.AsType[textutil.BadSequence](e); ok {
				e.Message = sequence.WithAdvice(t.encodingOption())
			}
			return at.locate(e)
		}
		t.forget(good)
	}
}

// sourceOffset returns the source offset of the byte at index in the window. t must not be used afterwards.
func (t *window) sourceOffset(index int) int64 {
	if d := t.decoder; d != nil {
		return t.origin + d.dropped + int64(d.converter.SourceLength(d.raw, index))
	}
	return t.origin + t.dropped + int64(index)
}

// encodingOption returns the name of the option in which the user gives the source's encoding.
func (t *window) encodingOption() string {
	if t.copying {
		return "from"
	}
	return "encoding"
}
