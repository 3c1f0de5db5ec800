package rows_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/rows"
)

// sparseFormat reads a whole input, and writes each record again as a plain line.
type sparseFormat func(io.Reader, rows.SparseOptions) ([]string, error)

func drainSparse[T any](next func() (T, error), write func(T) string) (records []string, err error) {
	for {
		record, err := next()
		if err == nil {
			records = append(records, write(record))
			continue
		}
		if _, again := next(); !errors.Is(again, err) {
			return nil, fmt.Errorf("%v was followed by %v", err.Error(), fmt.Sprint(again))
		}
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		return records, err
	}
}

func sparseValue(v floats.Vector, i int) string {
	return strconv.FormatFloat(v.At(i), 'e', -1, v.Bits())
}

func writeLibSVM(row rows.LibSVMRow) string {
	words := []string{strconv.FormatFloat(row.Label, 'e', -1, 64)}
	if row.Weight != nil {
		words[0] += fmt.Sprint(":", *row.Weight)
	}
	if row.QID != nil {
		words = append(words, fmt.Sprint("qid:", *row.QID))
	}
	for i, index := range row.Indices {
		words = append(words, fmt.Sprint(index, ":", sparseValue(row.Values, i)))
	}
	return strings.Join(words, " ")
}

func rewriteLibSVM(src io.Reader, o rows.SparseOptions) ([]string, error) {
	r, err := rows.NewLibSVMReader(src, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return drainSparse(r.Next, writeLibSVM)
}

func randomSparseValues(rng *rand.Rand, n, bits int) (v floats.Vector) {
	for range n {
		if bits == 32 {
			v.F32 = append(v.F32, math.Float32frombits(rng.Uint32()))
		} else {
			v.F64 = append(v.F64, math.Float64frombits(rng.Uint64()))
		}
	}
	return v
}

// checkSparseReadsBack dresses random lines in varied space, and reads them whole, by the byte and in shards.
func checkSparseReadsBack(t *testing.T, read sparseFormat, ends []string,
	randomLine func(rng *rand.Rand, bits int) string) {
	rng := rand.New(rand.NewPCG(4, 1))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	for round := range 200 {
		o := rows.SparseOptions{Bits: 32 << (round % 2)}
		var want []string
		data := pick("", "\ufeff")
		for range 1 + rng.IntN(8) {
			line := randomLine(rng, o.Bits)
			want = append(want, line)
			data += pick("", " ") + strings.ReplaceAll(line, " ", pick(" ", "\t", " \t ")) + pick(ends...)
		}
		check := func(how string, got []string, err error) {
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q read %s: got %q, %v; want %q", data, how, got, err, want)
			}
		}
		got, err := read(strings.NewReader(data), o)
		check("whole", got, err)
		got, err = read(iotest.OneByteReader(strings.NewReader(data)), o)
		check("by the byte", got, err)
		got = nil
		for start := int64(0); start < int64(len(data)) && err == nil; start = o.Lines.Range.Stop {
			o.Lines.Range = &lines.Range{Start: start, Stop: start + 1 + rng.Int64N(90)}
			var shard []string
			shard, err = read(strings.NewReader(data), o)
			got = append(got, shard...)
		}
		check("in shards", got, err)
	}
}

func TestLibSVMReadsBack(t *testing.T) {
	checkSparseReadsBack(t, rewriteLibSVM, []string{"\n", "\r\n", "\r", " \n\n", " # 1:2\n", "#é\n# 3\n"},
		func(rng *rand.Rand, bits int) string {
			row := rows.LibSVMRow{Label: rng.NormFloat64()}
			if rng.IntN(2) == 0 {
				row.QID = new(rng.Uint64())
			}
			for _, index := range rng.Perm(rng.IntN(6)) {
				row.Indices = append(row.Indices, uint64(index)+rng.Uint64N(1<<50)>>rng.IntN(51)*8)
			}
			row.Values = randomSparseValues(rng, len(row.Indices), bits)
			return writeLibSVM(row)
		})
}

// fuzzSparse checks that every refusal has a position, and that what was accepted reads back unchanged.
func fuzzSparse(f *testing.F, read sparseFormat, seeds ...string) {
	for i, seed := range seeds {
		f.Add(seed, i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, data string, narrow bool) {
		o := rows.SparseOptions{Lines: lines.Options{MaxLine: 1 << 20}}
		if narrow {
			o.Bits = 32
		}
		records, err := read(strings.NewReader(data), o)
		if e, ok := errors.AsType[*fault.Error](err); err != nil &&
			(!ok || e.Code == fault.Number && (e.Line == 0 || e.Column == 0 || !e.HasOffset)) {
			t.Fatalf("unplaced error: %v", err)
		}
		again, err := read(strings.NewReader(strings.Join(records, "\n")), rows.SparseOptions{Bits: o.Bits})
		if err != nil || !slices.Equal(records, again) {
			t.Fatalf("%q read back as %q, %v", records, again, err)
		}
	})
}

func FuzzLibSVM(f *testing.F) {
	fuzzSparse(f, rewriteLibSVM, "+1 qid:18446744073709551615 1:.5 7:1e3 # c\n\n-1\n", "0 3:1 2:nan 3:inf", "1,2 3:4",
		"1:0.5 qid:2 1:2", "9007199254740993 9007199254740993:0x1p3")
}

func checkSparseAllocations(t *testing.T, read func(tokens int)) {
	allocations := func(tokens int) float64 { return testing.AllocsPerRun(3, func() { read(tokens) }) }
	if few, many := allocations(10), allocations(2000); many > few+20 {
		t.Errorf("%v allocations for 10 tokens, but %v for 2000", few, many)
	}
}

func TestLibSVMAllocatesByTheLine(t *testing.T) {
	checkSparseAllocations(t, func(tokens int) {
		line := append(make([]byte, 0, 16*tokens), '1')
		for i := range tokens {
			line = append(strconv.AppendInt(append(line, ' '), int64(tokens-i), 10), ":0.25"...)
		}
		r, err := rows.NewLibSVMReader(strings.NewReader(string(line)), rows.SparseOptions{})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		if row, err := r.Next(); err != nil || len(row.Indices) != tokens {
			t.Fatal(len(row.Indices), err)
		}
	})
}
