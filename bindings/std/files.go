package std

import (
	"cmp"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/pathname"
)

var pathArg = b.String.Arg("path")

func filesModule(g *grants) b.Module {
	return b.NewModule("files", `Reading, writing and managing the files that the host grants. `+
		`The path "-" is standard input or output. `+
		"gzip, zstd, xz and bzip2 are known by their first bytes.", append([]b.Member{
		b.Func3("lines", "Reads a file a line at a time. LF, CRLF and CR end a line.", g.lines,
			b.Caller, pathArg, linesOptions.Arg("options"), linesType).Example(`"notes.txt"`),
		b.Func3("rows", "Reads a table of numbers a row at a time, working out its layout from the head of the file.", g.rows,
			b.Caller, pathArg, rowsOptions.Arg("options"), rowsType).Example(`"table.csv"`),
		g.summarizeMember(),
		b.Func3("read", "Reads a whole file as text, decompressed and decoded.", g.read,
			b.Caller, pathArg, readOptions.Arg("options"), textOrBytes).Example(`"notes.txt"`),
		b.Func3("read_bytes", "Reads a file, or a range of it, exactly as it is stored.", g.readBytes,
			b.Caller, pathArg, byteRangeOptions.Arg("options"), b.Bytes).Example(`"notes.txt"`),
		b.Func4("write", "Replaces a file, all or nothing. A name that ends in .gz, .zst or .xz is compressed.", g.write,
			b.Caller, pathArg, dataArg, writeOptions.Arg("options"), b.Nothing).
			Example(`"out.txt", "é\n", {"encoding": "utf-16le", "bom": true}`),
		b.Func4("write_bytes", "Replaces a file with exactly these bytes, whatever its name.", g.writeBytes,
			b.Caller, pathArg, b.Bytes.Arg("bytes"), writeBytesOptions.Arg("options"), b.Nothing).Example(`"out.bin", "abc"`),
		b.Func3("append", "Adds exactly these bytes to the end of a file, which it makes if there is none.", g.appendBytes,
			b.Caller, pathArg, b.Bytes.Arg("bytes"), b.Nothing).Example(`"notes.txt", "one more line\n"`),
		b.Func3("create", "Begins a file to be written in pieces, all or nothing. A name that ends in .gz, .zst or "+
			".xz is compressed.", g.create,
			b.Caller, pathArg, writeOptions.Arg("options"), writerType).Example(`"out.txt.gz"`),
		b.Func4("convert", "Streams a file into another encoding, all or nothing. The source may be compressed, and "+
			"may be the target. Several sources are joined.", g.convert,
			b.Caller, b.OneOf(b.String, b.Strings).Arg("source"), b.String.Arg("target"), conversionOptions.Arg("options"),
			b.Nothing,
		).Example(`"notes.txt", "out.txt", {"to": "utf-16", "newline": "crlf"}`),
		b.Func2("glob", `Lists the paths that match a pattern, sorted. "*", "?" and "[a-z]" match within a name, `+
			`"**" any number of folders, and "{a,b}" either.`, g.glob,
			b.Caller, b.String.Arg("pattern"), b.List(b.String)).Example(`"*.txt"`),
	}, slices.Concat(g.folderMembers(), g.recordMembers(), g.sparseMembers())...)...)
}

// withDescriptor calls open. If the process has run out of file descriptors, it closes the handles that the script no
// longer refers to, and tries once more.
func withDescriptor[T any](g *grants, caller *b.Instance, open func() (T, error)) (T, error) {
	defer g.unpin(caller)()
	opened, err := open()
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		bridge.Of(caller).Reclaim()
		return open()
	}
	return opened, err
}

func (g *grants) read(caller *b.Instance, path string, o reading) (content b.Either[string, []byte], err error) {
	data, err := readOpened(g, caller, path, func(file io.Reader) ([]byte, error) {
		return lines.ReadAll(file, o.forFile(caller, path), caller.MaxBytes())
	})
	if o.source.binary {
		return b.Either[string, []byte]{Second: data, IsSecond: true}, err
	}
	return b.Either[string, []byte]{First: chunked.TakeString(data)}, err
}

type byteRange struct {
	start int
	stop  *int
}

var byteRangeOptions = b.Options("ReadBytesOptions",
	b.NewField("start", "The offset of the first byte, from 0.", b.IntBetween(0, math.MaxInt),
		func(o *byteRange) *int { return &o.start }),
	b.NewField("stop", "The offset at which to stop, without that byte.", b.Optional(b.IntBetween(0, math.MaxInt)),
		func(o *byteRange) **int { return &o.stop }))

func (g *grants) readBytes(caller *b.Instance, path string, o byteRange) ([]byte, error) {
	stop := int64(*cmp.Or(o.stop, new(-1)))
	if o.stop != nil && *o.stop < o.start {
		return nil, fault.New(fault.Argument, "`stop` is %d, which is before `start`; it is an offset and not a count", stop)
	}
	return readOpened(g, caller, path, func(file io.Reader) ([]byte, error) {
		return files.ReadRange(file, path, int64(o.start), stop, caller.MaxBytes())
	})
}

func (g *grants) glob(caller *b.Instance, pattern string) ([]string, error) {
	prefix := filepath.ToSlash(workingFolderOf(caller).prefixFor(pattern))
	resolved := pathname.QuoteGlob(prefix) + pattern
	paths, err := withDescriptor(g, caller, func() ([]string, error) { return g.backend.Glob(caller.Context(), resolved) })
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, prefix)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	return paths, cmp.Or(respell(err, resolved, pattern), checkNames(caller, "", paths...))
}

// checkNames refuses a file name that is not UTF-8 if the script's strings are UTF-16. Converting the name would change
// it, so the script could not open that file with it.
func checkNames(caller *b.Instance, folder string, names ...string) error {
	if !bridge.Of(caller).Dialect.UTF16 {
		return nil
	}
	if bad := slices.IndexFunc(names, func(name string) bool { return !utf8.ValidString(name) }); bad >= 0 {
		refusal := fault.New(fault.Encoding, "the name is not UTF-8, so a JavaScript string cannot hold it; "+
			"rename the file, or use a pattern that does not match it")
		refusal.Path = folder + names[bad]
		return refusal
	}
	return nil
}
