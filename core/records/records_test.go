package records

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// readAll gives the names, if there are any, and then the rows.
func readAll(src io.Reader, o Options) (table [][]string, err error) {
	reader, err := NewReader(src, o)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if layout, _ := reader.Layout(); layout.Header {
		table = append(table, layout.Names)
	}
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return table, nil
		} else if err != nil {
			return table, err
		}
		var row []string
		for _, c := range record.Cells {
			if c.IsNumber {
				c.Text = fmt.Sprint("=", c.Number)
			}
			row = append(row, c.Text)
		}
		table = append(table, row)
	}
}

func numbers(name string) Options { return Options{Numbers: []Column{{Name: name}}} }

var readCases = []struct {
	text    string
	options Options
	want    string // with ~ between cells and / between rows
	refusal string
}{
	{text: ""},
	{text: "\n\n"},
	{text: strings.Repeat("# note\n", 150) + "a;b\nx;y\n", want: "a~b/x~y"},
	{text: strings.Repeat("%% note\n", 9000) + "a;b\nx;y\n", options: Options{Comment: new("%")}, want: "a~b/x~y"},
	{text: strings.Repeat("\n", 30000) + "a;b\nx;y\n", refusal: "set `skip`"},
	{text: "\n1,2\n", want: "=1~2", options: Options{
		NoHeader: true, Sep: ",", Skip: new(0), Decimal: '.', Numbers: []Column{{ByPosition: true}},
	}},
	{text: "a,b", want: "a~b"},
	{text: "\ufeffa, b\r\n007, x \r\n\r\n,\r\n", want: "a~b/007~ x "},
	{text: "a,b\r1,\"x\r\ny\rz\n\n\"\"\"\r", want: "a~b/1~x\r\ny\rz\n\n\""},
	{text: "a,b\n5\" pipe, \"x,y\" \n", want: "a~b/5\" pipe~x,y"},
	{text: "a\tb\n\"Hi\" he said\tx, y\n", want: "a~b/\"Hi\" he said~x, y"},
	{text: "a;b\n1,5;2,5\n", want: "a~b/1,5~2,5"},
	{text: "sep=:\na:b\nx,y:z\n", want: "a~b/x,y~z"},
	{text: "name  age\nbob   3\n", want: "name~age/bob~3"},
	{text: "full name\nAda King\nAlan Turing\n", want: "full name/Ada King/Alan Turing"},
	{text: "address\n12 High\n3 Low Road\nThe Mill\n", want: "address/12 High/3 Low Road/The Mill"},
	{text: "note\nhello\na;b\nworld\n", want: "note/hello/a;b/world"},
	{text: "address\n12 High Street\n3 Low Road\n", want: "address/12 High Street/3 Low Road"},
	{text: "a,a,a_2,,,b\n1,2,3,4,5,6\n", want: "a~a_3~a_2~~_2~b/1~2~3~4~5~6"},
	{text: "a,b,\n1,2,\n", want: "a~b/1~2"},
	{text: "a,b,\n1,2,3\n", want: "a~b~/1~2~3"},
	{text: "\"a\" \"b\"\n\"r1\" 1 \"x y\"\n\"r2\" 2 z\n", want: "~a~b/r1~1~x y/r2~2~z"},
	{text: "Staff\nname,town\nAda,York\n", want: "name~town/Ada~York"},
	{text: "Staff,,\n,,\nname,town,x\nAda,York,y\n", want: "name~town~x/Ada~York~y"},
	{text: "Staff, by town\n\nname;town\nAda;York\n", want: "name~town/Ada~York"},
	{text: "Staff, by town\n\nname,age\nAda,36\n", want: "name~age/Ada~36"},
	{text: "# made by x, y\n# today\nname,n\n#dev,7\n", want: "name~n/#dev~7"},
	{text: "#,name\nx,Ada\n", want: "#~name/x~Ada"},
	{text: "name,town\n\nAda,York\n\nBob,Hull\n", want: "name~town/Ada~York/Bob~Hull"},
	{text: "name,town\n\nAda,York\nBob,Hull\n", want: "name~town/Ada~York/Bob~Hull"},
	{text: "name,town\r\r\nAda,York\r\r\n", want: "name~town/Ada~York"},
	{text: "x,y\na,b\n1,2\n", options: Options{Skip: new(1)}, want: "a~b/1~2"},
	{text: "a,b\n# x\n1,2\n", options: Options{Comment: new("#")}, want: "a~b/1~2"},
	{text: "a,b\n1,2\n", options: Options{NoHeader: true}, want: "a~b/1~2"},
	{text: "a,b\n1\n1,2,3\n", options: Options{Ragged: true}, want: "a~b/1/1~2~3"},
	{text: "a\n\nb,c\nd,e\n", options: Options{NoHeader: true, Ragged: true}, want: "a/b~c/d~e"},
	{text: "a,b\n1,2\n3\n", want: "a~b/1~2", refusal: "line 3, column 2, offset 9: the row has 1 cell, but"},
	{text: "a,b\nx,y,z\nu,v,w\n", want: "a~b", refusal: "line 2, column 5, offset 8: the row has 3 cells"},
	{text: "a,b\nx,y\n# x\n", want: "a~b/x~y", refusal: "set `comment`"},
	{text: "a,b\n1,\"x\n2,y\n", want: "a~b", refusal: "line 2, column 3, offset 6: this quote is never closed"},
	{text: "a,b\n1,\"x\n2,\"y\"\n", want: "a~b", refusal: "a cell of the row from line 2"},
	{text: "a,b\n1,\"x\"y\n", want: "a~b", refusal: "text follows a closing quote"},
	{text: "\"a\"x,b\n1,2\n3,4\n", refusal: "line 1, column 4"},
	{text: "a,b\n1,2\n\xff,3\n", want: "a~b/1~2", refusal: "line 3"},
	{text: "a\x00,\x00b\x00\n\x00", refusal: "UTF-16"},
	{text: "a,b\n1,\"x\nyyy\nzzz\"", options: Options{Lines: lines.Options{MaxLine: 8}}, want: "a~b",
		refusal: "max_line"},
	{text: "a,b\n1,2,3,4\n", options: Options{MaxBytes: 48}, want: "a~b", refusal: "more than the 3 cells"},
	{text: "a,n\nx, 1e3\ny,\nz,NA\nw,−2\n", options: numbers("n"), want: "a~n/x~=1000/y~=NaN/z~=NaN/w~=-2"},
	{text: "a;n\nx;1,5\ny;1.234\n", options: numbers("n"), want: "a~n/x~=1.5/y~=1234"},
	{text: "a,n\nx,1.5\ny,\"1,234\"\n", options: numbers("n"), want: "a~n/x~=1.5/y~=1234"},
	{text: "a;n\nx;1,234\n", options: numbers("n"), refusal: "set `decimal`"},
	{text: "a,n\nx,2x\n", options: numbers("n"), want: "a~n", refusal: `column 3, offset 6: "2x" is not a number`},
	{text: "n\n9007199254740993\n", options: numbers("n"), want: "n", refusal: "would round"},
	{text: "n\n1e999\n", options: numbers("n"), want: "n/=+Inf"},
	{text: "price,b\n1,2\n", options: numbers("prise"), refusal: `did you mean "price"`},
	{text: "a;n\nx;1.234\n", options: numbers("n"), refusal: "set `decimal`"},
	{text: "a,n\nx,–5\ny,n/a\nz,12E3\n", options: numbers("n"), want: "a~n/x~=-5/y~=NaN/z~=12000"},

	// What is not a row in a table of numbers is not one here.
	{text: "a,n\nx,1\n\ufeffa,n\ny,2\n", want: "a~n/x~1/y~2"},
	{text: "Log,\na,b\nx,y\nLog,\na,b\nu,v\n", want: "a~b/x~y/u~v"},
	{text: "word\nwork\nword\n", want: "word/work/word"},
	{text: "Details,,Values,\nday,town,n,m\nMon,Rye,1,2\n", want: "day~town~n~m/Mon~Rye~1~2"},
	{text: "k,d\nname,km\nx,1\nk,d\nname,km\ny,2\n", want: "k~d/x~1/y~2"},
	{text: "k,d\nname,km\nx,1\n", options: Options{Skip: new(0)}, want: "k~d/name~km/x~1"},
	{text: "item,size\nshirt,M\nshoe,42\nhat,XL\n", want: "item~size/shirt~M/shoe~42/hat~XL"},
	{text: "Who,Values,\nname,qty,count\na,1,2\n", want: "name~qty~count/a~1~2"},
	{text: "# u v\n1 2\n3 4\n", want: "u~v/1~2/3~4"},
	{text: "# u,v\n1,2\n", want: "u~v/1~2"},
	{text: "#id,v\n1,2\n", want: "#id~v/1~2"},
	{text: "# of cats,v\n1,2\n", want: "# of cats~v/1~2"},
	{text: "u v\nr1 1 2\nr2 3 4\n", want: "~u~v/r1~1~2/r2~3~4"},
	{text: "a,b\n1,2\n# x\n3,4\n\nSource: us\n", want: "a~b/1~2/3~4"},
	{text: "a,n\nx,1\ny,2\nTotal,3\n", want: "a~n/x~1/y~2/Total~3"},
	{text: "id,,\nx,1,2\n", want: "id~~_2/x~1~2"},

	// A line that may well be a row is kept, though a table of numbers would do without it.
	{text: "item,size\nshirt,M\nshoe,42\n", want: "item~size/shirt~M/shoe~42"},
	{text: "name,art,maths\nAda,A,B\nBob,7,8\n", want: "name~art~maths/Ada~A~B/Bob~7~8"},
	{text: "name,age\nAda,(unknown)\nBob,7\n", want: "name~age/Ada~(unknown)/Bob~7"},
	{text: "day,paid\n2024-01-05,USD\n2024-01-06,7\n", want: "day~paid/2024-01-05~USD/2024-01-06~7"},
	{text: "who,what\nAda,kg\nAda,7\n", want: "who~what/Ada~kg/Ada~7"},
	{text: "size\nM\n42\n", want: "size/M/42"},
	{text: "name\nAda\n1\n2\n", want: "name/Ada/1/2"},
	{text: "# made today\n2019,top\n1,2\n3,4\n", want: "2019~top/1~2/3~4"},
	{text: "k,n\nx,1\n#dev,absent\ny,2\n", options: numbers("n"), want: "k~n/x~=1", refusal: "not a number"},
	{text: "n,a,b\n1,x,y\n2,x,y\nit broke off,x\nA3,x,y\n", want: "n~a~b/1~x~y/2~x~y", refusal: "line 4"},
	{text: "k,n,m\n\nAda,,x\nBob,,1\n", want: "k~n~m/Ada~~x/Bob~~1"},
	{text: "k,n\n\nAda,x\nBob,y\nCy,1\nDi,2\nEd,3\n", want: "k~n/Ada~x/Bob~y/Cy~1/Di~2/Ed~3"},
	{text: "# made today\n2019|town\n1|Rye\n2|Ely\n", want: "2019~town/1~Rye/2~Ely"},
	{text: "Price (USD)\nRoom 12\nunknown\n", want: "Price (USD)/Room 12/unknown"},
	{text: "# x\n\"mass, kg\",n\nAda,absent\nBob,1\nCy,2\n", want: "mass, kg~n/Ada~absent/Bob~1/Cy~2"},
	{text: "k,l,n\n,,-\na,b,1\n", want: "k~l~n/~~-/a~b~1"},
	{text: "k,d\n,km\nx,1\ny,\nz,NA\n", want: "k~d/x~1/y~/z~NA"},
	{text: ",who\nB,Bob\n93,Cy\n", want: "~who/B~Bob/93~Cy"},
	{text: "k,n,\nx,kg,\ny,5,\nz,lost,\nw,6,\n", want: "k~n/x~kg/y~5/z~lost/w~6"},
	{text: "k,u,i\nname,V,A\nx,1,2\n", want: "k~u~i/x~1~2"},
	{text: "k,t\n,K\nx,1\n", want: "k~t/x~1"},
	{text: "mass\nkg\n1\n2\n", want: "mass/1/2"},
	{text: "Sales of 2024\n\nn\n15\n3\n", want: "n/15/3"},

	// Numbers.
	{text: "n\n3\n881E590003\n", options: numbers("n"), want: "n/=3", refusal: "take it out of `numbers`"},
	{text: "n;m\n1.234;2,5\n", options: numbers("n"), want: "n~m/=1234~2,5"},
	{text: "n;m\n1.234;2.5\n", options: numbers("n"), want: "n~m/=1.234~2.5"},
	{text: "n;m\n1,234;2,5\n", options: numbers("n"), want: "n~m/=1.234~2,5"},
	{text: "n;m\n1.234;a\n2;b\n3;2,5\n", options: numbers("n"), refusal: "set `decimal`"},

	// Quotes and apostrophes.
	{text: "n\tw\n1\t\"oak\n2\tfir\n", want: "n~w/1~\"oak/2~fir"},
	{text: "w\tv\n\"\ta\nof\tb\n\"\tc\n", want: "w~v/\"~a/of~b/\"~c"},
	{text: `"id","note"` + "\n" + `"1","a \"big\" one"`, want: `id~note/1~a "big" one`},
	{text: "k\tx\na\t1\n\"p" + strings.Repeat("\n", 20) + strings.Repeat("r\n", 120) + "\"\t5\n",
		want: "k~x/a~1/p" + strings.Repeat("\n", 20) + strings.Repeat("r\n", 120) + "~5"},
	{text: "a,b\n\"x,y\"\n", options: Options{Quote: new(false)}, want: `a~b/"x~y"`},
	{text: "'=a,b\n'@x,'tis\n", want: "=a~b/@x~'tis"},
	{text: "'=a,b\n'@x,'tis\n", options: Options{Raw: true}, want: "'=a~b/'@x~'tis"},
}

func TestRead(t *testing.T) {
	for _, c := range readCases {
		table, err := readAll(strings.NewReader(c.text), c.options)
		var rows []string
		for _, row := range table {
			rows = append(rows, strings.Join(row, "~"))
		}
		got := strings.Join(rows, "/")
		if got != c.want || (err != nil) != (c.refusal != "") || err != nil &&
			!strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q gave %q, %v; want %q, %s", c.text, got, err, c.want, c.refusal)
		}
	}
}

func TestOnErrorIsGivenEachBadRowInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	bad := []string{"1", "1,2,3", "x,y", "\xff,1", `"a"b,1`, strings.Repeat("a", 99) + ",1"}
	for _, count := range []int{10, 300, 30000} {
		text, want, got := "k,n\n", []int{}, []int{}
		var rows strings.Builder
		for line := 2; line < count; line++ {
			if line > 4 && random.IntN(min(count/3, 500)) == 0 {
				fmt.Fprintln(&rows, bad[random.IntN(len(bad))])
				want = append(want, -line)
			} else {
				fmt.Fprintf(&rows, "a,%d\n", line)
				want = append(want, line)
			}
		}
		o := numbers("n")
		o.Lines.MaxLine, o.OnError = 50, func(err error) error {
			failure, _ := errors.AsType[*fault.Error](err)
			got = append(got, -failure.Line)
			return nil
		}
		reader, _ := NewReader(strings.NewReader(text+rows.String()+"\"open,1\n"), o)
		record, err := reader.Next()
		for ; err == nil; record, err = reader.Next() {
			got = append(got, int(record.Cells[1].Number))
		}
		if want = append(want, -count); !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Errorf("got %v, and %d of %d lines", err, len(got), len(want))
		}
	}
}

func TestOnErrorIsNotGivenWhatEndsTheRead(t *testing.T) {
	calls, stop := 0, errors.New("stop")
	o := Options{OnError: func(error) error { calls++; return stop }}
	for _, c := range []struct {
		src   io.Reader
		calls int
		want  string
	}{
		{strings.NewReader("\xff,b\n1,2\n3,4\n"), 0, "line 1"},
		{io.MultiReader(strings.NewReader("a,b\n1,2\n\"3\n"), iotest.ErrReader(io.ErrClosedPipe)), 0, "closed pipe"},
		{strings.NewReader("a,b\n1,2\n3\n4\n5,6\n"), 1, "stop"},
		{strings.NewReader("a,b\n1,2\n3,4\nit broke off here\n"), 1, "stop"},
	} {
		calls = 0
		if _, err := readAll(c.src, o); err == nil || !strings.Contains(err.Error(), c.want) || calls != c.calls {
			t.Errorf("got %v after %d calls, want %s", err, calls, c.want)
		}
	}
}

func TestShardsGiveEachRowOnce(t *testing.T) {
	const text = "\ufeffTitle\r\n\r\na;b\r\n1;x\r\n2;\"y;z\"\r\n3;w"
	want, _ := readAll(strings.NewReader(text), Options{})
	for cut := range int64(len(text) + 2) {
		got := [][]string{want[0]}
		for _, span := range []lines.Range{{Stop: cut}, {Start: cut, Stop: -1}} {
			part, err := readAll(strings.NewReader(text), Options{Lines: lines.Options{Range: &span}})
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, part[1:]...)
		}
		if len(got) != 4 || !reflect.DeepEqual(got, want) {
			t.Errorf("cut at %d: %q", cut, got)
		}
	}
}

func write(table [][]string, o WriteOptions) (string, error) {
	encoder, err := NewEncoder(table[0], o)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = encoder.WriteHeader(&out)
	for _, row := range table[1:] {
		cells := make([]Cell, len(row))
		for i, text := range row {
			cells[i].Text = text
		}
		err = errors.Join(err, encoder.WriteList(&out, cells))
	}
	return out.String(), err
}

func TestTablesReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "1", "2.5", ",", ";", "|", "\t", " ", ":", `"`, "\n", "\r", "\r\n", "#", "# ", "=",
		"-",
		"é", "\ufeff", "\x00", "sep=", "'", "__proto__", "m", "kg", "\\", "@", "2019", "NA", "Total", "Source: "}
	for range 20000 {
		width, used := 1+random.IntN(4), pieces
		if random.IntN(2) == 0 { // few pieces make the coincidences that mislead a reader
			used = []string{pieces[random.IntN(4)], pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))]}
		}
		table := make([][]string, 1+random.IntN(5))
		for i := range table {
			table[i] = make([]string, width)
			for j := range width {
				for range random.IntN(4) {
					table[i][j] += used[random.IntN(len(used))]
				}
			}
		}
		if random.IntN(8) == 0 {
			table = append(table, table[0])
		}
		o := WriteOptions{Raw: random.IntN(2) == 0, Newline: []string{"\n", "\r\n", "\r"}[random.IntN(3)]}
		o.Sep = []string{",", ",", ";", "\t", "|", " ", "::"}[random.IntN(7)]
		text, err := write(table, o)
		repeated := len(slices.Compact(slices.Sorted(slices.Values(table[0])))) < width
		if err != nil && (repeated || strings.Contains(table[0][0], "sep=")) {
			continue
		}
		reading := Options{Raw: o.Raw}
		if !strings.Contains(",;\t|", o.Sep) {
			reading.Sep = o.Sep
		}
		if got, readErr := readAll(strings.NewReader(text), reading); err != nil || !reflect.DeepEqual(got, table) {
			t.Fatalf("%q was written as %q and read as %q: %v, %v", table, text, got, err, readErr)
		}
		if len(o.Sep) == 1 && o.Newline != "\r" && o.Raw && !strings.Contains(text, "\" "+o.Newline) {
			compareWithStandard(t, text, rune(o.Sep[0]), table)
		}
	}
}

// compareWithStandard allows for the one change that encoding/csv makes to any file: a quoted CRLF becomes LF.
func compareWithStandard(t *testing.T, text string, sep rune, table [][]string) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = sep
	got, err := reader.ReadAll()
	sameCell := func(got, want string) bool { return got == strings.ReplaceAll(want, "\r\n", "\n") }
	if err != nil ||
		!slices.EqualFunc(got, table, func(a, b []string) bool { return slices.EqualFunc(a, b, sameCell) }) {
		t.Fatalf("encoding/csv read %q as %q, not %q: %v", text, got, table, err)
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	random, text, want := rand.New(rand.NewPCG(3, 4)), []byte("n\n"), [][]string{{"n"}}
	for range 20000 {
		number := math.Float64frombits(random.Uint64())
		text, want = fmt.Appendf(text, "\"%s\"\n", formatNumber(number)), append(want, []string{fmt.Sprint("=", number)})
	}
	if got, err := readAll(bytes.NewReader(text), numbers("n")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%d numbers came back, not all the same, and %v", len(got)-1, err)
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range readCases {
		f.Add(c.text[:min(len(c.text), 2000)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, o := range []Options{{}, {Ragged: true, Numbers: []Column{{ByPosition: true}}}, {NoHeader: true}} {
			whole, err := readAll(strings.NewReader(text), o)
			slow, slowErr := readAll(iotest.OneByteReader(strings.NewReader(text)), o)
			if !reflect.DeepEqual(whole, slow) || (err == nil) != (slowErr == nil) {
				t.Fatalf("%q, %v at once, but %q, %v by bytes", whole, err, slow, slowErr)
			}
			if err == nil && len(whole) > 0 && !o.Ragged && !o.NoHeader && !strings.Contains(whole[0][0], "sep=") {
				written, _ := write(whole, WriteOptions{})
				again, err := readAll(strings.NewReader(written), o)
				if isRectangle(whole) && !reflect.DeepEqual(again, whole) {
					t.Fatalf("%q came back as %q, %v", whole, again, err)
				}
			}
		}
	})
}

func isRectangle(table [][]string) bool {
	return !slices.ContainsFunc(table, func(row []string) bool { return len(row) != len(table[0]) })
}

func FuzzJSONReader(f *testing.F) {
	f.Add("1\n\n {\"a\": [2]}\r\nnull\n{\n")
	f.Fuzz(func(t *testing.T, text string) {
		reader, _ := NewJSONReader(strings.NewReader(text),
			JSONOptions[[]byte]{Decode: func(line []byte) ([]byte, error) {
				if !json.Valid(line) {
					return nil, fault.New(fault.Format, "not JSON").At(int64(len(line)))
				}
				return line, nil
			}})
		defer reader.Close()
		line, err := reader.Next()
		for ; err == nil; line, err = reader.Next() {
			if len(bytes.TrimSpace(line)) == 0 {
				t.Fatal("a blank line was given")
			}
		}
		if located, ok := errors.AsType[*fault.Error](err); !errors.Is(err, io.EOF) && (!ok || located.Line == 0) {
			t.Fatalf("%v has no line", err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := []byte("id,word,date,price,note\n")
	for i := range 50000 {
		text = fmt.Appendf(text, "%d,word%d,2025-02-16,%d.25,%s\n", i, i%97, i%1000, []string{"plain", `"a, b"`}[i%2])
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		reader, _ := NewReader(bytes.NewReader(text), numbers("price"))
		_, err := reader.Next()
		for err == nil {
			_, err = reader.Next()
		}
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
}

func TestOptionsForNumbersNeedNumbers(t *testing.T) {
	for name, o := range map[string]Options{"`decimal`": {Decimal: ','}, "`missing`": {Missing: []string{"-"}}} {
		_, err := NewReader(strings.NewReader("a;b\n1,5;-\n"), o)
		if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.Argument ||
			!strings.HasPrefix(refusal.Message, name) {
			t.Errorf("%s alone: got %v", name, err)
		}
		// A program may work out which columns are numbers, and find none.
		o.Numbers = []Column{}
		if _, err := NewReader(strings.NewReader("a;b\n1,5;-\n"), o); err != nil {
			t.Errorf("%s with an empty list: got %v", name, err)
		}
	}
}
