package jsvm

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja/file"
	"github.com/go-sourcemap/sourcemap"

	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// generated ends the file name of a position in code that only the transform wrote.
const generated = ".generated"

// locate turns goja's position into one in the script's text. Line 0 means that it has none.
func (l listing) locate(position file.Position) (line, column int, text string) {
	text = vmutil.SourceLine(l.text, position.Line)
	offset := position.Column - 1
	switch {
	case l.lowered && strings.HasSuffix(position.Filename, generated):
		return 0, 0, ""
	case l.lowered:
		units := utf16.Encode([]rune(text))
		return position.Line, len(utf16.Decode(units[:min(max(offset, 0), len(units))])) + 1, text
	case l.wrapped && position.Line == 1:
		offset -= len(plainStart)
	}
	return position.Line, vmutil.SourceColumn(text, offset), text
}

// sourceMap readies a transform's map for goja, which then uses it for an Error's stack too.
func sourceMap(name string, result resolve.Lowered) (*sourcemap.Consumer, error) {
	var m struct {
		Version  int      `json:"version"`
		Sources  []string `json:"sources"`
		Names    []string `json:"names"`
		Mappings string   `json:"mappings"`
	}
	if err := json.Unmarshal(result.Map, &m); err != nil {
		return nil, err
	}
	if strings.Trim(m.Mappings, ";") == "" {
		return nil, nil
	}
	for i, origin := range m.Sources {
		m.Sources[i] = filepath.Base(name)
		if origin != result.Origin {
			m.Sources[i] += generated
		}
	}
	m.Mappings = countFromOne(";" + m.Mappings) // the wrapper takes the first line
	encoded, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	return sourcemap.Parse("", encoded)
}

// countFromOne moves every column up by one, as goja counts from 1 and a map from 0.
// Columns are stored as steps, so only the first of each run changes.
func countFromOne(mappings string) string {
	const (
		farRightStepSource = "ggggBAAC" // at a column past any code, one step in the source
		sentinel           = ";AAAA"    // the reader finds nothing after the last entry
	)
	lines := strings.Split(mappings, ";")
	started := false
	for i, line := range lines {
		if line == "" {
			continue
		}
		lines[i] = incremented(line)
		if !started {
			lines[i-1], started = farRightStepSource, true
		}
	}
	return strings.Join(lines, ";") + sentinel
}

// incremented adds one to the base-64 VLQ number, never negative, that begins line.
func incremented(line string) string {
	const (
		digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
		more   = 32
	)
	var head []byte
	carry := 2 // the lowest bit is the sign
	for i := range len(line) {
		digit := strings.IndexByte(digits, line[i])
		sum := digit%more + carry
		if sum < more {
			return string(append(head, digits[digit+carry])) + line[i+1:]
		}
		head, carry = append(head, digits[sum]), 1
		if digit < more {
			return string(head) + "B" + line[i+1:]
		}
	}
	return line
}
