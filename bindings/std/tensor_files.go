package std

import (
	"cmp"
	"io"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/tensor/arrayfile"
	"github.com/sennit/sennit/core/utf"
)

type tensorReading struct {
	rowReading
	names []string
	raw   bool
	entry string // only for convert
}

func (o tensorReading) forTable(caller *b.Instance, path string) arrayfile.TableOptions {
	o.Lines = o.forFile(caller, path)
	return arrayfile.TableOptions{Rows: o.Options, Names: o.names, Raw: o.raw}
}

func tensorReadFields(namesDoc string) []b.Field[tensorReading] {
	return append(tableFields(func(o *tensorReading) *rowReading { return &o.rowReading }),
		b.NewField("names", namesDoc, b.Strings, func(o *tensorReading) *[]string { return &o.names }),
		b.NewField("raw", "Leave the ' that keeps a spreadsheet from running a label as a formula.", b.Bool,
			func(o *tensorReading) *bool { return &o.raw }))
}

var tensorReadOptions = b.Options("TensorReadOptions",
	tensorReadFields("The names of the two axes, in place of row and column.")...)

var tensorConvertOptions = b.Options("TensorConvertOptions", append(
	tensorReadFields("A name for each axis of the one array."),
	b.NewField("entry", "Which of several arrays to convert; by default all.", b.String,
		func(o *tensorReading) *string { return &o.entry }),
)...)

type tensorLoading struct {
	arrayfile.LoadOptions
	replace *bool
}

var tensorLoadOptions = b.Options("TensorLoadOptions",
	b.NewField("entry", "Which of several arrays to load.", b.String,
		func(o *tensorLoading) *string { return &o.Entry }),
	b.NewField("names", "A name for each axis, in place of those in the file.", b.Strings,
		func(o *tensorLoading) *[]string { return &o.Names }),
	b.NewField("encoding", "The encoding of the words in a word2vec file. By default they are kept as bytes.",
		encodingType, func(o *tensorLoading) *utf.Encoding { return &o.Encoding }),
	b.NewField("errors", `"strict" raises at a word with bad bytes; "replace" puts U+FFFD there.`,
		b.Optional(replaceType), func(o *tensorLoading) **bool { return &o.replace }))

var tensorSaveOptions = b.Options("TensorSaveOptions",
	b.NewField("dtype", "The type of the stored elements, such as f16 or i32; by default each tensor's own. "+
		"A value that it cannot hold is refused, but floats round.", nonEmptyString,
		func(o *arrayfile.SaveOptions) *string { return &o.DType }),
	b.NewField("metadata", "Text by key, for the header of a safetensors file.", b.Map(b.String),
		func(o *arrayfile.SaveOptions) *map[string]string { return &o.Metadata }))

var arrayEntryType = b.Record("ArrayEntry",
	b.NewField("entry", "The array's name; empty in npy and word2vec, which hold one.", b.String,
		func(e *arrayfile.Entry) *string { return &e.Name }),
	b.NewField("dtype", "The type of the stored elements, such as f32, bf16, i64 or bool.", b.String,
		func(e *arrayfile.Entry) *string { return &e.DType }),
	b.NewField("shape", "The sizes of the axes.", b.List(b.Int), func(e *arrayfile.Entry) *[]int { return &e.Shape }),
	b.NewField("names", `The names of the axes; "*" for one that has none.`, b.Strings,
		func(e *arrayfile.Entry) *[]string { return &e.Names }))

type tensorOrMap = b.Either[*tensor.Tensor, map[string]*tensor.Tensor]

// tensorFileFunctions declares the functions of the tensor module that read and write files.
func tensorFileFunctions(g *grants) []b.Member {
	return []b.Member{
		b.Func3("read", "Reads a table or a text file of embeddings, using every core. "+
			"The first text column labels the rows, and the header the columns.", g.readTensor,
			b.Caller, pathArg, tensorReadOptions.Arg("options"), tensorType).Example(`"table.csv"`),
		b.Func3("load", "Loads an array from npy, npz, safetensors or word2vec binary, known by content. "+
			"f16, bf16 and f32 give 32 bits, and all else 64.", g.loadTensor,
			b.Caller, pathArg, tensorLoadOptions.Arg("options"), tensorType).Example(`"table.safetensors"`),
		b.Func2("inspect", "Lists the arrays in a file by name, from its headers alone.", g.inspectArrays,
			b.Caller, pathArg, b.List(arrayEntryType)).Example(`"table.safetensors"`),
		b.Func2("metadata", "Gives the text by key in the header of a safetensors file. Other formats have none.",
			g.arrayMetadata, b.Caller, pathArg, b.Map(b.String)).Example(`"table.safetensors"`),
		b.Func4("save", "Replaces a file, all or nothing, as .npy, .npz, .safetensors, .bin, .vec or .csv by its ending. "+
			"npz and safetensors also take a map of tensors, and safetensors keeps names and labels.", g.saveTensors,
			b.Caller, pathArg, b.OneOf(tensorType, b.Map(tensorType)).Arg("tensors"), tensorSaveOptions.Arg("options"),
			b.Nothing,
		).Example(`"out.npz", {}`),
		b.Func4("convert", "Rewrites an array file or a table in the format that to ends in, all or nothing. "+
			"Arrays are copied as bytes, one at a time. Lists what the new file does not keep, and warnings about a table.",
			g.convertArrays, b.Caller, b.String.Arg("from"), b.String.Arg("to"), tensorConvertOptions.Arg("options"),
			b.Strings,
		).Example(`"table.safetensors", "out.npy"`),
	}
}

func (g *grants) readTensor(caller *b.Instance, path string, o tensorReading) (*tensor.Tensor, error) {
	return readOpened(g, caller, path, func(file io.Reader) (*tensor.Tensor, error) {
		table, err := arrayfile.ReadTable(tensorContext(caller), file, o.forTable(caller, path))
		asStandardInput(file).note(err != nil)
		return table, err
	})
}

func (g *grants) loadTensor(caller *b.Instance, path string, o tensorLoading) (*tensor.Tensor, error) {
	if o.replace != nil {
		o.Encoding, o.Replace = cmp.Or(o.Encoding, utf.UTF8), *o.replace
	}
	return readOpened(g, caller, path, func(file io.Reader) (*tensor.Tensor, error) {
		return arrayfile.Load(tensorContext(caller), file, path, o.LoadOptions)
	})
}

func (g *grants) inspectArrays(caller *b.Instance, path string) ([]arrayfile.Entry, error) {
	return readOpened(g, caller, path, func(file io.Reader) ([]arrayfile.Entry, error) {
		return arrayfile.Inspect(tensorContext(caller), file, path)
	})
}

func (g *grants) arrayMetadata(caller *b.Instance, path string) (map[string]string, error) {
	return readOpened(g, caller, path, func(file io.Reader) (map[string]string, error) {
		return arrayfile.Metadata(tensorContext(caller), file, path)
	})
}

func (g *grants) saveTensors(caller *b.Instance, path string, given tensorOrMap, o arrayfile.SaveOptions,
) (b.None, error) {
	writer, err := g.newWriter(caller, path, files.WriteOptions{})
	if err != nil {
		return b.None{}, err
	}
	if given.IsSecond {
		return finish(writer, o.SaveAll(tensorContext(caller), writer, path, given.Second))
	}
	return finish(writer, o.Save(tensorContext(caller), writer, path, given.First))
}

// convertArrays closes the input before the output takes effect, since Windows cannot replace an open file.
func (g *grants) convertArrays(caller *b.Instance, from, to string, o tensorReading) ([]string, error) {
	writer, err := g.newWriter(caller, to, files.WriteOptions{})
	if err != nil {
		return nil, err
	}
	warnings, err := readOpened(g, caller, from, func(file io.Reader) ([]string, error) {
		options := arrayfile.ConvertOptions{Entry: o.entry, TableOptions: o.forTable(caller, from)}
		if o.maxLine == 0 { // an array file would refuse the default as if the script had set it
			options.Rows.Lines.MaxLine = 0
		}
		warnings, err := arrayfile.Convert(tensorContext(caller), writer, to, file, from, options)
		asStandardInput(file).note(err != nil)
		return warnings, err
	})
	_, err = finish(writer, err)
	return warnings, err
}
