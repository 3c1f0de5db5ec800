package std

import (
	"cmp"
	"errors"
	"slices"
	"syscall"
	"unicode/utf8"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/internal/bridge"
)

var pathArg = b.String.Arg("path")

func filesModule(g *grants) b.Module {
	return b.NewModule("files", `Reading and writing the files that the host grants. The path "-" is standard input or output. `+
		"gzip, zstd, xz and bzip2 are known by their first bytes.", append([]b.Member{
		b.Func3("lines", "Reads a file a line at a time. LF, CRLF and CR end a line.", g.lines,
			b.Caller, pathArg, linesOptions.Arg("options"), linesType).Example(`"notes.txt"`),
		b.Func3("rows", "Reads a table of numbers a row at a time, working out its layout from the head of the file.", g.rows,
			b.Caller, pathArg, rowsOptions.Arg("options"), rowsType).Example(`"table.csv"`),
		b.Func3("read", "Reads a whole file as text, decompressed and decoded.", g.read,
			b.Caller, pathArg, readOptions.Arg("options"), textOrBytes).Example(`"notes.txt"`),
		b.Func2("read_bytes", "Reads a whole file exactly as it is stored.", g.readBytes, b.Caller, pathArg, b.Bytes).Example(`"notes.txt"`),
		b.Func4("write", "Replaces a file, all or nothing. A name that ends in .gz, .zst or .xz is compressed.", g.write,
			b.Caller, pathArg, dataArg, writeOptions.Arg("options"), b.Nothing).Example(`"out.txt", "é\n", {"encoding": "utf-16le", "bom": true}`),
		b.Func3("write_bytes", "Replaces a file with exactly these bytes, whatever its name.", g.writeBytes,
			b.Caller, pathArg, b.Bytes.Arg("bytes"), b.Nothing).Example(`"out.bin", "abc"`),
		b.Func3("create", "Begins a file to be written in pieces, all or nothing. A name that ends in .gz, .zst or .xz is compressed.", g.create,
			b.Caller, pathArg, writeOptions.Arg("options"), writerType).Example(`"out.txt.gz"`),
		b.Func4("convert", "Streams a file into another encoding, all or nothing. The source may be compressed, and may be the target. Several sources are joined.", g.convert,
			b.Caller, b.OneOf(b.String, b.Strings).Arg("source"), b.String.Arg("target"), conversionOptions.Arg("options"), b.Nothing,
		).Example(`"notes.txt", "out.txt", {"to": "utf-16", "newline": "crlf"}`),
		b.Func2("glob", `Lists the paths that match a pattern, sorted. "*", "?" and "[a-z]" match within a name, and "**" any number of folders.`, g.glob,
			b.Caller, b.String.Arg("pattern"), b.List(b.String)).Example(`"*.txt"`),
	}, g.sparseMembers()...)...)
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
	file, err := g.open(caller, path)
	if err != nil {
		return nil, err
	}
	data, err := files.ReadAll(file, path, caller.MaxBytes())
	return data, cmp.Or(err, file.Close())
}

func (g *grants) glob(caller *b.Instance, pattern string) ([]string, error) {
	paths, err := withDescriptor(caller, func() ([]string, error) { return g.backend.Glob(caller.Context(), pattern) })
	if err != nil || !(*bridge.State)(caller).Instance().Dialect.UTF16 {
		return paths, err
	}
	if bad := slices.IndexFunc(paths, func(path string) bool { return !utf8.ValidString(path) }); bad >= 0 {
		refusal := fault.New(fault.Encoding, "the name is not UTF-8, so a JavaScript string cannot hold it; "+
			"rename the file, or use a pattern that does not match it")
		refusal.Path = paths[bad]
		return nil, refusal
	}
	return paths, nil
}
