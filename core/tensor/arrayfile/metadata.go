package arrayfile

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
)

// The key and version of the names and labels in a safetensors file. docs/array-files.md describes the format.
const (
	metadataKey     = "sennit"
	metadataVersion = 1
)

// Metadata reads what a safetensors file says about itself, apart from the names and labels of its axes. The other
// formats have none, and give an empty map.
func Metadata(ctx context.Context, src io.Reader, path string) (map[string]string, error) {
	found, err := list(ctx, src)
	if err != nil {
		return nil, inFile(ctx, path, err)
	}
	return withoutAxes(found.metadata), nil
}

func withoutAxes(metadata map[string]string) map[string]string {
	others := map[string]string{}
	maps.Copy(others, metadata)
	delete(others, metadataKey)
	return others
}

// checkMetadata refuses what a caller's metadata could not be read back as.
func checkMetadata(metadata map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key == metadataKey {
			return fault.New(fault.Argument, "the key %q of `metadata` is kept for names and labels; choose another", key)
		}
		if !utf8.ValidString(key) || !utf8.ValidString(metadata[key]) {
			return fault.New(fault.Encoding, "the key %s of `metadata`, or its value, is not UTF-8, which safetensors "+
				"demands; decode it first", fault.Quote(key))
		}
	}
	return nil
}

type storedAxis struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels,omitzero"`
}

func (a *storedAxis) UnmarshalJSON(object []byte) error {
	return decodeFields(object, map[string]any{"name": &a.Name, "labels": &a.Labels})
}

type storedAxes []storedAxis

// storedAxesOf gives nil if there is no name and no label to store.
func storedAxesOf(axes []tensor.Axis) storedAxes {
	if !slices.ContainsFunc(axes, func(a tensor.Axis) bool { return a.Name != unnamed || a.Labels != nil }) {
		return nil
	}
	stored := make(storedAxes, len(axes))
	for i, axis := range axes {
		stored[i] = storedAxis{axis.Name, axis.Labels}
	}
	return stored
}

// withAxes gives the metadata with the names and labels of the arrays, if they have any.
func withAxes(metadata map[string]string, arrays []output) (map[string]string, error) {
	all := map[string]storedAxes{}
	for _, a := range arrays {
		for _, axis := range a.axes {
			if err := checkUTF8(axis.Name, axis.Labels); err != nil {
				return nil, err
			}
			all[a.Name] = a.axes
		}
	}
	if len(all) == 0 {
		return metadata, nil
	}
	text, err := json.Marshal(struct {
		Version int                   `json:"version"`
		Axes    map[string]storedAxes `json:"axes"`
	}{metadataVersion, all})
	extended := map[string]string{metadataKey: string(text)}
	maps.Copy(extended, metadata)
	return extended, err
}

// checkUTF8 refuses a label that JSON would change, or that would make a text file unreadable.
func checkUTF8(axis string, labels []string) error {
	for _, label := range labels {
		if !utf8.ValidString(label) {
			return fault.New(fault.Encoding, "the label %s of the axis %s is not UTF-8, which this format demands; "+
				"read it with `encoding` or with `errors` \"replace\", or save as .bin", fault.Quote(label), axis)
		}
	}
	return nil
}

func decodeAxes(metadata map[string]string) (axes map[string]storedAxes, _ error) {
	text, present := metadata[metadataKey]
	if !present {
		return nil, nil
	}
	// A later version may give the axes another type, so they are decoded only once the version is known.
	var version int
	undecoded := json.RawMessage("null")
	err := decodeFields([]byte(text), map[string]any{"version": &version, "axes": &undecoded})
	if version > metadataVersion {
		return nil, fault.New(fault.Format, "the names and labels are stored in version %d, and this Sennit reads "+
			"version %d; use a newer one", version, metadataVersion)
	}
	if err != nil || version < 1 || json.Unmarshal(undecoded, &axes) != nil {
		return nil, malformed("the metadata %q does not hold a version and axes", metadataKey)
	}
	return axes, nil
}

// applyTo gives an array its names and labels. If they do not fit, that array alone cannot be loaded.
func (stored storedAxes) applyTo(a *array) {
	fits := len(stored) == len(a.Shape)
	for i, axis := range stored {
		fits = fits && axis.Name != "" && (axis.Labels == nil || len(axis.Labels) == a.Shape[i])
	}
	if !fits {
		a.refusal = fault.New(fault.Format, "the stored names and labels do not fit the shape %v, as when another "+
			"program has changed the array; save it without the metadata %q", a.Shape, metadataKey)
		return
	}
	a.stored = stored
	for i, axis := range stored {
		a.Names[i] = axis.Name
	}
}
