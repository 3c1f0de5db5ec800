package arrayfile

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/sys/compression"
)

// format is a kind of file to write. It has either writeTensor, or check and writeArrays.
type format struct {
	writeTensor func(io.Writer, *tensor.Tensor) error
	// onlyType is the type that writeTensor stores, or empty for text.
	onlyType string
	// labelledAxes is how many axes, from the first, keep their labels in writeTensor.
	labelledAxes int

	// check refuses an array that the format cannot hold, before any is written.
	check       func(output) error
	writeArrays func(dst io.Writer, arrays []output, metadata map[string]string) error
	// loneEntry is what a format that holds several arrays calls one without a name.
	loneEntry string
	// annotated says that the format keeps metadata, names and labels.
	annotated bool
}

var formats = map[string]format{
	".npy": {check: checkForNpy, writeArrays: func(dst io.Writer, only []output, _ map[string]string) error {
		return writeNpy(dst, only[0])
	}},
	".npz":         {check: checkForNpy, writeArrays: writeNpz, loneEntry: "arr_0"},
	".safetensors": {check: checkForSafetensors, writeArrays: writeSafetensors, loneEntry: "tensor", annotated: true},
	".bin":         {writeTensor: writeWord2vecBinary, labelledAxes: 1, onlyType: "f32"},
	".vec":         {writeTensor: writeWord2vecText, labelledAxes: 1},
	".csv":         {writeTensor: writeCSV, labelledAxes: 2},
}

func formatOf(path string) (format, error) {
	known, ok := formats[compression.InnerSuffix(path)]
	if outer := compression.BySuffix(filepath.Ext(path)); !ok || outer != compression.None && !outer.Writable() {
		return known, fault.New(fault.Argument,
			"the name chooses the format, and must end in .npy, .npz, .safetensors, .bin, .vec or .csv")
	}
	return known, nil
}

// output is an array that is about to be written. Its values are read or encoded only then.
type output struct {
	Entry
	axes storedAxes // nil if it has no names and no labels
	size int64      // of its elements, in bytes
	// write writes the elements, little-endian and with the last axis fastest.
	write func(io.Writer) error
	// writeNpy is set for an array that comes from an npy file, and copies that file as it is.
	writeNpy func(io.Writer) error
}

// SaveOptions say how tensors are stored. The zero value gives each its own type, and adds no metadata.
type SaveOptions struct {
	// DType is the type of the stored elements, such as "f16" or "i32". Floats are rounded to nearest even. A number
	// past the type's range is refused, and so is a fraction for an integer type.
	DType string
	// Metadata goes into the header of a safetensors file. The other formats refuse any.
	Metadata map[string]string
}

// Save writes t, in the type of its DType, in the format that path ends in: .npy, .npz, .safetensors, .bin, .vec or
// .csv. A further .gz, .zst or .xz is passed over, since compressing is the job of dst. So is dropping the output after
// an error: a writer from the package files does both.
func Save(ctx context.Context, dst io.Writer, path string, t *tensor.Tensor) error {
	return SaveOptions{}.Save(ctx, dst, path, t)
}

// SaveAll is Save for tensors by name, which .npz and .safetensors can hold.
func SaveAll(ctx context.Context, dst io.Writer, path string, tensors map[string]*tensor.Tensor) error {
	return SaveOptions{}.SaveAll(ctx, dst, path, tensors)
}

// Save is the function [Save] with these options.
func (o SaveOptions) Save(ctx context.Context, dst io.Writer, path string, t *tensor.Tensor) (err error) {
	defer func() { err = inFile(ctx, path, err) }()
	chosen, err := o.formatOf(path)
	if err != nil {
		return err
	}
	if chosen.writeTensor != nil {
		return buffered(ctx, dst, func(dst io.Writer) error { return chosen.writeTensor(dst, t) })
	}
	return o.save(ctx, dst, chosen, map[string]*tensor.Tensor{chosen.loneEntry: t})
}

// SaveAll is the function [SaveAll] with these options.
func (o SaveOptions) SaveAll(ctx context.Context, dst io.Writer, path string, all map[string]*tensor.Tensor) error {
	chosen, err := o.formatOf(path)
	_, blank := all[""]
	switch {
	case err != nil:
	case chosen.loneEntry == "":
		err = fault.New(fault.Argument, "only .npz and .safetensors hold a map of tensors; save one, or use those")
	case blank:
		err = badEntryName("")
	default:
		err = o.save(ctx, dst, chosen, all)
	}
	return inFile(ctx, path, err)
}

// formatOf refuses the options that the format cannot obey.
func (o SaveOptions) formatOf(path string) (format, error) {
	chosen, err := formatOf(path)
	switch {
	case err != nil:
	case len(o.Metadata) > 0 && !chosen.annotated:
		err = fault.New(fault.Argument, "only .safetensors holds metadata; use that, or leave out `metadata`")
	case chosen.writeTensor != nil && o.DType != "" && o.DType != chosen.onlyType:
		err = fault.New(fault.Argument, "%s holds only %s; leave out `dtype`, or save as .safetensors, .npy or .npz",
			compression.InnerSuffix(path), cmp.Or(chosen.onlyType, "text"))
	case o.DType != "":
		_, err = savedType(o.DType)
	}
	return chosen, cmp.Or(err, checkMetadata(o.Metadata))
}

func (o SaveOptions) save(ctx context.Context, dst io.Writer, chosen format, tensors map[string]*tensor.Tensor) error {
	var arrays []output
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		next, err := outputOf(name, tensors[name], cmp.Or(o.DType, tensors[name].DType()))
		if err != nil {
			return inEntry(name, err)
		}
		arrays = append(arrays, next)
	}
	if len(o.Metadata) == 0 {
		o.Metadata = nil // so that the header has no empty map of it
	}
	return chosen.write(ctx, dst, arrays, o.Metadata)
}

// write stores the names and labels of the arrays in the metadata, unless that has them already.
func (f format) write(ctx context.Context, dst io.Writer, arrays []output, metadata map[string]string) (err error) {
	for _, a := range arrays {
		if !utf8.ValidString(a.Name) || strings.ContainsRune(a.Name, 0) {
			return badEntryName(a.Name)
		}
		if err := f.check(a); err != nil {
			return inEntry(a.Name, err)
		}
	}
	if _, present := metadata[metadataKey]; f.annotated && !present {
		if metadata, err = withAxes(metadata, arrays); err != nil {
			return err
		}
	}
	return buffered(ctx, dst, func(dst io.Writer) error { return f.writeArrays(dst, arrays, metadata) })
}

func badEntryName(name string) error {
	return fault.New(fault.Argument, "%s cannot name an entry; use UTF-8 text that is not empty", fault.Quote(name))
}

func outputOf(name string, t *tensor.Tensor, typeName string) (output, error) {
	stored, err := savedType(typeName)
	values := t.Values()
	write := func(dst io.Writer) error {
		var buffer []byte
		for first := 0; first < values.Len(); first += chunkSize / stored.size {
			part, done := values.Slice(first, min(first+chunkSize/stored.size, values.Len())), 0
			if buffer, done = stored.appendEncoded(buffer[:0], part); done < part.Len() {
				return fault.New(fault.Number, "%s cannot hold the value %s, which comes after %d others; "+
					"change it, or set `dtype` to a type that can, such as \"f%d\"",
					typeName, floats.Format(nil, part.Slice(done, done+1), "", 0), first+done, values.Bits())
			}
			if _, err := dst.Write(buffer); err != nil {
				return err
			}
		}
		return nil
	}
	return output{
		Entry: Entry{Name: name, DType: typeName, Shape: shapeOf(t)}, axes: storedAxesOf(t.Axes()),
		size: int64(values.Len()) * int64(stored.size), write: write,
	}, err
}

func buffered(ctx context.Context, dst io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(stoppableWriter{ctx, dst}, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

type stoppableWriter struct {
	ctx context.Context
	dst io.Writer
}

func (w stoppableWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.dst.Write(p)
}

func shapeOf(t *tensor.Tensor) []int {
	shape := []int{}
	for _, axis := range t.Axes() {
		shape = append(shape, axis.Size)
	}
	return shape
}
