// Package arrayfile reads and writes tensors as files. [Load] and [Inspect] know npy, npz, safetensors and word2vec
// binary by their content, [ReadTable] reads text, and [Save], [SaveAll] and [Convert] choose a format by a name's
// ending. Nothing in a file is ever run, and memory is bounded by [tensor.WithMaxBytes].
//
// A path given to these functions serves for errors and endings alone. They open and close no file.
//
// For those who read the source: detect.go picks the format, and each format has the files of its name. Reading the
// headers gives the arrays of arrayfile.go, whose bytes elements.go streams and dtype.go decodes. save.go, convert.go
// and table.go have Save, Convert and ReadTable.
package arrayfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/textutil"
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

// array is an entry whose header has been read, and whose values have not. packed or words says where they are; both
// are nil if the size of the values is unknown.
type array struct {
	Entry
	packed *elements
	words  *word2vec
	stored storedAxes
	// refusal says why the array can be listed but not loaded, and damage why it cannot even be listed. Neither keeps
	// the others in its file from loading.
	refusal, damage error
}

// contents is what the headers of a file say.
type contents struct {
	arrays   []array // in the order of their data
	nameless bool    // the format has one array, and no name for it
	usual    string  // the one of several that is meant if none is picked
	metadata map[string]string
	// otherMembers names the files in an archive that are not arrays.
	otherMembers []string
}

// damage returns the error of the first damaged array, or nil.
func (c contents) damage() error {
	for _, a := range c.arrays {
		if a.damage != nil {
			return inEntry(a.Name, a.damage)
		}
	}
	return nil
}

func newEntry(name, dtype string, shape []int) Entry {
	return Entry{Name: name, DType: dtype, Shape: shape, Names: slices.Repeat([]string{unnamed}, len(shape))}
}

// Inspect lists the arrays in src, sorted by name, with those that Load would refuse for their type.
// It reads only headers if src is an io.Seeker and is not compressed as a whole.
func Inspect(ctx context.Context, src io.Reader, path string) ([]Entry, error) {
	found, err := list(ctx, src)
	if err = cmp.Or(err, found.damage()); err != nil {
		return nil, inFile(ctx, path, err)
	}
	entries := make([]Entry, len(found.arrays))
	for i, a := range found.arrays {
		entries[i] = a.Entry
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// LoadOptions say what Load takes from a file.
type LoadOptions struct {
	// Entry picks one of several arrays. It may be empty if the file holds just one.
	Entry string
	// Names has a name for each axis, in place of those in the file. Labels are kept.
	Names []string
	// Encoding is that of the words in a word2vec file, and Replace puts U+FFFD for their bad bytes instead of failing.
	// With neither, the labels are the bytes of the words, whatever those are.
	Encoding utf.Encoding
	Replace  bool
}

// Load reads one array. The types f16, bf16 and f32 give 32 bits, and all others 64. The tensor's DType is the stored
// one. Load reads no other array if src is an io.Seeker and is not compressed as a whole.
func Load(ctx context.Context, src io.Reader, path string, o LoadOptions) (_ *tensor.Tensor, err error) {
	defer func() { err = inFile(ctx, path, err) }()
	found, err := list(ctx, src)
	if err != nil {
		return nil, err
	}
	chosen, err := found.choose(cmp.Or(o.Entry, found.usual))
	if err != nil {
		return nil, err
	}
	loaded, err := chosen.load(ctx, o)
	return loaded, inEntry(chosen.Name, err)
}

func (a array) load(ctx context.Context, o LoadOptions) (*tensor.Tensor, error) {
	if err := cmp.Or(a.damage, a.refusal); err != nil {
		return nil, err
	}
	axes, err := a.axes(o)
	switch {
	case err != nil:
		return nil, err
	case a.words != nil:
		return a.words.load(ctx, axes, o)
	case a.packed == nil || a.packed.dtype.decode == nil:
		return nil, refusedType(a.DType)
	}
	loaded, err := a.packed.load(ctx, axes)
	if err != nil {
		return nil, err
	}
	return loaded.WithDType(a.DType), nil
}

func refusedType(name string) error {
	return fault.New(fault.Format, "the elements have the type %s, which is not read; save them as float32 or float64",
		fault.Quote(name))
}

// axes gives the names that the options or else the file have, with the labels that are in its header.
func (a array) axes(o LoadOptions) ([]tensor.Axis, error) {
	if a.words == nil && (o.Encoding != utf.Auto || o.Replace) {
		return nil, fault.New(fault.Argument, "only the words of word2vec are decoded; leave out `encoding` and `errors`")
	}
	if o.Names == nil {
		o.Names = a.Names
	}
	axes, err := namedAxes(o.Names, a.Shape)
	if err != nil {
		return nil, err
	}
	for i, stored := range a.stored {
		axes[i].Labels = stored.Labels
	}
	return axes, nil
}

func (c contents) choose(entry string) (array, error) {
	if entry == "" && len(c.arrays) == 1 {
		return c.arrays[0], nil
	}
	if at := slices.IndexFunc(c.arrays, func(a array) bool { return a.Name == entry }); at >= 0 {
		return c.arrays[at], nil
	}
	switch {
	case len(c.arrays) == 0:
		return array{}, fault.New(fault.Format, "the file holds no array")
	case entry == "":
		return array{}, fault.New(fault.Argument,
			"the file holds %d arrays (%s); pick one with `entry`", len(c.arrays), c.firstFew())
	case c.nameless:
		return array{}, fault.New(fault.Argument, "the file holds one array, which has no name; leave out `entry`")
	}
	if nearest, found := fault.Nearest(entry, c.names()); found {
		return array{}, fault.New(fault.Argument,
			"there is no entry %s; did you mean %s?", fault.Quote(entry), fault.Quote(nearest))
	}
	return array{}, fault.New(fault.Argument, "there is no entry %s; the file holds %s", fault.Quote(entry), c.firstFew())
}

// names returns the names of the arrays, sorted.
func (c contents) names() []string {
	names := make([]string, len(c.arrays))
	for i, a := range c.arrays {
		names[i] = a.Name
	}
	slices.Sort(names)
	return names
}

func (c contents) firstFew() string { return firstFew(c.names(), "more that `inspect` lists") }

func firstFew(names []string, rest string) string {
	const few = 5
	return textutil.QuoteFirst(names, few, ", and "+rest)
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
		if _, err := tensor.New(floats.Make(64, 0, 0), slices.Clone(axes)...); err != nil {
			return nil, err
		}
	}
	for i, size := range shape {
		axes[i].Size = size
	}
	return axes, nil
}

// inFile sets the path of an error. If the context has ended it returns that error instead, since a decoder may have
// reported the interruption as damaged data.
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

// damaged turns the failure of a decoder into an error about the file. An error of the file itself, such as a failed
// read, is returned as it is.
func damaged(what string, err error) error {
	if _, ok := errors.AsType[*fault.Error](err); ok {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return malformed("%s is cut off", what)
	}
	return malformed("%s cannot be read (%s)", what, fault.Quote(err.Error())).Because(err)
}

// reserveBytes applies the limit on a tensor's size to headers, labels and buffers too.
func reserveBytes(ctx context.Context, what string, size int64) error {
	if size > int64(number.MaxBytes(ctx)) && ctx.Err() == nil {
		return fault.New(fault.Limit, "%s would take %d bytes or more, which is past MaxBytes; "+
			"the host can raise that limit", what, size)
	}
	return ctx.Err()
}
