package rows

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// outcome reads a table through Next and through Batches, which must agree. It gives the count of rows, and says
// "dropped" if a warning tells of a totals row, or "refused" if an error names `footer`.
func outcome(t *testing.T, open func() io.Reader, o Options) string {
	t.Helper()
	describe := func(read func(*Reader) (int, error)) string {
		r, err := NewReader(open(), o)
		if err != nil {
			return err.Error()
		}
		defer r.Close()
		count, err := read(r)
		layout, _ := r.Layout()
		switch {
		case err != nil && strings.Contains(err.Error(), "`footer`"):
			return fmt.Sprint(count, " refused")
		case err != nil:
			return fmt.Sprint(count, " ", err.(*fault.Error).Code) //nolint:errorlint // the reader does not wrap
		case strings.Contains(fmt.Sprint(layout.Doubts), "`footer` to 0"):
			return fmt.Sprint(count, " dropped")
		}
		return fmt.Sprint(count)
	}
	got := describe(func(r *Reader) (count int, err error) {
		for _, err = r.Next(); err == nil; _, err = r.Next() {
			count++
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return count, err
	})
	if o.Ragged {
		return got
	}
	batched := describe(func(r *Reader) (count int, err error) {
		err = r.Batches(func(b *Batch) error { count += b.Rows; return nil })
		return count, err
	})
	if batched != got {
		t.Errorf("Next gives %s, and Batches %s", got, batched)
	}
	return got
}

func text(data string) func() io.Reader { return func() io.Reader { return strings.NewReader(data) } }

const threeRows = "item,qty\na,1\nb,2\nc,3\n"

func TestTotalsRows(t *testing.T) {
	for data, want := range map[string]string{
		threeRows + "Total,6\n":                                       "3 dropped",
		threeRows + "All,6":                                           "3 dropped",
		threeRows + "Grand Total,6":                                   "3 dropped",
		threeRows + "TOTAL:,6":                                        "3 dropped",
		threeRows + "\" Totals \",6":                                  "3 dropped",
		threeRows + "Sum,6.00":                                        "3 dropped",
		threeRows + "Gesamt,6":                                        "3 dropped",
		threeRows + "ИТОГО,6":                                         "3 dropped",
		threeRows + "合計,6":                                            "3 dropped",
		threeRows + "Total sales,6":                                   "3 dropped",
		threeRows + "\nTotal,6\n\n\n":                                 "3 dropped",
		threeRows + "Total,6\n# end\n,\n":                             "3 dropped",
		threeRows + "Total,6\n\nSource: our own books\nSee page two":  "3 dropped",
		threeRows + "Total,6\n,\nPrepared by Ann,\nChecked by Bob,\n": "3 dropped",
		"company,rev\nShell,10\nTotalEnergies,20\nBP,30\nTotal,60":    "3 dropped",
		"id,item,qty\nx,a,1\ny,b,2\n,Total,3":                         "2 dropped",
		"qty,item\n1,a\n2,b\n3,Total":                                 "2 dropped",
		"year,qty\n2020,1\n2021,2\n2022,4\nTotal,7":                   "3 dropped",
		"year,qty\n2020,1\n2021,2\n2022,4\nTotal,7\n\nSource: us":     "3 dropped",
		"item price qty\na 1.5 1\nb 2.5 2\nc 1.0 4\nTotal 7":          "3 dropped",
		"item qty\na 1\nb 2\nc 3\nGrand Total 6":                      "3 dropped",
		"n,price,qty\na,1.5,1\nb,2.5,NA\nc,1,4\nTotal,,5":             "3 dropped",
		"n,share\na,33.3\nb,33.3\nc,33.3\nTotal,100.0":                "3 dropped",
		"n,share\na,0.334\nb,0.333\nc,0.332\nTotal,1":                 "3 dropped",
		"n,x\na,1200\nb,1234\nc,1111\nTotal,3.5e+03":                  "3 dropped",
		"n;x\na;1.000,5\nb;2,25\nc;-3\nSumme;999,75":                  "3 dropped",
		"n,x\na,1234567.89\nb,-1234500.01\nc,0.004\nTotal,67.884":     "3 dropped",

		threeRows + "Total,7":                               "3 refused",
		threeRows + "Total,6.5":                             "3 refused",
		threeRows + "Total,\n":                              "3 refused",
		threeRows + "grand total,5\n\nSource: us":           "3 refused",
		"n,x\na,1\nb,-1\nTotal,0":                           "2 refused",
		"n,x\na,1.25\nb,2.50\nTotal,4.00":                   "2 refused",
		"year,qty\n2020,1\n2021,2\n2022,4\nTotal,8":         "3 refused",
		"year,qty\n2020,1\n2021,2\n2022,4\nTotal,7\n2023,1": "3 number",

		threeRows + "All,7":                       "4",
		threeRows + "Sum,7":                       "4",
		threeRows + "TotalEnergies,6":             "4",
		threeRows + "Total Recall,7":              "4",
		threeRows + "Total,6\nd,4":                "5",
		"n,x\na,1\nb,-1\nAll,0":                   "3",
		"n,x\nTotal,6":                            "1",
		"3 2\nthe 1 2\nof 3 4\ntotal 4 6":         "3",
		threeRows + "Total,6\nd,oops\ne,1\nf,2\n": "4 number",
	} {
		for _, o := range []Options{{}, {Bits: 32}} {
			if got := outcome(t, text(data), o); got != want {
				t.Errorf("%q in %d bits: got %s, want %s", data, o.Bits, got, want)
			}
		}
	}
	if got := outcome(t, text("a,1,2\nb,2\nc,3,1,1\nTotal,6"), Options{Ragged: true}); got != "3 dropped" {
		t.Errorf("ragged rows: got %s", got)
	}
}

func TestFooterOption(t *testing.T) {
	for _, c := range []struct {
		data   string
		footer int
		want   string
	}{
		{threeRows + "Total,6", 0, "4"},
		{threeRows + "Total,7\n\nSource: us", 0, "4"},
		{threeRows + "Total,7", 1, "3"},
		{threeRows + "Total,6", 2, "2"},
		{threeRows + "Total,6\nMean,2\n\n# end\n", 2, "3"},
		{threeRows + "Total,6\nMean,2\n", 1, "4"},
		{threeRows + "\"two\nlines\",4\n", 1, "3"},
		{threeRows, 3, "0"},
		{threeRows, 1 << 30, "0"},
		{threeRows + "Mean,two\nend\n", 2, "3"},
		{threeRows + "Mean,two\nend\n", 3, "2"},
		{threeRows + "d,4\ne,5\nMean,two\nf,1\n", 1, "5 number"},
		{threeRows + "Mean,2\n\nSource: us", 2, "3"},
		{threeRows + "Total,7\n\nSource: us", 1, "3"},
		{threeRows + "Total,7\n\nSource: us", 2, "3"},
		{"1,2\n3,4\nthat is the end of it", 1, "2"},
		{"x,y\n1,2\nmin,n/a\nmax,high\nmean,low", 3, "1"},
		{threeRows, -1, "`footer` cannot be negative"},
	} {
		if got := outcome(t, text(c.data), Options{Footer: &c.footer}); got != c.want {
			t.Errorf("%q without %d: got %s, want %s", c.data, c.footer, got, c.want)
		}
	}
	o := Options{Footer: new(1 << 20), Lines: lines.Options{MaxLine: 1 << 16}}
	if got := outcome(t, text(longTable(longRows)), o); got != "0 refused" {
		t.Errorf("a footer that is too large to hold: got %s", got)
	}
}

func TestFootersOfAnyLength(t *testing.T) {
	useCores(t, 3)
	random := rand.New(rand.NewSource(6))
	for range 30 {
		var body strings.Builder
		count, sum := oneOf(random, 990+random.Intn(20), 1200, 8000+random.Intn(999)), 0
		for i := range count {
			cents := random.Intn(100000)
			fmt.Fprintf(&body, "%s,%d.%02d,%d\n", oneOf(random, "a", "b", "Total", "All"), cents/100, cents%100, i%7)
			sum += cents
		}
		o, want := Options{Bits: oneOf(random, 32, 64)}, fmt.Sprint(count, " dropped")
		switch random.Intn(3) {
		case 0:
			sum, want = sum+5000, fmt.Sprint(count, " refused")
		case 1:
			o.Footer = new(random.Intn(count))
			want = fmt.Sprint(count + 1 - *o.Footer)
		}
		data := fmt.Sprintf("n,x,y\n%sTotal,%d.%02d,\n%s", &body, sum/100, sum%100, oneOf(random, "", "\n\n", "# end"))
		if random.Intn(3) == 0 {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = io.WriteString(w, data)
			_ = w.Close()
			data = packed.String()
		}
		size := oneOf(random, 7, 300, 1<<20)
		pipe := func() io.Reader { return readFunc(shortReads(data, size)) }
		if got := outcome(t, oneOf(random, text(data), pipe), o); got != want {
			t.Fatalf("%d rows in reads of %d: got %s, want %s", count, size, got, want)
		}
	}
}

func TestFooterKeepsTheRowsAboveAsTheyAre(t *testing.T) {
	useCores(t, 2)
	data := longTable(longRows)
	all, _ := readAll(data, Options{})
	for _, footer := range []int{1, 5000} {
		rows, e := readAll(data, Options{Footer: &footer})
		if e != nil || fmt.Sprint(rows) != fmt.Sprint(all[:longRows-footer]) {
			t.Errorf("without %d: Next gives %d rows and %v", footer, len(rows), e)
		}
		r, _ := NewReader(strings.NewReader(data), Options{Footer: &footer})
		seen := 0
		err := r.Batches(func(b *Batch) error {
			for i := range b.Rows {
				want := all[seen]
				if seen++; b.Line(i) != want.Line || string(b.Label(i, 0)) != want.Labels[0] ||
					b.Values.Len() != 3*b.Rows || b.Values.At(3*i) != want.Values.At(0) {
					return fmt.Errorf("line %d differs", want.Line)
				}
			}
			return nil
		})
		if r.Close(); err != nil || seen != longRows-footer {
			t.Errorf("without %d: Batches gives %d rows and %v", footer, seen, err)
		}
	}
}

func TestFootersInShards(t *testing.T) {
	for _, c := range []struct {
		end     string
		footer  *int
		rows    int
		refused bool
	}{
		{"Total,6\n", nil, 3, true},
		{"All,6\n\n\nSource: us\n", nil, 3, true},
		{"Total,6\nd,4\n", nil, 5, false},
		{"Total,6\n", new(0), 4, false},
		{"Total,6\n\nSource: us\n", new(1), 3, false},
		{"Total,6\nMean,2\n\n", new(3), 2, false},
		{"d,4\ne,5\nMean,two\nMode,one\n", new(3), 4, false},
	} {
		data := threeRows + c.end
		for cut := range int64(len(data)) {
			rows, refused := 0, false
			for _, shard := range []lines.Range{{Stop: cut}, {Start: cut, Stop: -1}} {
				got, e := readAll(data, Options{Footer: c.footer, Lines: lines.Options{Range: &shard}})
				if e != nil && !strings.Contains(e.Message, "`footer`") {
					t.Fatalf("%q in %v: %v", data, shard, e)
				}
				rows, refused = rows+len(got), refused || e != nil
			}
			if rows != c.rows || refused != c.refused {
				t.Errorf("%q cut at %d: %d rows, refused: %v", data, cut, rows, refused)
			}
		}
	}
}

func TestPipeHoldsBackOnlyWhatMayBeAFooter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		src, producer := io.Pipe()
		r, _ := NewReader(src, Options{})
		defer r.Close()
		for _, c := range []struct {
			sent string
			rows int
		}{{threeRows + "Total,6\n", 3}, {"d,4\n", 2}, {"e,\n", 1}} {
			go func() { _, _ = io.WriteString(producer, c.sent) }()
			skipRows(t, r, c.rows)
		}
		go func() { _, _ = io.WriteString(producer, "Total,16\n"); _ = producer.Close() }()
		if row, err := r.Next(); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, %v", row, err)
		}
	})
}

// Whatever the input, Next and Batches end in the same way.
func FuzzFooter(f *testing.F) {
	f.Add("a,1\nb,2\nTotal,3\n\nSource: us", uint8(1))
	f.Add("a,1.5,2\n\"b\nc\",2,\nAll,3.5e0\nend,,", uint8(2))
	f.Fuzz(func(t *testing.T, data string, footer uint8) {
		outcome(t, text(data), Options{})
		outcome(t, text(data), Options{Footer: new(int(footer % 4))})
		outcome(t, text(data), Options{Lines: lines.Options{Range: &lines.Range{Stop: int64(footer)}}})
	})
}
