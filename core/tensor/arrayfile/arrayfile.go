// Package arrayfile reads and writes tensors as files. [Load] and [Inspect] know npy, npz, safetensors and word2vec
// binary by their content, [ReadTable] reads text, and [Save] and [SaveAll] choose a format by a name's ending.
// Nothing in a file is ever run, and memory is bounded by [tensor.WithMaxBytes].
//
// A path given to these functions serves for errors and endings alone. They open and close no file.
package arrayfile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
)

// unnamed is the name of an axis that has none.
const unnamed = "*"

// Entry describes one array in a file.
type Entry struct {
	// Name is empty in npy and word2vec, which hold one array.
	Name string
	// DType is the type of the stored elements, such as "f32", "bf16", "i64", "u8" or "bool".
	DType string
	Shape []int
	// Names has the name of each axis, or "*".
	Names []string
}

// array is an entry whose header has been read, and whose values have not.
type array struct {
	Entry
	// load gives the values along the given axes, to which it adds any labels that the file has.
	load func(ctx context.Context, axes []tensor.Axis) (*tensor.Tensor, error)
}

func newEntry(name, dtype string, shape []int) Entry {
	return Entry{Name: name, DType: dtype, Shape: shape, Names: slices.Repeat([]string{unnamed}, len(shape))}
}

// Inspect lists the arrays in src, sorted by name, with those that Load would refuse for their type.
// It reads only headers if src is an io.Seeker and is not compressed as a whole.
func Inspect(ctx context.Context, src io.Reader, path string) ([]Entry, error) {
	arrays, err := list(ctx, src)
	if err != nil {
		return nil, inFile(ctx, path, err)
	}
	entries := make([]Entry, len(arrays))
	for i, found := range arrays {
		entries[i] = found.Entry
	}
	return entries, nil
}

// LoadOptions say what Load takes from a file.
type LoadOptions struct {
	// Entry picks one of several arrays. It may be empty if the file holds just one.
	Entry string
	// Names has a name for each axis, in place of those in the file. Labels are kept.
	Names []string
}

// Load reads one array. The types f16, bf16 and f32 give 32 bits, and all others 64.
// It reads no other array if src is an io.Seeker and is not compressed as a whole.
func Load(ctx context.Context, src io.Reader, path string, o LoadOptions) (_ *tensor.Tensor, err error) {
	defer func() { err = inFile(ctx, path, err) }()
	arrays, err := list(ctx, src)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(arrays, o.Entry)
	if err != nil {
		return nil, err
	}
	names := chosen.Names
	if o.Names != nil {
		names = o.Names
	}
	axes, err := namedAxes(names, chosen.Shape)
	if err != nil {
		return nil, inEntry(chosen.Name, err)
	}
	loaded, err := chosen.load(ctx, axes)
	return loaded, inEntry(chosen.Name, err)
}

func choose(arrays []array, entry string) (array, error) {
	if entry == "" && len(arrays) == 1 {
		return arrays[0], nil
	}
	names := make([]string, len(arrays))
	for i, found := range arrays {
		if found.Name == entry {
			return found, nil
		}
		names[i] = found.Name
	}
	switch {
	case len(arrays) == 0:
		return array{}, fault.New(fault.Format, "the file holds no array")
	case entry == "":
		return array{}, fault.New(fault.Argument,
			"the file holds %d arrays (%s); pick one with `entry`", len(arrays), firstFew(names))
	case len(arrays) == 1 && names[0] == "":
		return array{}, fault.New(fault.Argument, "the file holds one array, which has no name; leave out `entry`")
	}
	if nearest, found := fault.Nearest(entry, names); found {
		return array{}, fault.New(fault.Argument,
			"there is no entry %s; did you mean %s?", fault.Quote(entry), fault.Quote(nearest))
	}
	return array{}, fault.New(fault.Argument,
		"there is no entry %s; the file holds %s", fault.Quote(entry), firstFew(names))
}

func firstFew(names []string) string {
	const few = 5
	var quoted []string
	for _, name := range names[:min(len(names), few)] {
		quoted = append(quoted, fault.Quote(name))
	}
	if len(names) > few {
		quoted = append(quoted, "and more that `tensor.inspect` lists")
	}
	return strings.Join(quoted, ", ")
}

// namedAxes tries the names on an empty tensor, so that a bad one is refused before any value is read.
func namedAxes(names []string, shape []int) ([]tensor.Axis, error) {
	if len(names) != len(shape) {
		return nil, fault.New(fault.Mismatch,
			"`names` has length %d, but the shape is %v; give one name for each axis", len(names), shape)
	}
	axes := make([]tensor.Axis, len(shape))
	for i, name := range names {
		axes[i].Name = name
	}
	if len(axes) > 0 {
		if _, err := tensor.New(makeVector(64, 0, 0), slices.Clone(axes)...); err != nil {
			return nil, err
		}
	}
	for i, size := range shape {
		axes[i].Size = size
	}
	return axes, nil
}

// inFile gives an error its path. An ended context comes first, since a decoder may have reported it as damage.
func inFile(ctx context.Context, path string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		known = fault.New(fault.IO, "%v", err).Because(err)
	}
	if known.Path == "" {
		known.Path = path
	}
	return known
}

func inEntry(name string, err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok && name != "" {
		known.Message = "entry " + fault.Quote(name) + ": " + known.Message
	}
	return err
}

// malformed is for a file that its writer got wrong, or that was damaged since.
func malformed(format string, args ...any) *fault.Error {
	return fault.New(fault.Format, format+"; the file is damaged, so download or save it again", args...)
}

// damaged describes the failure of a decoder. One of the file under it stays as it is.
func damaged(what string, err error) error {
	if _, ok := errors.AsType[*fault.Error](err); ok {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return malformed("%s is cut off", what)
	}
	return malformed("%s cannot be read (%s)", what, fault.Quote(err.Error())).Because(err)
}

// reserveBytes holds headers, labels and buffers to the limit that values have.
func reserveBytes(ctx context.Context, what string, size int64) error {
	const kibibyte = 1 << 10
	_, err := tensor.Reserve(ctx, 64, int(size/kibibyte), kibibyte/8)
	if known, ok := errors.AsType[*fault.Error](err); ok && ctx.Err() == nil {
		return fault.New(known.Code, "%s would take %d bytes or more, which is past MaxBytes; "+
			"the host can raise that limit", what, size)
	}
	return err
}
