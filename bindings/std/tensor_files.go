package std

import (
	"cmp"
	"io"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/tensor/arrayfile"
)

type tensorReading struct {
	rowReading
	names []string
}

var tensorReadOptions = b.Options("TensorReadOptions", append(
	tableFields(func(o *tensorReading) *rowReading { return &o.rowReading }),
	b.NewField("names", "The names of the two axes, in place of row and column.", b.Strings,
		func(o *tensorReading) *[]string { return &o.names }),
)...)

var tensorLoadOptions = b.Options("TensorLoadOptions",
	b.NewField("entry", "Which of several arrays to load.", b.String,
		func(o *arrayfile.LoadOptions) *string { return &o.Entry }),
	b.NewField("names", "A name for each axis, in place of those in the file.", b.Strings,
		func(o *arrayfile.LoadOptions) *[]string { return &o.Names }))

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
		b.Func3("save", "Replaces a file, all or nothing, as .npy, .npz, .safetensors, .bin, .vec or .csv by its ending. "+
			"npz and safetensors also take a map of tensors, and safetensors keeps names and labels.", g.saveTensors,
			b.Caller, pathArg, b.OneOf(tensorType, b.Map(tensorType)).Arg("tensors"), b.Nothing,
		).Example(`"out.npz", {}`),
	}
}

// readOpened gives read a file for as long as it runs.
func readOpened[R any](g *grants, caller *b.Instance, path string, read func(io.Reader) (R, error)) (R, error) {
	file, err := g.open(caller, path)
	if err != nil {
		var none R
		return none, err
	}
	result, err := read(file)
	return result, cmp.Or(err, file.Close())
}

func (g *grants) readTensor(caller *b.Instance, path string, o tensorReading) (*tensor.Tensor, error) {
	o.Lines = o.forFile(caller, path)
	return readOpened(g, caller, path, func(file io.Reader) (*tensor.Tensor, error) {
		options := arrayfile.TableOptions{Rows: o.Options, Names: o.names}
		table, err := arrayfile.ReadTable(tensorContext(caller), file, options)
		asStandardInput(file).note(err != nil)
		return table, err
	})
}

func (g *grants) loadTensor(caller *b.Instance, path string, o arrayfile.LoadOptions) (*tensor.Tensor, error) {
	return readOpened(g, caller, path, func(file io.Reader) (*tensor.Tensor, error) {
		return arrayfile.Load(tensorContext(caller), file, path, o)
	})
}

func (g *grants) inspectArrays(caller *b.Instance, path string) ([]arrayfile.Entry, error) {
	return readOpened(g, caller, path, func(file io.Reader) ([]arrayfile.Entry, error) {
		return arrayfile.Inspect(tensorContext(caller), file, path)
	})
}

func (g *grants) saveTensors(caller *b.Instance, path string, given tensorOrMap) (b.None, error) {
	writer, err := g.newWriter(caller, path, files.WriteOptions{})
	if err != nil {
		return b.None{}, err
	}
	if given.IsSecond {
		return finish(writer, arrayfile.SaveAll(tensorContext(caller), writer, path, given.Second))
	}
	return finish(writer, arrayfile.Save(tensorContext(caller), writer, path, given.First))
}
