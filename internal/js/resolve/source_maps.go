package resolve

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-sourcemap/sourcemap"
)

// The format of source maps is ECMA-426: https://tc39.es/ecma426/

// A source map writes its numbers as base-64 VLQs: five bits to a digit, and a sixth that says that more follow.
const (
	vlqDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	vlqMore   = 32
)

// maxIndent is the column of a statement in a top-level block of the output. No statement that matters begins further
// right.
const maxIndent = 2

type position struct{ line, column int }

// origins finds where the output's outermost statements begin in the source. The library with which goja reads source
// maps cannot do this: it guesses where there is no entry, and drops the entries for the source's first character.
type origins struct {
	source     string
	lineStarts []int
	// outputStarts has the offset of each line of the output, and positions has where each begins in the source. The
	// line is negative if it has no origin.
	outputStarts []int
	positions    []position
	// last is the latest answer. The next search goes on from it, so that a source of one long line takes linear time.
	last       position
	lastOffset int
}

func newOrigins(source string, result Lowered) (*origins, error) {
	var m struct {
		Sources  []string `json:"sources"`
		Mappings string   `json:"mappings"`
	}
	if err := json.Unmarshal(result.Map, &m); err != nil {
		return nil, err
	}
	o := &origins{source: source}
	o.lineStarts, o.outputStarts = LineStarts(source), LineStarts(result.Text)
	wanted := slices.Index(m.Sources, result.Origin)
	// Each segment of a map holds the changes to four numbers: the output's column, and the source's index, line and
	// column.
	var sums [4]int
	latest := position{line: -1}
	for segments := range strings.SplitSeq(m.Mappings, ";") {
		// A map leaves out an entry that would repeat the one before.
		sums[0], o.positions = 0, append(o.positions, latest)
		for segment := range strings.SplitSeq(segments, ",") {
			if !addSteps(&sums, segment) {
				continue
			}
			if latest = (position{sums[2], sums[3]}); sums[1] != wanted {
				latest.line = -1
			}
			if sums[0] <= maxIndent {
				o.positions[len(o.positions)-1] = latest
			}
		}
	}
	return o, nil
}

// addSteps adds a segment's numbers to the sums, and reports whether it had one for each.
func addSteps(sums *[4]int, segment string) bool {
	count, value, shift := 0, 0, 0
	for i := 0; i < len(segment) && count < len(sums); i++ {
		digit := strings.IndexByte(vlqDigits, segment[i])
		value, shift = value|(digit%vlqMore)<<shift, shift+5
		if digit < vlqMore {
			sums[count] += (value >> 1) * (1 - 2*(value&1)) // the lowest bit is the sign
			count, value, shift = count+1, 0, 0
		}
	}
	return count == len(sums)
}

// find returns the offset in the source of the statement that is at an offset in the output.
func (o *origins) find(outputOffset int) (offset int, found bool) {
	next, _ := slices.BinarySearch(o.outputStarts, outputOffset+1)
	at := o.positions[min(next, len(o.positions))-1]
	if at.line < 0 || at.line >= len(o.lineStarts) {
		return 0, false
	}
	if at.line != o.last.line || at.column < o.last.column {
		o.last, o.lastOffset = position{line: at.line}, o.lineStarts[at.line]
	}
	for o.last.column < at.column && o.lastOffset < len(o.source) {
		r, size := utf8.DecodeRuneInString(o.source[o.lastOffset:])
		o.last.column, o.lastOffset = o.last.column+utf16.RuneLen(r), o.lastOffset+size
	}
	return o.lastOffset, true
}

// LineStarts returns the offset of each line, as JavaScript and its source maps count lines.
func LineStarts(text string) []int {
	starts := []int{0}
	for i, r := range text {
		switch {
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			starts = append(starts, i+1)
		case r == '\u2028' || r == '\u2029':
			starts = append(starts, i+len("\u2028"))
		}
	}
	return starts
}

// GeneratedSuffix ends the file name of a position in code that the transform has added.
const GeneratedSuffix = ".generated"

// SourceMap converts a transform's map for goja, which then also uses it for an Error's stack. It returns nil for a map
// without entries.
func SourceMap(name string, result Lowered) (*sourcemap.Consumer, error) {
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
			m.Sources[i] += GeneratedSuffix
		}
	}
	m.Mappings = countFromOne(";" + m.Mappings) // the wrapper takes the first line
	encoded, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	return sourcemap.Parse("", encoded)
}

// countFromOne adds one to every column, since goja counts columns from 1 and a source map from 0. Each column is
// stored as a change from the one before. So the output's column needs a change at the start of each line, and the
// source's column needs only one, which an extra entry makes.
func countFromOne(mappings string) string {
	const (
		farRightStepSource = "ggggBAAC" // an entry at a column past any code, which adds one to the source's column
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
	var head []byte
	carry := 2 // the lowest bit is the sign
	for i := range len(line) {
		digit := strings.IndexByte(vlqDigits, line[i])
		sum := digit%vlqMore + carry
		if sum < vlqMore {
			return string(append(head, vlqDigits[digit+carry])) + line[i+1:]
		}
		head, carry = append(head, vlqDigits[sum]), 1
		if digit < vlqMore {
			return string(head) + "B" + line[i+1:]
		}
	}
	return line
}
