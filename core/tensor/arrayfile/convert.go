package arrayfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/sys/compression"
)

// ConvertOptions say what Convert takes from its input.
type ConvertOptions struct {
	// Entry picks one of several arrays. By default all are converted.
	Entry string
	// TableOptions say how text is read. Their Names serve for any one array, and their encoding for the words of a
	// word2vec file. An array file refuses the rest.
	TableOptions
}

// Convert rewrites src, an array file or text that ReadTable takes, in the format that to ends in. It returns a warning
// for each thing that the output does not keep, and for each guess about a table's layout. The paths serve as in
// [Save].
//
// Between npy, npz and safetensors the bytes of each array are copied, a piece at a time, so no number changes and
// types that Load refuses pass too. Only an array in Fortran order is held in memory, on its way to safetensors. Input
// that cannot seek, or whose name ends in .csv, .tsv, .txt or .vec, is always read as text.
func Convert(ctx context.Context, dst io.Writer, to string, src io.Reader, from string, o ConvertOptions,
) (warnings []string, err error) {
	target, err := formatOf(to)
	if err != nil {
		return nil, inFile(ctx, to, err)
	}
	o.Rows.Lines.Path = from
	c := conversion{ctx: ctx, dst: dst, to: to, from: from, target: target, ConvertOptions: o}
	if err := c.run(src); err != nil {
		return nil, inFile(ctx, from, err)
	}
	return c.warnings, nil
}

type conversion struct {
	ConvertOptions
	ctx      context.Context
	dst      io.Writer
	to, from string
	target   format
	warnings []string
	warned   map[string]bool
}

func (c *conversion) run(src io.Reader) error {
	ending := compression.InnerSuffix(c.from)
	if slices.Contains([]string{".csv", ".tsv", ".txt", ".vec"}, ending) {
		return c.fromText(src)
	}
	file, seeks := seekable(c.ctx, src)
	if !seeks {
		return c.fromText(src)
	}
	found, release, err := listStreaming(c.ctx, file)
	defer release()
	if err == nil {
		return c.fromArrays(found)
	}
	asArray, ok := errors.AsType[*fault.Error](err)
	if _, isArrayName := formats[ending]; !ok || asArray.Code != fault.Format || isArrayName {
		return err
	}
	// Text can begin as an array file does by chance, so it is tried as a table. If that fails too, the error about the
	// array file is the more useful one, unless the file looked like text.
	if textErr := c.fromText(whole(file)); textErr == nil || errors.Is(err, errText) {
		return textErr
	}
	return err
}

func (c *conversion) fromText(src io.Reader) error {
	if c.Entry != "" {
		return fault.New(fault.Argument, "the file is read as text, which has no entries; leave out `entry`")
	}
	c.Rows.Lines.MaxLine = cmp.Or(c.Rows.Lines.MaxLine, min(lines.DefaultMaxLine, number.MaxBytes(c.ctx)))
	if c.target.onlyType == "f32" {
		c.Rows.Bits = cmp.Or(c.Rows.Bits, 32)
	}
	t, layout, err := readTable(c.ctx, src, c.TableOptions)
	if err != nil {
		return err
	}
	for _, warning := range layout.Doubts {
		c.warnings = append(c.warnings, c.from+": "+warning)
	}
	for i := 1; i < len(layout.LabelColumns); i++ {
		c.warn("drops the text %s; only the first gives labels", textColumnName(layout, i))
	}
	c.warnOfAxes(t.Axes(), c.Names != nil)
	return Save(c.ctx, c.dst, c.to, t)
}

func (c *conversion) fromArrays(found contents) error {
	chosen, err := c.choose(found)
	if err != nil {
		return err
	}
	metadata := found.metadata
	if _, stored := metadata[metadataKey]; stored && (c.Entry != "" || c.Names != nil) {
		metadata = withoutAxes(metadata) // The names and labels are stored anew.
	}
	if others := withoutAxes(metadata); len(others) > 0 && !c.target.annotated {
		c.warn("drops the metadata %s, which .safetensors would keep", firstFew(slices.Sorted(maps.Keys(others)), "more"))
	}
	if len(found.otherMembers) > 0 && c.Entry == "" {
		c.warn("drops what is not an array in the archive: %s", firstFew(found.otherMembers, "more"))
	}
	if c.target.writeTensor != nil || chosen[0].words != nil {
		return c.throughTensor(chosen[0])
	}
	arrays := make([]output, len(chosen))
	for i, a := range chosen {
		if arrays[i], err = c.copyOf(a); err != nil {
			return inEntry(a.Name, err)
		}
	}
	if found.nameless {
		arrays[0].Name = c.target.loneEntry
	}
	return inFile(c.ctx, c.to, c.target.write(c.ctx, c.dst, arrays, metadata))
}

// choose gives the arrays to convert, which are at least one, and refuses options that do not suit them.
func (c *conversion) choose(found contents) ([]array, error) {
	if option := c.textOption(); option != "" {
		return nil, fault.New(fault.Argument, "the file is not text; leave out `%s`", option)
	}
	if c.Entry != "" || len(found.arrays) < 2 {
		only, err := found.choose(c.Entry)
		return []array{only}, cmp.Or(err, inEntry(only.Name, only.damage))
	}
	if c.Names != nil || c.target.loneEntry == "" {
		limit := c.to + " can hold one"
		if c.target.loneEntry != "" {
			limit = "`names` is for one"
		}
		return nil, fault.New(fault.Argument, "the file holds %d arrays (%s), and %s; pick it with `entry`",
			len(found.arrays), found.firstFew(), limit)
	}
	return found.arrays, found.damage()
}

// textOption names an option that is set and that only text can obey, if there is one. It goes by reflection so that
// no new option of tables is ever ignored here.
func (c *conversion) textOption() string {
	o := c.Rows
	o.Lines = lines.Options{}
	switch reading := c.Rows.Lines; {
	case c.Raw:
		return "raw"
	case reading.Delimiter != "":
		return "delimiter"
	case reading.MaxLine != 0:
		return "max_line"
	case reading.Range != nil:
		return "start` and `stop"
	case o.LabelColumns != nil:
		return "label_columns"
	}
	for field, value := range reflect.ValueOf(o).Fields() {
		if !value.IsZero() {
			return strings.ToLower(field.Name)
		}
	}
	return ""
}

func (c *conversion) loadOptions() LoadOptions {
	return LoadOptions{Names: c.Names, Encoding: c.Rows.Lines.Encoding, Replace: c.Rows.Lines.Replace}
}

// throughTensor converts an array to or from a format whose values are not one block of bytes.
func (c *conversion) throughTensor(a array) error {
	t, err := a.load(c.ctx, c.loadOptions())
	if err != nil {
		return inEntry(a.Name, err)
	}
	c.warnOfAxes(t.Axes(), true)
	if only := c.target.onlyType; only != "" && only != a.DType {
		verb := "rounds"
		if dtypes[a.DType].size < dtypes[only].size {
			verb = "widens"
		}
		c.warn("%s %s to %s", verb, a.DType, only)
	}
	return Save(c.ctx, c.dst, c.to, t)
}

// copyOf gives an array that is written straight from the input.
func (c *conversion) copyOf(a array) (output, error) {
	axes, err := a.axes(c.loadOptions())
	if err != nil {
		return output{}, err
	}
	if a.packed == nil {
		return output{}, cmp.Or(a.refusal, refusedType(a.DType))
	}
	c.warnOfAxes(axes, true)
	data := a.packed
	copied := output{Entry: a.Entry, axes: storedAxesOf(axes), size: data.size - data.offset}
	// An error of reading keeps the path of the input, though it comes out through the writer of the output.
	fromInput := func(write func(context.Context, func([]byte) error) error) func(io.Writer) error {
		return func(dst io.Writer) error {
			return inFile(c.ctx, c.from, write(c.ctx, func(chunk []byte) error {
				_, err := dst.Write(chunk)
				return inFile(c.ctx, c.to, err)
			}))
		}
	}
	copied.write = fromInput(data.inRowOrder)
	switch {
	case data.offset > 0:
		copied.writeNpy = fromInput(data.verbatim)
	case !c.target.annotated && data.dtype.numpy == "" && data.dtype.decode != nil:
		copied.DType, copied.write = "f"+strconv.Itoa(data.dtype.bits), fromInput(data.widened)
		c.warn("widens %s to %s, since NumPy has no such type; .safetensors would keep it", a.DType, copied.DType)
	}
	return copied, nil
}

// warnOfAxes warns of the names and labels that the target cannot keep. ownNames is false if the names are only the
// defaults of a table, whose loss needs no warning.
func (c *conversion) warnOfAxes(axes []tensor.Axis, ownNames bool) {
	if c.target.annotated {
		return
	}
	if ownNames && slices.ContainsFunc(axes, func(a tensor.Axis) bool { return a.Name != unnamed }) {
		c.warn("drops the names of the axes, which .safetensors would keep")
	}
	for i, axis := range axes {
		if i >= c.target.labelledAxes && axis.Labels != nil {
			if axis.Name == unnamed {
				axis.Name = "axis " + strconv.Itoa(i+1)
			}
			c.warn("drops the labels of %s, which .safetensors would keep", axis.Name)
		}
	}
}

// warn adds a warning about the output, unless another array has given the same one.
func (c *conversion) warn(format string, args ...any) {
	if c.warned == nil {
		c.warned = map[string]bool{}
	}
	if warning := c.to + " " + fmt.Sprintf(format, args...); !c.warned[warning] {
		c.warnings, c.warned[warning] = append(c.warnings, warning), true
	}
}
