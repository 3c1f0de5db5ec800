package linereader

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// collect returns the records, the source offset of each, and the final error.
func collect(src io.Reader, o Options) (records []string, offsets []int64, failed *fault.Error) {
	r, err := NewReader(src, o)
	for err == nil {
		var record []byte
		if record, err = r.Next(); err == nil {
			records, offsets = append(records, string(record)), append(offsets, r.Locate(&fault.Error{}, 0).Offset)
		}
	}
	errors.As(err, &failed)
	return records, offsets, failed
}

func plainCut(text, delimiter string) []string {
	if delimiter == "" {
		text, delimiter = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"
	}
	records := strings.Split(text, delimiter)
	if last := len(records) - 1; records[last] == "" {
		return records[:last]
	}
	return records
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for row := range bytes.Lines(must(os.ReadFile("../../lines/testdata/files/cases.jsonl"))) {
		if !bytes.Contains(row, []byte(`"call": "lines"`)) {
			continue
		}
		var c struct {
			File    string
			Options map[string]string
			Want    []string
			Error   *fault.Error `json:"then_error"`
		}
		if err := json.Unmarshal(row, &c); err != nil {
			t.Fatal(err)
		}
		o := Options{Delimiter: c.Options["delimiter"], Replace: c.Options["errors"] == "replace"}
		if name := c.Options["encoding"]; name != "" {
			o.Encoding = must(utf.Lookup(name))
		}
		data := must(os.ReadFile("../../lines/testdata/files/" + c.File))
		for _, src := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
			got, _, err := collect(src, o)
			if want := c.Error; !slices.Equal(got, c.Want) || (err == nil) != (want == nil) ||
				err != nil && (err.Code != want.Code || want.Line > 0 && (err.Line != want.Line || err.Offset != want.Offset)) {
				t.Errorf("%s: got %q, %v", row, got, err)
			}
		}
	}
}

func TestAnyReadsAndShardsGiveThePlainRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		encoding := must(utf.Lookup([]string{"utf-8", "utf-16le", "utf-16be", "utf-32be", "gbk"}[random.IntN(5)]))
		o := Options{Encoding: encoding, Delimiter: []string{"", "", "|", "a|", "aa", "\n"}[random.IntN(6)],
			Replace: random.IntN(4) == 0}
		text := ""
		for range random.IntN(20) {
			text += []string{"a", "|", "\r", "\n", "億", "上", "é", "\x00"}[random.IntN(8)]
		}
		data := must(utf.Convert(nil, []byte(text), utf.UTF8, encoding))
		want := plainCut(text, o.Delimiter)
		got, offsets, err := collect(iotest.OneByteReader(bytes.NewReader(data)), o)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q, %+v: got %q, %v", text, o, got, err)
		}
		for i, offset := range offsets {
			if rest := string(must(utf.Convert(nil, data[offset:], encoding, utf.UTF8))); !slices.Equal(plainCut(rest,
				o.Delimiter), want[i:]) {
				t.Fatalf("%q, %+v: record %d is not at %d", text, o, i, offset)
			}
		}
		start := random.Int64N(int64(len(data) + 1))
		o.Range = &Range{start, start + random.Int64N(20)}
		first, _ := slices.BinarySearch(offsets, o.Range.Start)
		last, _ := slices.BinarySearch(offsets, o.Range.Stop)
		got, positions, err := collect(bytes.NewReader(data), o)
		if o.Delimiter == "aa" || encoding == must(utf.Lookup("gbk")) && strings.Contains(o.Delimiter, "|") {
			if err == nil || err.Code != fault.Argument {
				t.Fatalf("%+v: got %v, want a refusal", o, err)
			}
		} else if err != nil || !slices.Equal(got, want[first:last]) || !slices.Equal(positions, offsets[first:last]) {
			t.Fatalf("%q, %+v, %v: got %q, %v", text, o, o.Range, got, err)
		}
	}
}

func TestALineInAPipeNeedsNoFurtherRead(t *testing.T) {
	for _, text := range []string{"\n", "B\r", "BZh9\n", "\xff\xfea\x00\n\x00"} {
		rest := strings.NewReader("more")
		_, err := must(NewReader(io.MultiReader(strings.NewReader(text), rest), Options{})).Next()
		if err != nil || rest.Len() != len("more") {
			t.Errorf("%q: read too far, or %v", text, err)
		}
	}
}

func TestLimitsStopReading(t *testing.T) {
	src := strings.NewReader("12345\n" + strings.Repeat("x", 1<<20))
	if got, _, err := collect(src, Options{MaxLine: 5}); len(got) != 1 || err == nil || err.Code != fault.Limit ||
		err.Line != 2 || src.Len() == 0 {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := ReadAll(src, Options{}, 10); err == nil || src.Len() == 0 {
		t.Errorf("ReadAll: got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{"a\r\nb\xe2\x82", "\xff\xfea\x00\x00\xd8", "\x1f\x8b\x08", "\x28\xb5\x2f\xfd",
		"BZh91AY&SY"} {
		f.Add([]byte(seed), "", false)
	}
	f.Fuzz(func(t *testing.T, data []byte, delimiter string, replace bool) {
		o := Options{Delimiter: delimiter, Replace: replace}
		all, err := ReadAll(bytes.NewReader(data), o, 1<<16)
		if e, ok := errors.AsType[*fault.Error](err); ok && e.Code == fault.Limit {
			return
		}
		got, _, failed := collect(iotest.OneByteReader(bytes.NewReader(data)), o)
		if (err == nil) != (failed == nil) || err == nil && !slices.Equal(got, plainCut(string(all), delimiter)) {
			t.Fatalf("whole: %q, %v; in bytes: %q, %v", all, err, got, failed)
		}
	})
}

func BenchmarkCountLines(b *testing.B) {
	data := bytes.Repeat([]byte(strings.Repeat("0.12345 ", 10)+"\n"), 200_000)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		r := must(NewReader(bytes.NewReader(data), Options{}))
		for _, err := r.Next(); err == nil; _, err = r.Next() {
		}
	}
}
