package linereader

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var jsonLineCases = map[string][]string{
	"[1,\r2]\r\n3\n":                      {"1@0 [1,\r2]", "2@8 3"},
	"\r{\"a\"\r:\r1 \r }\r\r\n3":          {"1@0 \r{\"a\"\r:\r1 \r }\r", "2@16 3"},
	"1\r2\r\r\r 3\r\n4":                   {"1@0 1", "2@2 2", "3@4 ", "4@5 ", "5@6  3", "6@10 4"},
	"\"a\r1\rb\"\n2":                      {"1@0 \"a\r1\rb\"", "2@8 2"},
	"1\r[2,\r3\r]\r5":                     {"1@0 1", "2@2 [2,", "3@6 3", "4@8 ]", "5@10 5"},
	"1\r2\r\xff\r4":                       {"1@0 1", "2@2 2", "3!", "4@6 4"},
	"1\r\"cut\r2":                         {"1@0 1", "2@2 \"cut", "3@7 2"},
	"1\r\"too long for the limit\"\r2\n3": {"1@0 1", "2!", "3@27 2", "4@29 3"},
	"\"just sixteen b\"\r\n2":             {"1@0 \"just sixteen b\"", "2@18 2"},
}

func TestCarriageReturnEndsALineOnlyBetweenJSONValues(t *testing.T) {
	for text, want := range jsonLineCases {
		for _, src := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got := skipping(t, must(NewJSONReader(src, Options{MaxLine: 16}))); !slices.Equal(got, want) {
				t.Errorf("%q gave %q, not %q", text, got, want)
			}
		}
	}
}

func TestShardsOfJSONLinesCoverEachLineOnce(t *testing.T) {
	const text = "[1,\r2]\r\n{\r}\n3\r4\n"
	for cut := range int64(len(text)) {
		var got []string
		for _, span := range []Range{{0, cut}, {cut, -1}} {
			got = append(got, skipping(t, must(NewJSONReader(strings.NewReader(text), Options{Range: &span})))...)
		}
		if want := []string{"0@0 [1,\r2]", "0@8 {\r}", "0@12 3", "0@14 4"}; !slices.Equal(got, want) {
			t.Errorf("cut at %d: got %q", cut, got)
		}
	}
}

func FuzzJSONLinesDoNotDependOnTheSizeOfReads(f *testing.F) {
	for text := range jsonLineCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text, o := "0\n"+text, Options{} // the first line keeps it from looking compressed
		whole := skipping(t, must(NewJSONReader(strings.NewReader(text), o)))
		slow := skipping(t, must(NewJSONReader(iotest.OneByteReader(strings.NewReader(text)), o)))
		if !slices.Equal(whole, slow) {
			t.Fatalf("%q gave %q at once, but %q by bytes", text, whole, slow)
		}
	})
}
