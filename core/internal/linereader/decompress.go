package linereader

import (
	"errors"
	"io"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/compression"
)

// compression gives the format that s begins with.
func (s *source) compression() compression.Format {
	return compression.Detect(s.peek(compression.Magics))
}

func notText(format compression.Format) error {
	return fault.New(fault.Format, "this is %s data, not text; unpack it first", format)
}

// decompressor wraps a decompressing reader, to distinguish damaged data from a failure of the source.
type decompressor struct {
	format compression.Format
	packed *source
	plain  *compression.Reader
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	// A stream may hold nothing, and a source gives up after many empty reads.
	for n == 0 && err == nil && len(p) > 0 {
		n, err = d.plain.Read(p)
	}
	switch {
	case err == nil:
	case d.packed.err != nil && d.packed.err != io.EOF:
		err = d.packed.err
	case err == io.EOF:
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fault.New(fault.Format, "the %s data is cut off; copy or download the file again", d.format).Because(err)
	case compression.IsWindowError(err):
		err = fault.New(fault.Format,
			"the %[1]s data is damaged or needs a window of more than %[2]d MiB; try to unpack it with "+
				"the %[1]s command",
			d.format, compression.LargestWindow>>20).Because(err)
	case d.format == compression.XZ && strings.Contains(err.Error(), "filter"):
		err = fault.New(fault.Format, "the xz data uses a filter other than LZMA2; unpack it with the xz command").
			Because(err)
	default:
		err = fault.New(fault.Format, "the %s data is damaged (%v); copy or download the file again", d.format, err).
			Because(err)
	}
	return n, err
}

// tarGuard fails on a tar archive. Its magic number is at offset 257, and waiting for so many bytes would hold back the
// first line of a pipe, so the guard looks for it while the bytes pass through.
type tarGuard struct {
	io.Reader
	head []byte
}

func (g *tarGuard) Read(p []byte) (int, error) {
	const magicStart, magicEnd = 257, 265
	n, err := g.Reader.Read(p)
	g.head = append(g.head, p[:min(n, magicEnd-len(g.head))]...)
	if len(g.head) == magicEnd {
		if magic := string(g.head[magicStart:]); magic == "ustar\x0000" || magic == "ustar  \x00" {
			return 0, notText("tar")
		}
	}
	return n, err
}
