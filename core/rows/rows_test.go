package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
)

func readAll(data string, o Options) ([]Row, *fault.Error) {
	var rows []Row
	r, err := NewReader(strings.NewReader(data), o)
	for err == nil {
		var row Row
		if row, err = r.Next(); err == nil {
			rows = append(rows, row)
		}
	}
	var e *fault.Error
	if !errors.As(err, &e) && !errors.Is(err, io.EOF) {
		panic(err)
	}
	return rows, e
}

func show(rows []Row, e *fault.Error) (s string) {
	for _, row := range rows {
		s += fmt.Sprint(strings.Join(row.Labels, "+"), row.Values.F64)
	}
	if e != nil {
		s += fmt.Sprint(e.Code, "@", e.Line)
	}
	return s
}

func load(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFileCases(t *testing.T) {
	const dir = "../lines/testdata/files"
	for line := range strings.Lines(load(t, dir, "cases.jsonl")) {
		if !strings.Contains(line, `"call": "rows"`) {
			continue
		}
		var c struct {
			File    string
			Options Options
			Want    [][2]any
			Error   fault.Error `json:"then_error"`
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		want := ""
		for _, row := range c.Want {
			label, _ := row[0].(string)
			want += fmt.Sprint(label, row[1])
		}
		rows, e := readAll(load(t, dir, c.File), c.Options)
		if e == nil {
			e = &fault.Error{}
		}
		if show(rows, nil) != want || e.Code != c.Error.Code ||
			c.Error.Line > 0 && e.Line != c.Error.Line || c.Error.Offset > 0 && e.Offset != c.Error.Offset {
			t.Errorf("%s: got %s, %v; want %s", c.File, show(rows, nil), e, line)
		}
	}
}

func TestEmbeddings(t *testing.T) {
	corpus := os.Getenv("SENNIT_CORPUS")
	if corpus == "" {
		t.Skip("SENNIT_CORPUS is not set")
	}
	for _, c := range []struct {
		file, encoding        string
		rows, width, failLine int
	}{
		{"test_glove.txt", "", 76, 50, 0},
		{"lee_fasttext.vec", "", 1762, 10, 0},
		{"pang_lee_polarity_fasttext.vec", "", 148, 100, 150},
		{"pang_lee_polarity_fasttext.vec", "windows-1252", 1694, 100, 0},
	} {
		var encoding utf.Encoding
		if c.encoding != "" {
			encoding, _ = utf.Lookup(c.encoding)
		}
		rows, e := readAll(load(t, corpus, "embeddings", c.file), Options{Lines: lines.Options{Encoding: encoding}})
		if len(rows) != c.rows || len(rows[0].Values.F64) != c.width || (e != nil) != (c.failLine > 0) || e != nil && e.Line != c.failLine {
			t.Errorf("%v: got %d rows, %v", c, len(rows), e)
		}
	}
}

const same = "a[1.5 2]b[3 1234.25]"

var layouts = map[string]string{
	"a 1.5 2 \r\nb 3 1234.25 ":                     same,
	"a 1,5 2\nb 3 1234,25":                         same,
	"My results\n\nn x y\na 1.5 2\nb 3 1234.25":    same,
	"Report 2024\nn,x,y\na, 1.5, 2\nb, 3, 1234.25": same,
	"sep=;\nn;x;y\na;1,5;2\nb;3;1.234,25":          same,
	"a,1.5,2,\nb,3,\"1,234.25\",":                  same,
	"a,\"1,5\",2\nb,3,\"1234,25\"":                 same,
	"a\t1,5\t2\nb\t3\t1 234,25":                    same,
	"# note\na\t1.5 2\n# a 2nd note\nb\t3 1234.25": same,
	"":                       "",
	"x,y":                    "",
	"n,2019,2020\na,1,2":     "format@1",
	"x\n1\n2":                "[1][2]",
	"1,2\n3,4":               "[1 2][3 4]",
	"2 1\n3 4\n5 6":          "[2 1][3 4][5 6]",
	"2 2\n7 1 2\n# 3 4":      "7[1 2]#[3 4]",
	"1 2\na 1 2\nb 3 4":      "a[1 2]format@3",
	"# 1 2\na 3 4":           "#[1 2]a[3 4]",
	"\" 1 2\n, 3 4":          "\"[1 2],[3 4]",
	"nan 1 2\na 3 4":         "nan[1 2]a[3 4]",
	". . . 1 2\na 3 4":       ". . .[1 2]a[3 4]",
	"1990 1 2\na 3 4\nb 5 6": "1990[1 2]a[3 4]b[5 6]",
	"a,NA,\nb,1,2":           "a[NaN NaN]b[1 2]",
	"1x 2\n3 4\n5 6":         "number@1",
	"1x\n3":                  "number@1",
	"a 1\nb 3 4\nc 5 6":      "format@1",
	"a;1;2\nb,3,4\nc,5,6":    "format@1",
	"x,y\nfoo,bar\n1,2":      "number@2",
	"a;1,234\nb;2,345":       "format@1",
	"x\n1,5\n2,5":            "format@2",
	"9007199254740993 1":     "number@1",
	"1\x00 \x002\x00":        "encoding@1",
	"n,x\n\"a\nb\",1\nc,2":   "format@2",
	"2020-01-01 10:00,1,a b\n2020-01-02 9:00,2,c d": "2020-01-01 10:00+a b[1]2020-01-02 9:00+c d[2]",
}

func TestLayouts(t *testing.T) {
	for data, want := range layouts {
		if rows, e := readAll(data, Options{}); show(rows, e) != want {
			t.Errorf("%q: got %s (%v), want %s", data, show(rows, e), e, want)
		}
	}
}

func TestLayoutNamesWhatWasSkipped(t *testing.T) {
	r, _ := NewReader(strings.NewReader("Title;;\n;;\nn;x;y\na;1,5;2"), Options{})
	defer r.Close()
	l, err := r.Layout()
	if got := fmt.Sprint(l); err != nil || got != "{; 44 true [x y] [n] [0] 2 -1 # [1 2]}" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestShardsCoverEachRowOnce(t *testing.T) {
	for _, data := range []string{"2 2\na 1.5 2\nb 3 1234.25\n", "\ufeffT\nn;x;y\na;1,5;2\nb;3;1234,25"} {
		for cut := range int64(len(data)) {
			got := ""
			for _, shard := range []lines.Range{{Start: 0, Stop: cut}, {Start: cut, Stop: 99}} {
				got += show(readAll(data, Options{Lines: lines.Options{Range: &shard}}))
			}
			if got != same {
				t.Errorf("%q cut at %d: got %s", data, cut, got)
			}
		}
	}
}

func TestScanAgreesWithParse(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	pieces := []string{"1", "2.5", "-3e2", "1,5", "1.234", "nan", "NA", "a", "#", "\"", " ", "\t", "", "9007199254740993"}
	accepted := 0
	for range 100000 {
		tb := &table{
			Layout: Layout{Sep: string(" \t,;"[random.Intn(4)]), Decimal: ".,"[random.Intn(2)], Comment: "#"},
			text:   []bool{random.Intn(2) == 0, random.Intn(4) == 0}, missing: []string{"NA"},
			single: random.Intn(2) == 0, ragged: random.Intn(2) == 0, grouping: random.Intn(2) == 0,
		}
		var line []byte
		for range random.Intn(5) {
			line = append(line, pieces[random.Intn(len(pieces))]+tb.Sep[:random.Intn(2)]...)
		}
		if fast, ok := new(scanner).scan(tb, line); ok {
			accepted++
			if plain, bad := tb.parse(line); bad != nil || tb.ignores(line) || fmt.Sprint(fast) != fmt.Sprint(plain) {
				t.Fatalf("%q in %+v: scanned %v, parsed %v", line, tb, fast, plain)
			}
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d lines took the fast path", accepted)
	}
}

func FuzzReader(f *testing.F) {
	for data := range layouts {
		f.Add(data, false)
	}
	f.Fuzz(func(t *testing.T, data string, ragged bool) {
		rows, _ := readAll(data, Options{Ragged: ragged})
		for _, row := range rows {
			if !ragged && len(row.Values.F64) != len(rows[0].Values.F64) {
				t.Fatalf("rows differ in width: %s", show(rows, nil))
			}
		}
	})
}

func BenchmarkEmbeddings(b *testing.B) {
	random := rand.New(rand.NewSource(1))
	var data []byte
	for i := range 20000 {
		data = fmt.Appendf(data, "word%d", i)
		for range 100 {
			data = fmt.Appendf(data, " %.5f", random.NormFloat64())
		}
		data = append(data, '\n')
	}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		r, err := NewReader(bytes.NewReader(data), Options{})
		for err == nil {
			_, err = r.Next()
		}
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
}
