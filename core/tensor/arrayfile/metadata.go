package arrayfile

import (
	"context"
	"encoding/json"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
)

// The key and version of the names and labels in a safetensors file. docs/array-files.md describes the format.
const (
	metadataKey     = "sennit"
	metadataVersion = 1
)

type storedMetadata struct {
	Version int                   `json:"version"`
	Axes    map[string]storedAxes `json:"axes"`
}

type storedAxes []struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels,omitzero"`
}

func encodeMetadata(tensors map[string]*tensor.Tensor) (map[string]string, error) {
	stored := storedMetadata{Version: metadataVersion, Axes: map[string]storedAxes{}}
	for name, t := range tensors {
		axes := make(storedAxes, len(t.Axes()))
		for i, axis := range t.Axes() {
			if err := checkUTF8(axis); err != nil {
				return nil, err
			}
			axes[i].Name, axes[i].Labels = axis.Name, axis.Labels
		}
		stored.Axes[name] = axes
	}
	text, err := json.Marshal(stored)
	return map[string]string{metadataKey: string(text)}, err
}

// checkUTF8 refuses a label that JSON would change, or that would make a text file unreadable.
func checkUTF8(axis tensor.Axis) error {
	for _, label := range axis.Labels {
		if !utf8.ValidString(label) {
			return fault.New(fault.Encoding, "the label %s of the axis %s is not UTF-8, which this format demands; "+
				"replace it by `with_labels`, or save as .bin", fault.Quote(label), axis.Name)
		}
	}
	return nil
}

func decodeMetadata(metadata map[string]string) (map[string]storedAxes, error) {
	text, present := metadata[metadataKey]
	if !present {
		return nil, nil
	}
	// A later version may give other fields other types. Unmarshal skips those, and still fills in the version.
	var stored storedMetadata
	err := json.Unmarshal([]byte(text), &stored)
	if stored.Version > metadataVersion {
		return nil, fault.New(fault.Format, "the names and labels are stored in version %d, and this Sennit reads "+
			"version %d; use a newer one", stored.Version, metadataVersion)
	}
	if err != nil || stored.Version < 1 {
		return nil, malformed("the metadata %q does not hold a version and axes", metadataKey)
	}
	return stored.Axes, nil
}

// applyTo gives an array its names and labels. If they do not fit, that array alone cannot be loaded.
func (stored storedAxes) applyTo(a *array) {
	fits := len(stored) == len(a.Shape)
	for i, axis := range stored {
		fits = fits && axis.Name != "" && (axis.Labels == nil || len(axis.Labels) == a.Shape[i])
	}
	if !fits {
		a.load = refused("the stored names and labels do not fit the shape %v, as when another program has changed "+
			"the array; save it without the metadata %q", a.Shape, metadataKey)
		return
	}
	for i, axis := range stored {
		a.Names[i] = axis.Name
	}
	unlabelled := a.load
	a.load = func(ctx context.Context, axes []tensor.Axis) (*tensor.Tensor, error) {
		for i, axis := range stored {
			axes[i].Labels = axis.Labels
		}
		return unlabelled(ctx, axes)
	}
}
