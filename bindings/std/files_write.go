package std

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/fileop"
)

type writing struct {
	encoding *utf.Encoding
	bom      bool
}

type byteWriting struct {
	replace *bool
	mode    *fs.FileMode
}

var (
	dataArg = b.Bytes.Arg("data")

	writeOptions = b.Options("WriteOptions",
		b.NewField("encoding", "Take the data as text, and encode it so.", b.Optional(encodingType),
			func(o *writing) **utf.Encoding { return &o.encoding }),
		bomField(func(o *writing) *bool { return &o.bom }))

	writeBytesOptions = b.Options("WriteBytesOptions",
		b.NewField("replace", "With false, fail if the name is taken.", b.Optional(b.Bool),
			func(o *byteWriting) **bool { return &o.replace }),
		b.NewField("mode", "The permissions of a new file, less the umask.", b.Optional(modeType),
			func(o *byteWriting) **fs.FileMode { return &o.mode }))

	lineEnds    = map[string]string{"lf": "\n", "crlf": "\r\n", "cr": "\r"}
	newlineType = b.Derive(b.Word("lf", "crlf", "cr"), b.Pure1(func(word string) string { return lineEnds[word] }), nil)

	conversionOptions = b.Options("ConvertFileOptions",
		b.NewField("from", "The source's encoding. By default a byte order mark decides, else UTF-8.", encodingType,
			func(c *lines.Conversion) *utf.Encoding { return &c.From }),
		b.NewField("to", "The target's encoding; UTF-8 by default.", encodingType,
			func(c *lines.Conversion) *utf.Encoding { return &c.To }),
		errorsField(func(c *lines.Conversion) *bool { return &c.Replace }),
		bomField(func(c *lines.Conversion) *bool { return &c.BOM }),
		b.NewField("newline", "End every line so. By default line ends stay as they are.", newlineType,
			func(c *lines.Conversion) *string { return &c.Newline }),
		b.NewField("force", "Convert a file onto itself even if it seems to be in another encoding than `from`.", b.Bool,
			func(c *lines.Conversion) *bool { return &c.Force }))
)

func (g *grants) newWriter(caller *b.Instance, path string, o files.WriteOptions) (Writer, error) {
	if err := fileop.CheckOptions(g.backend, path, o); err != nil {
		return nil, err
	}
	folder := workingFolderOf(caller)
	resolved := folder.resolve(path)
	o.Source = folder.resolve(o.Source)
	writer, err := withDescriptor(g, caller, func() (Writer, error) { return g.filesFor(caller).Create(resolved, o) })
	if err != nil {
		return nil, respell(err, resolved, path)
	}
	return g.unpinnedWriter(caller, writer, path), nil
}

func (o writing) forFile() files.WriteOptions {
	options := files.WriteOptions{BOM: o.bom, Encode: o.encoding != nil}
	if options.Encode {
		options.Encoding = *o.encoding
	}
	return options
}

func (g *grants) create(caller *b.Instance, path string, o writing) (*scriptWriter, error) {
	writer, err := g.newWriter(caller, path, o.forFile())
	if err != nil {
		return nil, err
	}
	return newScriptWriter(writer, path), nil
}

func (g *grants) writeWhole(caller *b.Instance, path string, data []byte, o files.WriteOptions) (b.None, error) {
	writer, err := g.newWriter(caller, path, o)
	if err != nil {
		return b.None{}, err
	}
	_, err = writer.Write(data)
	return finish(writer, err)
}

func (g *grants) write(caller *b.Instance, path string, data []byte, o writing) (b.None, error) {
	return g.writeWhole(caller, path, data, o.forFile())
}

func (g *grants) writeBytes(caller *b.Instance, path string, data []byte, o byteWriting) (b.None, error) {
	exclusive := o.replace != nil && !*o.replace
	return g.writeWhole(caller, path, data, files.WriteOptions{Raw: true, Exclusive: exclusive, Mode: o.mode})
}

func (g *grants) appendBytes(caller *b.Instance, path string, data []byte) (b.None, error) {
	return g.writeWhole(caller, path, data, files.WriteOptions{Raw: true, Append: true})
}

// convert joins its sources, with at most one byte order mark in front of them all.
func (g *grants) convert(caller *b.Instance, source b.Either[string, []string], target string,
	c lines.Conversion) (b.None, error) {
	sources := source.Second
	if !source.IsSecond {
		sources = []string{source.First}
	}
	if len(sources) == 0 {
		return b.None{}, fault.New(fault.Argument, "the list of sources is empty, which would erase %s", fault.Quote(target))
	}
	// If one of the sources is the target, the target keeps that file's compression. Otherwise its name decides.
	own := slices.IndexFunc(sources, func(path string) bool { return g.isSameFile(caller, path, target) })
	writer, err := g.newWriter(caller, target, files.WriteOptions{Source: sources[max(own, 0)]})
	if err != nil {
		return b.None{}, err
	}
	for i, path := range sources {
		c.Path, c.InPlace = path, i == own
		file, err := g.open(caller, c.Path)
		if err == nil {
			// The source is closed first: it may be the target, and Windows cannot replace an open file.
			err = cmp.Or(lines.Convert(writer, file, c), file.Close())
		}
		if err != nil {
			return finish(writer, err)
		}
		c.BOM = false
		c.To, _ = utf.DetectBOM(nil, c.To)
	}
	return finish(writer, nil)
}

func (g *grants) isSameFile(caller *b.Instance, source, target string) bool {
	if source == "-" || target == "-" {
		return false
	}
	result, err := g.perform(caller, fileop.Request{Op: fileop.SameFile, Source: source, Path: target})
	if err != nil { // a host's own files have only their names
		return filepath.Clean(source) == filepath.Clean(target)
	}
	return result.Same
}

// finish completes the file, or discards it if writing has failed.
func finish(writer Writer, failure error) (b.None, error) {
	if failure != nil {
		writer.Discard()
		return b.None{}, failure
	}
	return b.None{}, writer.Close()
}
