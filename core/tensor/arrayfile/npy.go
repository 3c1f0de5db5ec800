package arrayfile

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// numpyMaxRank is the most axes that NumPy 2 gives an array.
const numpyMaxRank = 64

// listNpy lists the array in a file, or the several that come of calling numpy.save again on one that is open.
func listNpy(ctx context.Context, file *io.SectionReader) (contents, error) {
	const memoryOfEach = 512
	var arrays []array
	for start := int64(0); start < file.Size(); {
		if err := reserveBytes(ctx, "the list of arrays", int64(len(arrays))*memoryOfEach); err != nil {
			return contents{}, err
		}
		next, size := describeNpy(ctx, streamOf(file, start, file.Size()-start), func(end int64) bool {
			magic := make([]byte, len(npyMagic))
			n, _ := file.ReadAt(magic, start+end)
			return n > 0 && strings.HasPrefix(npyMagic, string(magic[:n]))
		})
		arrays, start = append(arrays, next), start+size
	}
	if len(arrays) == 1 {
		return contents{arrays: arrays, nameless: true}, nil
	}
	for i := range arrays {
		arrays[i].Name = "arr_" + strconv.Itoa(i) // as numpy.savez would call it
	}
	return contents{arrays: arrays, usual: arrays[0].Name}, nil
}

// describeNpy reads the header at the start of source, and tells how much of source the array takes. That is all of
// it, unless isFollowed says that another array begins where this one ends.
func describeNpy(ctx context.Context, source stream, isFollowed func(end int64) bool) (_ array, size int64) {
	src, err := source.open()
	if err != nil {
		return array{damage: damaged("the header", err)}, source.size
	}
	defer func() { _ = src.Close() }()
	header, err := readNpyHeader(ctx, src, source.size)
	if err != nil {
		return array{damage: err}, source.size
	}
	described := array{Entry: newEntry("", header.name, header.shape)}
	if header.name == "object" {
		described.refusal = fault.New(fault.Format, "the array of objects is "+pickleRefusal+"save it with a numeric dtype")
	}
	if header.itemSize == unsized {
		return described, source.size
	}
	needed, ok := byteSize(header.shape, header.itemSize)
	if ok && needed < source.size-header.size && isFollowed(header.size+needed) {
		source.size = header.size + needed
	}
	described.damage = checkSize(header.shape, header.itemSize, source.size-header.size)
	described.packed = &elements{
		stream: source, offset: header.size, dtype: dtypes[header.name],
		shape: header.shape, bigEndian: header.bigEndian, fortran: header.fortran,
	}
	return described, source.size
}

// checkForNpy refuses an array that NumPy could not read.
func checkForNpy(a output) error {
	known := dtypes[a.DType]
	switch {
	case a.writeNpy != nil:
	case known.numpy == "" && known.decode != nil:
		return fault.New(fault.Argument, "NumPy has no type %s; save as .safetensors, or set `dtype` to \"f32\"", a.DType)
	case known.numpy == "":
		return fault.New(fault.Argument, "NumPy has no type %s; write .safetensors", fault.Quote(a.DType))
	case len(a.Shape) > numpyMaxRank:
		return fault.New(fault.Argument,
			"NumPy reads up to %d axes, and the tensor has %d; `flatten` some", numpyMaxRank, len(a.Shape))
	}
	return nil
}

// writeNpy writes an array that checkForNpy has passed.
func writeNpy(dst io.Writer, a output) error {
	if a.writeNpy != nil {
		return a.writeNpy(dst)
	}
	sizes := make([]string, len(a.Shape))
	for i, size := range a.Shape {
		sizes[i] = strconv.Itoa(size)
	}
	tuple := strings.Join(sizes, ", ")
	if len(sizes) == 1 {
		tuple += ","
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtypes[a.DType].numpy, tuple)
	// The format has the data begin at a multiple of 64 bytes, after a line end.
	const start = npyMagic + "\x01\x00"
	text += strings.Repeat(" ", 63-(len(start)+2+len(text))%64) + "\n"
	if _, err := dst.Write(append(little.AppendUint16([]byte(start), uint16(len(text))), text...)); err != nil {
		return err
	}
	return a.write(dst)
}
