package linereader

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// skipping gives each record, or for one that it has skipped an exclamation mark, with its line and offset.
func skipping(t *testing.T, r *Reader) (seen []string) {
	for {
		record, err := r.Next()
		switch {
		case err == io.EOF:
			return seen
		case err == nil:
			located := r.Locate(new(fault.Error), 0)
			if must(utf.Lookup("iso-2022-jp")) == r.options.Encoding {
				located.Offset = 0
			}
			seen = append(seen, fmt.Sprintf("%d@%d %s", located.Line, located.Offset, record))
		case r.Skip():
			seen = append(seen, fmt.Sprint(err.(*fault.Error).Line, "!"))
		default:
			t.Fatal(err)
		}
	}
}

func TestSkipLosesOnlyTheBadRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	bad := map[string]string{"utf-8": "\xe3\x81", "utf-16le": "\x00\xd8", "shift_jis": "\xfd", "iso-2022-jp": "\x80"}
	for round := range 400 {
		name := []string{"utf-8", "utf-16le", "shift_jis", "iso-2022-jp"}[round%4]
		o, isJSON := Options{Encoding: must(utf.Lookup(name)), MaxLine: 20}, random.IntN(2) == 0
		end := []string{"\n", "\r\n", "<語>"}[random.IntN(3)]
		if end[0] == '<' {
			o.Delimiter = end
		}
		encode := func(text string) []byte { return must(utf.Convert(nil, []byte(text), utf.UTF8, o.Encoding)) }
		var file []byte
		var want []string
		for line, count := 1, 1+random.IntN(12); line <= count; line++ {
			text := "a" + strings.Repeat("日", []int{0, 2, 7, 7000}[random.IntN(4)]) + "b"
			flaws, offset := random.IntN(6)-3, len(file)
			if file = append(file, encode(text)...); name == "iso-2022-jp" {
				offset = 0
			}
			for range flaws {
				file = append(append(file, bad[name]...), encode(text[:random.IntN(2)])...)
			}
			if flaws > 0 || len(text) > o.MaxLine {
				want = append(want, fmt.Sprint(line, "!"))
			} else {
				want = append(want, fmt.Sprintf("%d@%d %s", line, offset, text))
			}
			if line < count || random.IntN(2) == 0 {
				file = append(file, encode(end)...)
			}
		}
		wrap := []func(io.Reader) io.Reader{iotest.HalfReader, iotest.DataErrReader, iotest.OneByteReader}[round%3]
		if testing.Short() && len(file) > 30_000 {
			continue
		}
		if got := skipping(t, must(newReader(wrap(bytes.NewReader(file)), o, isJSON))); !slices.Equal(got, want) {
			t.Fatalf("round %d, %s: got %q, want %q", round, name, got, want)
		}
	}
}

func TestSkipKeepsLittleOfALongRecordAndNoOtherError(t *testing.T) {
	broken := errors.New("broken")
	src := io.MultiReader(strings.NewReader(strings.Repeat("x", 8<<20)+"\nok\n"), iotest.ErrReader(broken))
	r := must(NewReader(src, Options{MaxLine: 10}))
	if _, err := r.Next(); err == nil || !r.Skip() {
		t.Fatal("the long record was not skipped:", err)
	}
	if record := must(r.Next()); string(record) != "ok" || cap(r.buf) > 1<<20 {
		t.Errorf("got %q, with a buffer of %d bytes", record, cap(r.buf))
	}
	if _, err := r.Next(); !errors.Is(err, broken) || r.Skip() {
		t.Error("the source's error was skipped:", err)
	}
}
