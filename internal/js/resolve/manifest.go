package resolve

import (
	"bytes"
	"encoding/json"
	"errors"
)

// Nothing here opens a file. The caller reads each package.json, and looks for the paths that it leads to.

// Manifest is what a package.json says about loading.
type Manifest struct {
	Name, Main string
	// IsModule says that the package's .js files are ES modules.
	IsModule         bool
	exports, imports *target
}

// target is a value within exports or imports.
type target struct {
	kind kind
	text string
	// items holds an array's elements, or the values of an object's keys, whose order matters.
	items []*target
	keys  []string
}

type kind int

const (
	invalidKind kind = iota
	nullKind
	stringKind
	arrayKind
	objectKind
)

// ParseManifest reads a package.json. It ignores a name, main or type that is not a string, as Node does. Bad JSON
// gives a *json.SyntaxError.
func ParseManifest(data []byte) (*Manifest, error) {
	var fields map[string]json.RawMessage // a struct would match keys in any case
	if err := json.Unmarshal(data, &fields); err != nil {
		if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
			return nil, errors.New("it must hold an object")
		}
		return nil, err
	}
	field := func(name string) *target {
		decoder := json.NewDecoder(bytes.NewReader(fields[name]))
		decoder.UseNumber()
		return readTarget(decoder)
	}
	return &Manifest{
		Name: field("name").text, Main: field("main").text, IsModule: field("type").text == "module",
		exports: field("exports"), imports: field("imports"),
	}, nil
}

// readTarget reads JSON that is known to be valid and of bounded depth. Empty input, from a missing field, reads as
// null.
func readTarget(decoder *json.Decoder) *target {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case nil:
		return &target{kind: nullKind}
	case string:
		return &target{kind: stringKind, text: token}
	case json.Delim:
		list := &target{kind: arrayKind}
		if token == '{' {
			list.kind = objectKind
		}
		for decoder.More() {
			if list.kind == objectKind {
				list.keys = append(list.keys, readTarget(decoder).text)
			}
			list.items = append(list.items, readTarget(decoder))
		}
		_, _ = decoder.Token() // the closing bracket
		return list
	}
	return &target{kind: invalidKind}
}
