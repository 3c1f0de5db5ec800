package linereader

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestBlocksOfShortLinesStaySmall(t *testing.T) {
	const count = 200000
	for _, end := range []string{"\n", "\r\n", "\r"} {
		r, _ := NewReader(strings.NewReader(strings.Repeat("1"+end, count)), Options{})
		var block Block
		seen := 0
		for !errors.Is(r.NextBlock(&block), io.EOF) {
			records := strings.Count(string(block.Text()), "1")
			if block.Line != seen+1 || records > blockRecords+countedBytes/2 {
				t.Fatalf("%q: after %d lines comes a block of %d, from line %d", end, seen, records, block.Line)
			}
			seen += records
		}
		if seen != count {
			t.Errorf("%q: the blocks have %d lines", end, seen)
		}
	}
}
