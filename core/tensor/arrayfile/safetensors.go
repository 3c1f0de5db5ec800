package arrayfile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
)

const (
	// lengthSize is the size of the number that the file begins with, which is the length of the header.
	lengthSize = 8
	// longestSafetensorsHeader is the limit of the format's own library.
	longestSafetensorsHeader = 100_000_000
	metadataEntry            = "__metadata__"
)

// placement is what the header says of one array. The format is described in
// https://github.com/huggingface/safetensors#format.
type placement struct {
	DType   string  `json:"dtype"`
	Shape   []int   `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
	name    string
}

func (p *placement) UnmarshalJSON(object []byte) error {
	return decodeFields(object, map[string]any{"dtype": &p.DType, "shape": &p.Shape, "data_offsets": &p.Offsets})
}

func isSafetensors(head []byte) bool {
	return len(head) > lengthSize && little.Uint64(head) <= longestSafetensorsHeader &&
		bytes.HasPrefix(bytes.TrimLeft(head[lengthSize:], " \t\r\n"), []byte("{"))
}

func listSafetensors(ctx context.Context, file *io.SectionReader) (found contents, _ error) {
	header, err := readSafetensorsHeader(ctx, file)
	if err != nil {
		return found, err
	}
	placements, metadata, err := parseSafetensorsHeader(ctx, header)
	if err != nil {
		return found, damaged("the safetensors header", err)
	}
	start := int64(lengthSize + len(header))
	if err := checkPlacements(placements, file.Size()-start); err != nil {
		return found, err
	}
	stored, err := decodeAxes(metadata)
	if err != nil {
		return found, err
	}
	arrays := make([]array, len(placements))
	for i, p := range placements {
		if arrays[i], err = p.describe(streamOf(file, start+p.Offsets[0], p.Offsets[1]-p.Offsets[0])); err != nil {
			return found, inEntry(p.name, err)
		}
		if axes, ok := stored[p.name]; ok {
			axes.applyTo(&arrays[i])
		}
	}
	return contents{arrays: arrays, metadata: metadata}, nil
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

func parseSafetensorsHeader(ctx context.Context, header []byte) (all []placement, metadata map[string]string, _ error) {
	if !utf8.Valid(header) || !json.Valid(header) {
		return nil, nil, malformed("the safetensors header is not JSON in UTF-8")
	}
	err := eachField(header, func(name string, value *json.Decoder) (err error) {
		if name == metadataEntry {
			err = value.Decode(&metadata)
		} else {
			all = append(all, placement{name: name})
			err = value.Decode(&all[len(all)-1])
		}
		if err != nil {
			return malformed("the header's entry %s is not as safetensors defines it", fault.Quote(name))
		}
		return ctx.Err()
	})
	return all, metadata, err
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

func (p *placement) describe(data stream) (array, error) {
	entry := newEntry(p.name, strings.ToLower(p.DType), p.Shape)
	known, ok := dtypes[entry.DType]
	described := array{Entry: entry, packed: &elements{stream: data, dtype: known, shape: p.Shape}}
	if !ok {
		return described, nil
	}
	return described, checkSize(p.Shape, known.size, data.size)
}

// checkForSafetensors passes a type that is unknown here if it comes from safetensors, as floats of 4 and 6 bits do.
func checkForSafetensors(a output) error {
	if a.Name == metadataEntry {
		return fault.New(fault.Argument, "safetensors keeps the name %q for itself; choose another", metadataEntry)
	}
	if _, known := dtypes[a.DType]; !known && a.writeNpy != nil {
		return fault.New(fault.Argument, "safetensors has no type %s; write .npz or .npy", fault.Quote(a.DType))
	}
	return nil
}

func writeSafetensors(dst io.Writer, arrays []output, metadata map[string]string) error {
	// With the wider elements first, each is aligned for a reader that maps the file.
	slices.SortStableFunc(arrays, func(a, b output) int { return dtypes[b.DType].size - dtypes[a.DType].size })
	header, err := safetensorsHeader(arrays, metadata)
	if err != nil {
		return err
	}
	if _, err := dst.Write(append(little.AppendUint64(nil, uint64(len(header))), header...)); err != nil {
		return err
	}
	for _, a := range arrays {
		if err := a.write(dst); err != nil {
			return inEntry(a.Name, err)
		}
	}
	return nil
}

func safetensorsHeader(arrays []output, metadata map[string]string) ([]byte, error) {
	fields := map[string]any{}
	if metadata != nil {
		fields[metadataEntry] = metadata
	}
	var offset int64
	for _, a := range arrays {
		fields[a.Name] = placement{DType: strings.ToUpper(a.DType), Shape: a.Shape, Offsets: []int64{offset, offset + a.size}}
		offset += a.size
	}
	header, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	header = append(header, "       "[:-len(header)&7]...)
	if len(header) > longestSafetensorsHeader {
		return nil, fault.New(fault.Limit, "the names, labels and metadata take %d bytes, and safetensors allows %d; "+
			"save the labels in a file of their own", len(header), longestSafetensorsHeader)
	}
	return header, nil
}

var errObject = errors.New("not a JSON object with the expected fields")

// eachField calls use with each key of a JSON object, to decode its value. Decoding into a map would hide a repeated
// key, and into a struct would take the key DTYPE for dtype.
func eachField(object []byte, use func(key string, value *json.Decoder) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return errObject
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := use(key, decoder); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}

// decodeFields decodes the value of each key into the pointer that targets has for it, and passes over other keys.
// It refuses a known key that comes twice.
func decodeFields(object []byte, targets map[string]any) error {
	return eachField(object, func(key string, value *json.Decoder) error {
		target, known := targets[key]
		if !known {
			return value.Decode(new(json.RawMessage))
		}
		if target == nil {
			return errObject
		}
		targets[key] = nil
		return value.Decode(target)
	})
}
