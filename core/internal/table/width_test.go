package table

import "testing"

// FuzzCountingAgreesWithSplitting holds the count that allocates nothing to the cells that a line really gives.
func FuzzCountingAgreesWithSplitting(f *testing.F) {
	for _, line := range []string{`a,"b,""c",, "d;e" ,5",x`, "\"a\tb\"\t\"Hi\" he said\t", ` a  "b c" d`, `a::"::"::`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, sep := range []string{",", ";", "::", Spaces} {
			cells, bad := (&Table{Sep: sep, QuotedWords: true}).split([]byte(line))
			// Blanks that end a line count as a cell, and so does an empty line.
			extra := countCells(line, sep, true, "") - len(cells)
			if bad == nil && extra != 0 && (extra != 1 || sep != Spaces) {
				t.Errorf("%q at %q: counted %d more than its %d cells", line, sep, extra, len(cells))
			}
		}
	})
}
