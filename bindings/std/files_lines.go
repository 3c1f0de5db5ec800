package std

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"strings"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/records"
	"github.com/sennit/sennit/core/utf"
)

// reading holds the options that all readers share.
type reading struct {
	source      sourceEncoding
	replace     bool
	delimiter   string
	maxLine     int
	start, stop *int
}

type sourceEncoding struct {
	encoding utf.Encoding
	binary   bool
}

func lookUpSource(name string) (source sourceEncoding, err error) {
	source.binary = strings.EqualFold(name, "binary")
	if !source.binary {
		source.encoding, err = utf.Lookup(name)
	}
	return source, err
}

var nonEmptyString = b.Derive(b.String, func(s string) (string, error) {
	if s == "" {
		return "", fault.New(fault.Argument, "it is empty; give at least one character, or leave it out")
	}
	return s, nil
}, nil)

func decodingFields[S any](in func(*S) *reading) []b.Field[S] {
	return []b.Field[S]{
		b.NewField("encoding", `By default a byte order mark decides, else UTF-8. "binary" gives bytes.`,
			b.Derive(b.String, lookUpSource, nil), func(o *S) *sourceEncoding { return &in(o).source }),
		errorsField(func(o *S) *bool { return &in(o).replace }),
	}
}

func readingFields[S any](in func(*S) *reading) []b.Field[S] {
	offset := b.Optional(b.IntBetween(0, math.MaxInt))
	return append(decodingFields(in),
		b.NewField("delimiter", "Cut at exactly this, instead of at line ends.", nonEmptyString,
			func(o *S) *string { return &in(o).delimiter }),
		b.NewField("max_line", "The longest line, in bytes; 256 MiB by default.", b.IntBetween(1, math.MaxInt),
			func(o *S) *int { return &in(o).maxLine }),
		b.NewField("start", "Give only the lines that begin at or after this byte.", offset,
			func(o *S) **int { return &in(o).start }),
		b.NewField("stop", "Give only the lines that begin before this byte.", offset,
			func(o *S) **int { return &in(o).stop }),
	)
}

func itself[T any](x *T) *T { return x }

var (
	readOptions  = b.Options("ReadOptions", decodingFields(itself[reading])...)
	linesOptions = b.Options("LinesOptions", readingFields(itself[reading])...)
	textOrBytes  = b.OneOf(b.String, b.Bytes).SecondWhen("encoding", "binary")
	linesType    = b.OneOf(
		fileIterator[string, *lineSource]("Lines", "The lines of a file.", "line", b.String, nil),
		fileIterator[[]byte, *byteLineSource]("ByteLines", "The lines of a file, not decoded.", "line", b.Bytes, nil),
	).SecondWhen("encoding", "binary")
)

func (o reading) forFile(caller *b.Instance, path string) lines.Options {
	options := lines.Options{
		Path: path, Encoding: o.source.encoding, Binary: o.source.binary, Replace: o.replace,
		Delimiter: o.delimiter, MaxLine: min(cmp.Or(o.maxLine, lines.DefaultMaxLine), caller.MaxBytes()),
	}
	if o.start != nil || o.stop != nil {
		options.Range = &lines.Range{Start: int64(*cmp.Or(o.start, new(0))), Stop: int64(*cmp.Or(o.stop, new(-1)))}
	}
	return options
}

// itemReader is any of core's readers.
type itemReader[T any] interface {
	Next() (T, error)
	Close()
}

// opened is a reader together with the file under it. It is the iterator that a script holds, or is embedded in that.
type opened[T any, R itemReader[T]] struct {
	reader  R
	file    io.Closer
	input   *standardInput
	watched *watchedFile
	readProgress
	// onError is nil without that option.
	onError *errorHandler
}

func (o *opened[T, R]) Next() (T, error) {
	item, err := o.reader.Next()
	if err == nil {
		o.items++
	}
	o.input.note(err == nil)
	return item, err
}

func (o *opened[T, R]) Close() error {
	o.closed = true
	if o.input != nil {
		o.input.Release()
	}
	o.reader.Close()
	return o.file.Close()
}

// BufferedBytes estimates the reader's buffers, for MaxMemory. They grow as a file proves long. Those of a table hold
// its parsed cells too, and the blocks that are read ahead.
func (o *opened[T, R]) BufferedBytes() int {
	const mostOfLines = 136 << 10
	read := o.watched.read.Load()
	switch any(o.reader).(type) {
	case *lines.Reader:
		return int(min(buffersAfter(read, 1), mostOfLines))
	case *records.Reader:
		return int(buffersAfter(read, tableBuffers/2))
	}
	return int(buffersAfter(read, tableBuffers))
}

// tableBuffers is about how many bytes the reader of a table takes for each of the first that it reads.
const tableBuffers = 16

// buffersAfter estimates a reader's buffers once it has read some bytes.
func buffersAfter(read, factor int64) int64 {
	const unread, firstBlocks, most = 1 << 10, 8 << 10, 1 << 20
	if read == 0 {
		return unread
	}
	return min(firstBlocks+factor*read, most)
}

func openReader[O, T any, R itemReader[T]](g *grants, caller *b.Instance, path string,
	newReader func(io.Reader, O) (R, error), options O) (opened[T, R], error) {
	watched := &watchedFile{caller: caller}
	file, err := g.openInto(watched, path)
	if err != nil {
		return opened[T, R]{}, err
	}
	reader, err := newReader(file, options)
	if err != nil {
		return opened[T, R]{}, cmp.Or(err, file.Close())
	}
	input := asStandardInput(file)
	if byLine, ok := any(reader).(interface{ Unread() ([]byte, bool, bool) }); ok && input != nil {
		input.Unread = byLine.Unread
	}
	return opened[T, R]{
		reader: reader, file: file, input: input, watched: watched, readProgress: readProgress{path: path},
	}, nil
}

type (
	lineSource     struct{ opened[[]byte, *lines.Reader] }
	byteLineSource struct{ opened[[]byte, *lines.Reader] }
)

func (g *grants) lines(caller *b.Instance, path string, o reading) (b.Either[*lineSource, *byteLineSource], error) {
	source, err := openReader(g, caller, path, lines.NewReader, o.forFile(caller, path))
	return b.Either[*lineSource, *byteLineSource]{First: &lineSource{source}, Second: &byteLineSource{source},
		IsSecond: o.source.binary}, err
}

func (s *lineSource) Next() (string, error) {
	line, err := s.opened.Next()
	return string(line), err
}

func (s *byteLineSource) Next() ([]byte, error) {
	line, err := s.opened.Next()
	return bytes.Clone(line), err
}
