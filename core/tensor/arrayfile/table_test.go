package arrayfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
)

func embeddings(count, width int) string {
	random := rand.New(rand.NewPCG(3, 4))
	var text []byte
	for row := range count {
		text = fmt.Appendf(text, "w%d", row)
		for range width {
			text = fmt.Appendf(text, " %d", random.IntN(100))
		}
		text = append(text, '\n')
	}
	return string(text)
}

// compareWithRows holds ReadTable to the plain way of reading a row at a time.
func compareWithRows(t *testing.T, content string, src io.Reader) {
	reader := must(rows.NewReader(strings.NewReader(content), rows.Options{}))
	defer reader.Close()
	var values []float64
	var labels []string
	row, plainErr := reader.Next()
	for ; plainErr == nil; row, plainErr = reader.Next() {
		values, labels = append(values, row.Values.F64...), append(labels, row.Labels[:min(len(row.Labels), 1)]...)
	}
	got, err := ReadTable(t.Context(), src, TableOptions{Raw: true})
	// Only a tensor refuses an array file, and a column of amounts, which rows gives as text.
	if err != nil && (strings.Contains(err.Error(), "`tensor.load`") || strings.Contains(err.Error(), "would lack those")) {
		return
	}
	if errors.Is(plainErr, io.EOF) != (err == nil) {
		t.Fatalf("got %v, where rows gave %v", err, plainErr)
	}
	same := func(a, b float64) bool { return a == b || a != a && b != b }
	if err == nil && (!slices.EqualFunc(numbers(got), values, same) || !slices.Equal(got.Axes()[0].Labels, labels)) {
		t.Errorf("got %v, which is not what rows gave", got)
	}
}

func TestReadTableAgreesWithRows(t *testing.T) {
	content := embeddings(3000, 100)
	compareWithRows(t, content, strings.NewReader(content))
	compareWithRows(t, content, bytes.NewBufferString(content))
	compareWithRows(t, content, strings.NewReader(gzipped(content)))
	begun := strings.NewReader("taken" + content)
	must(begun.Seek(5, io.SeekStart))
	compareWithRows(t, content, begun)
}

func FuzzReadTable(f *testing.F) {
	for _, seed := range []string{"", "x,y\n", "name;x\na;1,5\n", "2 1\na 1\nb 2\n", "a\nb\n", "1 2\n3\n", "a 0 0%\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) { compareWithRows(t, content, strings.NewReader(content)) })
}

func TestReadTableHoldsTheValuesOnce(t *testing.T) {
	// Each core has buffers of its own.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const count, width = 4000, 1000
	block := embeddings(10, width)
	src := strings.NewReader(strings.Repeat(block, count/10))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(ReadTable(t.Context(), src, TableOptions{}))
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > count*width*8*19/10 {
		t.Errorf("took %d bytes for %d of values", taken, count*width*8)
	}
}

func TestReadTableRefusals(t *testing.T) {
	read := func(content string, names ...string) error {
		_, err := ReadTable(tensor.WithMaxBytes(t.Context(), 1<<16), strings.NewReader(content),
			TableOptions{Rows: rows.Options{Lines: lines.Options{Path: "file"}}, Names: names})
		return err
	}
	expectFault(t, read(embeddings(100, 100)), fault.Limit, "MaxBytes")
	if err := read("x,y\n1,2\n3,4\n5\n6,7\n"); err == nil || !strings.HasSuffix(err.Error(), "mend the line") {
		t.Errorf("got %v; want no advice to set `ragged`", err)
	}
	expectFault(t, read("1 2\n", "a"), fault.Mismatch, "two axes")
	expectFault(t, read("1 2\n", "a", "a"), fault.Name, "a")
	for _, ending := range []string{".npy", ".npz", ".safetensors", ".bin"} {
		expectFault(t, read(saved(t, ending, words(32))), fault.Format, "`tensor.load`")
	}
}

func BenchmarkReadTable(b *testing.B) {
	content := embeddings(20_000, 100)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		must(ReadTable(b.Context(), strings.NewReader(content), TableOptions{}))
	}
}
