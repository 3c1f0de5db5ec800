package std

import (
	"cmp"
	"errors"
	"io"
	"syscall"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
)

var pathArg = b.String.Arg("path")

func filesModule(g *grants) b.Module {
	data := b.Bytes.Arg("data")
	return b.NewModule("files", `Reading and writing the files that the host grants. The path "-" is standard input or output. `+
		"gzip, zstd and bzip2 are known by their first bytes.",
		b.Func3("lines", "Reads a file a line at a time. LF, CRLF and CR end a line.", g.lines,
			b.Caller, pathArg, linesOptions.Arg("options"), linesType).Example(`"notes.txt"`),
		b.Func3("rows", "Reads a table of numbers a row at a time, working out its layout from the head of the file.", g.rows,
			b.Caller, pathArg, rowsOptions.Arg("options"), rowsType).Example(`"table.csv"`),
		b.Func3("read", "Reads a whole file as text, decompressed and decoded.", g.read,
			b.Caller, pathArg, readOptions.Arg("options"), textOrBytes).Example(`"notes.txt"`),
		b.Func2("read_bytes", "Reads a whole file exactly as it is stored.", g.readBytes, b.Caller, pathArg, b.Bytes).Example(`"notes.txt"`),
		b.Func4("write", "Replaces a file, all or nothing. A name that ends in .gz or .zst is compressed.", g.write,
			b.Caller, pathArg, data, writeOptions.Arg("options"), b.Nothing).Example(`"out.txt", "é\n", {"encoding": "utf-16le", "bom": true}`),
	)
}

// withDescriptor tries again after closing what the script has dropped, if descriptors have run out.
func withDescriptor[T any](caller *b.Instance, open func() (T, error)) (T, error) {
	opened, err := open()
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		caller.Reclaim()
		return open()
	}
	return opened, err
}

// open gives a file that stops reading once the running call's context has ended.
func (g *grants) open(caller *b.Instance, path string) (io.ReadCloser, error) {
	file, err := withDescriptor(caller, func() (io.ReadCloser, error) { return g.Open(path) })
	if err != nil {
		return nil, err
	}
	watched := watchedFile{file, caller}
	if seeker, ok := file.(io.Seeker); ok {
		return struct {
			io.ReadCloser
			io.Seeker
		}{watched, seeker}, nil
	}
	return watched, nil
}

type watchedFile struct {
	io.ReadCloser
	caller *b.Instance
}

func (w watchedFile) Read(p []byte) (int, error) {
	if err := w.caller.Context().Err(); err != nil {
		return 0, err
	}
	return w.ReadCloser.Read(p)
}

func (g *grants) read(caller *b.Instance, path string, o reading) (content b.Either[string, []byte], err error) {
	file, err := g.open(caller, path)
	if err != nil {
		return content, err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	data, err := lines.ReadAll(file, o.forFile(caller, path), caller.MaxBytes())
	if o.source.binary {
		return b.Either[string, []byte]{Second: data, IsSecond: true}, err
	}
	return b.Either[string, []byte]{First: string(data)}, err
}

func (g *grants) readBytes(caller *b.Instance, path string) ([]byte, error) {
	return withDescriptor(caller, func() ([]byte, error) { return g.ReadBytes(path, caller.MaxBytes()) })
}

type writing struct {
	encoding *utf.Encoding
	bom      bool
}

var writeOptions = b.Options("WriteOptions",
	b.NewField("encoding", "Take the data as text, and encode it so.", b.Optional(encodingType), func(o *writing) **utf.Encoding { return &o.encoding }),
	bomField(func(o *writing) *bool { return &o.bom }))

func (g *grants) create(caller *b.Instance, path string, o writing) (*files.Writer, error) {
	options := files.WriteOptions{BOM: o.bom, Encode: o.encoding != nil}
	if options.Encode {
		options.Encoding = *o.encoding
	}
	return withDescriptor(caller, func() (*files.Writer, error) { return g.Create(path, options) })
}

func (g *grants) write(caller *b.Instance, path string, data []byte, o writing) (b.None, error) {
	writer, err := g.create(caller, path, o)
	if err != nil {
		return b.None{}, err
	}
	return b.None{}, writeAll(writer, data)
}

func writeAll(writer *files.Writer, data []byte) error {
	if _, err := writer.Write(data); err != nil {
		writer.Discard()
		return err
	}
	return writer.Close()
}
