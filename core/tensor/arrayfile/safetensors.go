package arrayfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
)

const (
	// lengthSize is the size of the number that the file begins with, which is the length of the header.
	lengthSize = 8
	// longestSafetensorsHeader is the limit of the format's own library.
	longestSafetensorsHeader = 100_000_000
	metadataEntry            = "__metadata__"
)

// placement is what the header says of one array.
type placement struct {
	DType   string  `json:"dtype"`
	Shape   []int   `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
	name    string
}

func isSafetensors(head []byte) bool {
	return len(head) > lengthSize && little.Uint64(head) <= longestSafetensorsHeader && head[lengthSize] == '{'
}

func listSafetensors(ctx context.Context, file *io.SectionReader) ([]array, error) {
	header, err := readSafetensorsHeader(ctx, file)
	if err != nil {
		return nil, err
	}
	placements, metadata, err := parseSafetensorsHeader(ctx, header)
	if err != nil {
		return nil, damaged("the safetensors header", err)
	}
	start := int64(lengthSize + len(header))
	if err := checkPlacements(placements, file.Size()-start); err != nil {
		return nil, err
	}
	stored, err := decodeMetadata(metadata)
	if err != nil {
		return nil, err
	}
	arrays := make([]array, len(placements))
	for i, p := range placements {
		if arrays[i], err = p.describe(io.NewSectionReader(file, start+p.Offsets[0], p.size())); err != nil {
			return nil, inEntry(p.name, err)
		}
		if axes, ok := stored[p.name]; ok {
			axes.applyTo(&arrays[i])
		}
	}
	return arrays, nil
}

func readSafetensorsHeader(ctx context.Context, file *io.SectionReader) ([]byte, error) {
	src := whole(file)
	var field [lengthSize]byte
	if _, err := io.ReadFull(src, field[:]); err != nil {
		return nil, damaged("the header", err)
	}
	length := little.Uint64(field[:])
	if length > uint64(file.Size()-lengthSize) {
		return nil, malformed("the safetensors header is cut off: it claims %d bytes, and the file has %d",
			length, file.Size())
	}
	if length > longestSafetensorsHeader {
		return nil, malformed("the header claims %d bytes, and safetensors allows %d", length, longestSafetensorsHeader)
	}
	if err := reserveBytes(ctx, "the header", int64(length)); err != nil {
		return nil, err
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(src, header); err != nil {
		return nil, damaged("the header", err)
	}
	return header, nil
}

// parseSafetensorsHeader goes key by key, since decoding into a map would hide a repeated name.
func parseSafetensorsHeader(ctx context.Context, header []byte) (all []placement, metadata map[string]string, _ error) {
	if !json.Valid(header) {
		return nil, nil, malformed("the safetensors header is not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(header))
	if _, err := decoder.Token(); err != nil {
		return nil, nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		name, _ := key.(string)
		if name == metadataEntry {
			err = decoder.Decode(&metadata)
		} else {
			all = append(all, placement{name: name})
			err = decoder.Decode(&all[len(all)-1])
		}
		if err != nil {
			return nil, nil, malformed("the header's entry %s is not as safetensors defines it", fault.Quote(name))
		}
	}
	return all, metadata, nil
}

// checkPlacements demands, as the format does, that the arrays fill the data with no gap and no overlap.
func checkPlacements(placements []placement, dataSize int64) error {
	for _, p := range placements {
		if p.DType == "" || p.Shape == nil || len(p.Shape) > dimname.MaxRank || len(p.Offsets) != 2 ||
			p.Offsets[1] < p.Offsets[0] || slices.ContainsFunc(p.Shape, func(size int) bool { return size < 0 }) {
			return inEntry(p.name, malformed("the header does not give a valid type, shape and pair of offsets"))
		}
	}
	slices.SortFunc(placements, func(a, b placement) int { return slices.Compare(a.Offsets, b.Offsets) })
	var end int64
	for _, p := range placements {
		if p.Offsets[0] != end {
			return inEntry(p.name, malformed("its data begins at %d, where %d was due", p.Offsets[0], end))
		}
		end = p.Offsets[1]
	}
	if end > dataSize {
		return malformed("the data is cut off: the header claims %d bytes, and there are %d", end, dataSize)
	}
	if end < dataSize {
		return malformed("the header claims %d bytes of data, but there are %d", end, dataSize)
	}
	return nil
}

func (p *placement) size() int64 { return p.Offsets[1] - p.Offsets[0] }

func (p *placement) describe(data *io.SectionReader) (array, error) {
	entry := newEntry(p.name, strings.ToLower(p.DType), p.Shape)
	known, ok := dtypes[entry.DType]
	if !ok {
		return array{entry, refusedType(entry.DType)}, nil
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(whole(data)), nil }
	packed := &elements{stream: stream{open: open, size: p.size()}, dtype: known, shape: p.Shape}
	return array{entry, packed.load}, checkSize(p.Shape, known.size, p.size())
}

func writeSafetensors(dst io.Writer, tensors map[string]*tensor.Tensor) error {
	if _, taken := tensors[metadataEntry]; taken {
		return fault.New(fault.Argument, "safetensors keeps the name %q for itself; choose another", metadataEntry)
	}
	// With the wider elements first, each is aligned for a reader that maps the file.
	names := slices.SortedFunc(maps.Keys(tensors), func(a, b string) int {
		return cmp.Or(tensors[b].Bits()-tensors[a].Bits(), strings.Compare(a, b))
	})
	header, err := safetensorsHeader(names, tensors)
	if err != nil {
		return err
	}
	if _, err := dst.Write(append(little.AppendUint64(nil, uint64(len(header))), header...)); err != nil {
		return err
	}
	for _, name := range names {
		if err := writeElements(dst, tensors[name].Values()); err != nil {
			return err
		}
	}
	return nil
}

func safetensorsHeader(names []string, tensors map[string]*tensor.Tensor) ([]byte, error) {
	metadata, err := encodeMetadata(tensors)
	if err != nil {
		return nil, err
	}
	fields := map[string]any{metadataEntry: metadata}
	var offset int64
	for _, name := range names {
		t := tensors[name]
		end := offset + int64(t.Values().Len())*int64(t.Bits()/8)
		fields[name] = placement{DType: "F" + strconv.Itoa(t.Bits()), Shape: shapeOf(t), Offsets: []int64{offset, end}}
		offset = end
	}
	header, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	header = append(header, "       "[:-len(header)&7]...)
	if len(header) > longestSafetensorsHeader {
		return nil, fault.New(fault.Limit, "the names and labels take %d bytes, and safetensors allows %d; "+
			"save the labels in a file of their own", len(header), longestSafetensorsHeader)
	}
	return header, nil
}
