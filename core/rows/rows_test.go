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
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
)

func readAll(data string, o Options) ([]Row, *fault.Error) {
	return readFrom(strings.NewReader(data), o)
}

func readFrom(src io.Reader, o Options) ([]Row, *fault.Error) {
	var rows []Row
	r, err := NewReader(src, o)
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
		if len(rows) != c.rows || len(rows[0].Values.F64) != c.width || (e != nil) != (c.failLine > 0) || e != nil &&
			e.Line != c.failLine {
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
	"n,x\n\"a\nb\",1\nc,2":   "a\nb[1]c[2]",
	"2020-01-01 10:00,1,a b\n2020-01-02 9:00,2,c d": "2020-01-01 10:00+a b[1]2020-01-02 9:00+c d[2]",

	// Very small files.
	"price":                    "",
	"id,name,score\n1,Bob,3.5": "Bob[1 3.5]",
	"5.1\t3.5\tIris-setosa":    "Iris-setosa[5.1 3.5]",
	"a,none,2":                 "number@1",
	"My title\n\nx,y":          "",
	"1,2x,3":                   "number@1",
	"x,y\n1,2\n3":              "[1 2]format@3",
	"1,2\n3":                   "[1 2]format@2",
	"3\n1,2\n4":                "format@2",
	"x\n1,5\n2":                "[1.5][2]",

	// Titles that are as wide as the table, or stand above two columns.
	"Sales, by region\nn,x\na,1\nb,2":   "a[1]b[2]",
	"By:,Al\nFor:,Bo\n,\nn,x\na,1\nb,2": "a[1]b[2]",
	"n,x\n\na,oops\n\nb,2\n\nc,3":       "number@3",
	"My title\n\n1,2\n3,4":              "[1 2][3 4]",

	// Names with digits in them.
	"n,1st,2nd\na,1.5,2\nb,3,1234.25":                    same,
	"n,2024-01,2024-02\na,1.5,2\nb,3,1234.25":            same,
	"n;0-17;18+\na;1.5;2\nb;3;1234.25":                   same,
	"id,NA,EU\n1,2,3":                                    "[1 2 3]",
	"mean,std,25%\n1,2,3":                                "[1 2 3]",
	"1x,2y\n3,4\n5,6":                                    "number@1",
	"n,400,410,420\n" + strings.Repeat("a,0.5,1,2\n", 8): "format@1",

	// Marks that are part of a label, and marks that are not.
	"x,y\n#1,2\n3,4\n# was 5,6\n7,8": "[3 4][7 8]",
	"x,y\n1,2\n#DIV/0!,4\n5,6":       "[1 2]number@3",
	"c,x\n#fff,1\n#000,2":            "#fff[1]#000[2]",
	"#1,Al,5\n#2,Bo,6":               "#1+Al[5]#2+Bo[6]",
	"#seed,7\n1 2":                   "[1 2]",
	"\"Hi\" he said\t1\n\"a\tb\"\t2": "\"Hi\" he said[1]a\tb[2]",

	"c,x\n#a,1\n#b,-\n#c,3":       "#a[1]number@3",
	"c,x\n#a,1\n#b\n#c,3":         "#a[1]format@3",
	"c,x\n#a,1\n# note\n##\n#c,3": "#a[1]#c[3]",
	"c,x\n#a,none\nb,2\nc,3":      "number@2",
	"n,x,\n#a,1,\nb,2,":           "#a[1]b[2]",
	"n;x\n#a;1,5\nb;2":            "#a[1.5]b[2]",
	"#c,x\n#a,1\nb,2":             "#a[1]b[2]",

	// A first row without numbers is no header, and a header of years no row.
	"a,-,-\nb,1,2\nc,3,4":                          "number@1",
	"a,None,None\nb,1,2\nc,3,4":                    "number@1",
	"?,?\n1,2\n3,4":                                "number@1",
	"2024-01-01,ERR\n2024-01-02,1\n2024-01-03,3":   "number@1",
	"2024-01-01,,\nday,x,y\n2024-01-02,1,2":        "2024-01-02[1 2]",
	"n,none,some,all\na,1,2,3":                     "a[1 2 3]",
	"n,2022,2023\na,1,2\nb,1980,2100\nc,3,4":       "format@1",
	"n,2021,2022,2023\na,1900,1950,2100":           "format@1",
	"a,1815,1852\nb,1912,1954\nc,1906,1992\nd,1,2": "a[1815 1852]b[1912 1954]c[1906 1992]d[1 2]",
	"\t2\t2\n\t3\t4\n\t5\t6":                       "[NaN 2 2][NaN 3 4][NaN 5 6]",
	"x\n1.5\n\"\"\n\n3":                            "[1.5][NaN][3]",

	// Ids with points in them do not make other points into thousands separators.
	"id,x\n123.456.789,1.250\n123.456.780,2.500":         "format@2",
	"ip;x\n192.168.100.200;1.250\n192.168.100.101;2.500": "format@2",
	"x;y\n1.234.567;1.250\n7;2.500":                      "[1.234567e+06 1250][7 2500]",

	// Quoted cells that span lines.
	"\"n\nm\",x\n\"a\n\n# \"\"b\",1\nc,2": "a\n\n# \"b[1]c[2]",
	"1,2,\"a\r\nb\"\r\n3,4,c":             "a\nb[1 2]c[3 4]",
	"a,1\nb,2\n\"c\nd\",x":                "a[1]b[2]number@4",
	"a,1\nb,2\n\"c,3\nd,4":                "a[1]b[2]format@3",
	"a;1\n\";2\nb;3\n\";4":                "a[1]format@2",

	// R, pandas and NumPy.
	"\"\",\"x\",\"y\"\n\"1\",1.5,2\n\"2\",3,NA":             "1[1.5 2]2[3 NaN]",
	"\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" 3 4":                   "1[1.5 2]2[3 4]",
	"\"x\" \"y\"\n\"1\" 1.5 2":                              "1[1.5 2]",
	"\"x\" \"n\"\n\"1\" 1.5 \"a b\"\n\"2\" 3 \"c\"":         "1+a b[1.5]2+c[3]",
	"\"x\";\"y\"\n\"1\";1,5;2\n\"2\";3;4":                   "1[1.5 2]2[3 4]",
	"x y\na 1.5 2\nb 3 1234.25":                             same,
	"x y\n1 1.5 2\n2 3 4":                                   "format@2",
	",x,y\n0,1.5,2\n1,3,4":                                  "0[1.5 2]1[3 4]",
	",0,1\n0,1.5,2\n1,3,4":                                  "0[1.5 2]1[3 4]",
	",0\n0,1.5\n1,3":                                        "0[1.5]1[3]",
	"0,1,2\n1.5,2,3\n4,5.5,6":                               "format@1",
	"\"n\",\"2019\",\"2020\"\n\"a\",1.5,2\n\"b\",3,1234.25": same,
	"n,2020,2019\na,1,2":                                    "format@1",
	"n,2019\na,1.5":                                         "format@1",
	"Report 2024\nn x y\na 1.5 2\nb 3 1234.25":              same,

	// Separators that end a line, and empty columns.
	"n,x,y,\na,1.5,2\nb,3,1234.25":      same,
	"n,x,y\na,1.5,2,\nb,3,1234.25,":     same,
	"n;x;y;;\na;1,5;2;;\nb;3;1234,25;;": same,
	"x,y,z\n1,,\n2,,":                   "[1 NaN NaN][2 NaN NaN]",

	// Fortran.
	" 0.1D+01 0.25-100\n 0.1+101 NaN": "[1 2.5e-101][1e+100 NaN]",
	"1 *****\n2 *****\n3 4":           "number@1",
	"*****\n1\n2":                     "number@1",
	"1 1.0-2.0\n2 3.0-4.0":            "number@1",

	// Locales, and text made of digits.
	"1,5 234,5\n2,5 100,5": "[1.5 234.5][2.5 100.5]",
	"a 1,234.5\nb 2,345.5": "format@1",
	"1.234,5\n2,5":         "format@1",
	"a\t1 234\nb\t2 345":   "format@1",
	"a;\u22121,5\nb;2":     "a[-1.5]b[2]",
	"1;(5)\n2;(6)\n3;7":    "number@1",
	"1;-\n2;-\n3;7":        "number@1",
	"1.2.2024;9:30;5%;A17;1,5\n2.2.2024;9:45;7,5%;B2;2": "1.2.2024+9:30+5%+A17[1.5]2.2.2024+9:45+7,5%+B2[2]",
	"2024-01-02,1,2": "2024-01-02[1 2]",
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
	if got := fmt.Sprint(l); err != nil || got != "{; 44 true [x y] [n] [0] 2 -1 # [1 2] [] []}" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOptionsSettleWarnings(t *testing.T) {
	for _, c := range []struct {
		data    string
		options Options
		want    string
	}{
		{"n,2019,2020\na,1,2", Options{Header: new(true)}, "a[1 2]"},
		{"My title\nn 2019 2020\na 1 2", Options{Header: new(true)}, "a[1 2]"},
		{"n,2019,2020\na,1,2", Options{Header: new(false)}, "n[2019 2020]a[1 2]"},
		{"# x y\n1 2\n3 4", Options{Header: new(true)}, "[1 2][3 4]"},
		{"Results\na 1 2", Options{Skip: new(1)}, "a[1 2]"},
		{"a,,\nb,1,2", Options{Skip: new(0)}, "a[NaN NaN]b[1 2]"},
		{"1 2 iris", Options{Label: new(false)}, "iris[1 2]"},
		{"1,2\n3\n4", Options{Ragged: true}, "[1 2][3][4]"},
		{"1,2\n3\n4", Options{Decimal: ','}, "[1.2][3][4]"},
		{"1,234\n2,345", Options{Decimal: '.'}, "format@1"},
		{"1,234\n2,345", Options{Sep: ","}, "[1 234][2 345]"},
		{"x,id\n1.250,123.456.789\n2.5,1234567890123456789", Options{LabelColumns: []int{1}},
			"123.456.789[1.25]1234567890123456789[2.5]"},
		{"1,a\n2,b", Options{LabelColumns: []int{}}, "number@1"},
		{"1,2\n3,4", Options{LabelColumns: []int{2}}, "argument@1"},
		{"c,x\n#a,1\n#b\nc,3", Options{Comment: new("#")}, "c[3]"},
		{"x", Options{Header: new(true)}, ""},
		{"x y\n1 1.5 2\n2 3 4", Options{Label: new(true)}, "1[1.5 2]2[3 4]"},
		{",x\n0,5\n1,6", Options{Label: new(false)}, "[0 5][1 6]"},
		{"a\t1 234\nb\t2 345", Options{Sep: "\t"}, "a[1234]b[2345]"},
		{"a 1,234.5\nb 2,345.5", Options{Decimal: '.', Sep: " "}, "a[1234.5]b[2345.5]"},
		{"7\t1 234\n8\t5\n9\t3 4 5", Options{Label: new(true), Ragged: true}, "7[1 234]8[5]9[3 4 5]"},
	} {
		if rows, e := readAll(c.data, c.options); show(rows, e) != c.want {
			t.Errorf("%q: got %s (%v), want %s", c.data, show(rows, e), e, c.want)
		}
	}
}

func TestNamesInComment(t *testing.T) {
	for _, data := range []string{"# run 1\n# x y\n1 2", "# run 1\n# x,y\n1,2", "# run 1\n# x y\n1,2"} {
		r, _ := NewReader(strings.NewReader(data), Options{})
		if l, err := r.Layout(); err != nil || fmt.Sprint(l.Header, l.Names, l.Skipped) != "true [x y] [1]" {
			t.Errorf("%q: got %v, %v", data, l, err)
		}
	}
}

func TestSurprisesAfterTheHead(t *testing.T) {
	for _, c := range []struct{ row, last, want string }{
		{"a;1;;2\n", "b;1;note;2", "empty in the head"},
		{"1,5\n", "2", "`decimal`"},
		{"12;1\n", "1D2;1", "may be a code"},
		{"12;1\n", "881E590003;1", "may be a code"},
		{"a;1;\n", "b;1;2", "empty and unnamed"},
		{"a;1 234;1\n", "b;1,234;1", "`decimal`"},
		{"a;1\n", "\"b" + strings.Repeat("\n", 2*table.MaxRowLines), "still open"},
	} {
		rows, e := readAll(strings.Repeat(c.row, table.HeadLines)+c.last, Options{})
		if len(rows) != table.HeadLines || e == nil || e.Line != table.HeadLines+1 || !strings.Contains(e.Message, c.want) {
			t.Errorf("%q: got %d rows, %v", c.row, len(rows), e)
		}
	}
	rows, e := readAll(strings.Repeat("a;1\n", table.HeadLines-1)+"\"b\nc\";2", Options{})
	if got := show(rows[len(rows)-1:], e); got != "b\nc[2]" {
		t.Errorf("a cell across the end of the head: got %q", got)
	}
}

func TestScanAgreesWithParse(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	pieces := []string{"1", "2.5", "-3e2", "1,5", "1.234", "nan", "NA", "a", "#", "\"", " ", "\t", "", "9007199254740993",
		"1e30", "-inf", "0.12345678901234567", `"a,b"`, `"a""b"`, `""""`, `"a\""`, `""`}
	accepted := 0
	for range 300000 {
		tb := &rowFormat{Table: table.Table{
			Sep: string(" \t,;"[random.Intn(4)]), Decimal: ".,"[random.Intn(2)], Comment: "#",
			Text: []bool{random.Intn(2) == 0, random.Intn(4) == 0}, Missing: []string{"NA"},
			Ragged: random.Intn(2) == 0, Grouping: random.Intn(2) == 0,
			QuotedWords: random.Intn(2) == 0, TrailingSep: random.Intn(4) == 0,
		}}
		var line []byte
		for range random.Intn(6) {
			line = append(line, pieces[random.Intn(len(pieces))]+tb.Sep[:min(random.Intn(3), 1)]...)
		}
		if random.Intn(3) == 0 {
			tb.Text = append(tb.Text, false, random.Intn(3) == 0)[:1+random.Intn(4)]
		}
		tb.prepareScan("")
		margin := []byte(strings.Repeat("1\n", oneOf(random, 0, 40)))
		f := fields{text: slices.Concat(margin, line, bytes.TrimPrefix(margin, []byte("1"))), at: len(margin)}
		f.end = f.at + len(line)
		if oneOf(random, checkScan[float32], checkScan[float64])(t, tb, f) {
			accepted++
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d lines took the fast path", accepted)
	}
}

func checkScan[T float32 | float64](t *testing.T, tb *rowFormat, f fields) (accepted bool) {
	line := f.text[f.at:f.end]
	f.sep, f.spaced = tb.sep, tb.spaced
	values := make([]T, tb.roomFor(line))
	n, accepted := scan(tb, &f, values)
	if accepted {
		plainLabels, plain, bad := table.Read[T](&tb.Table, line)
		got, want := fmt.Sprintf("%q %v", f.labels, values[:n]), fmt.Sprintf("%q %v", plainLabels, plain)
		if bad != nil || tb.Ignores(line) || got != want {
			t.Fatalf("%q in %+v: scanned %s, parsed %s", line, tb, got, want)
		}
	}
	return accepted
}

func FuzzReader(f *testing.F) {
	for data := range layouts {
		f.Add(data, false)
	}
	f.Fuzz(func(t *testing.T, data string, ragged bool) {
		rows, _ := readAll(data, Options{Ragged: ragged})
		if _, e := readAll(data,
			Options{Ragged: ragged, Header: new(len(data)%2 == 0), Label: new(len(data)%3 == 0)}); e != nil && e.Line == 0 {
			t.Fatalf("an error without a line: %v", e)
		}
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
