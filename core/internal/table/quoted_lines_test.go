package table

import (
	"testing"

	"github.com/sennit/sennit/core/internal/linereader"
)

// Each of these lines would close the quote of the one above and open another, so each would be joined to all the rest.
func TestJoinLooksNoFurtherThanARowCanReach(t *testing.T) {
	for _, c := range []struct {
		sep, text       string
		ragged, isStray bool
	}{
		{"\t", "1\t5\"\t\"x", false, true},
		{",", `1,5", "x`, false, true},
		{",", `1,5","x`, false, false},
		{",", `1,5","x`, true, false},
	} {
		table := Table{Sep: c.sep, Text: make([]bool, 3), usualCells: 3, Ragged: c.ragged}
		line, taken := Line{Text: []byte(c.text), Break: "\n"}, 0
		joined, unused, err := table.Join(line, &linereader.Options{}, func() (Line, error) { taken++; return line, nil })
		if taken > 200 || unused != taken || string(joined.Text) != c.text || (err == nil) != c.isStray {
			t.Errorf("%q: took %d lines and left %d, with %v", c.text, taken, unused, err)
		}
	}
}
