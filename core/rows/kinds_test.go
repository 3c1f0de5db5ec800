package rows

import (
	"fmt"
	"io"
	"math/rand"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sennit/sennit/core/internal/table"
)

const wide = " 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5"

// kinds gives the rows of each file, and a part of its warning or refusal; "" means that there is neither.
var kinds = []struct{ data, rows, says string }{
	// Text is not cut again at spaces.
	{"who,where\nAl,flat 3\nBo,at home\nCy,flat 9", "format@2", "numeric"},
	{"day;event\n2 May 2001;rain\n9 June 2002;snow", "format@2", "numeric"},
	{"who\twhere\nAl\tflat 3\nBo\tflat 9", "format@2", "numeric"},
	{"code,name\nINF,Infantry\nART,Artillery\nCAV,Cavalry", "format@2", "numeric"},
	{"Lee,A 1 2\nKim,B 3 4", "Lee,A[1 2]Kim,B[3 4]", "`sep`"},
	{"a|b x y\nsp|P1 1 2\nsp|P2 3 4", "sp|P1[1 2]sp|P2[3 4]", "`sep`"},
	{"Night run.\n\nTime for step: 2\nTime for all: 9", "Time+for+step:[2]Time+for+all:[9]", "sentences"},

	// Comments at the ends of lines.
	{"u v\n1 2 # try 1\n3 4 # try 2", "[1 2][3 4]", ""},
	{"u,v # names\n1,2 # try 1, warm\n3,4 # try 2, cold", "[1 2][3 4]", ""},
	{"1\t2\n3\t4\t# odd\n5\t6 #odd\n7\t8", "[1 2][3 4][5 6][7 8]", ""},
	{"1 2 #fff\n3 4 #000", "#fff[1 2]#000[3 4]", ""},
	{"1,Flat # 2,3\n4,Flat # 5,6", "Flat # 2[1 3]Flat # 5[4 6]", ""},
	{"1 7\n3 4\n5 6 #N/A", "[1 7][3 4]format@3", "columns"},

	// Dashes.
	{"u,v\n1,–2.5\n2,—3\n3,‐.5", "[1 -2.5][2 -3][3 -0.5]", ""},
	{"u,v\n1,–\n2,–\n3,4", "–[1]–[2]4[3]", "`missing`"},
	{"u,v\n1,--\n2,NA\n3,4\n5,6", "number@2", "`missing` --,NA"},

	// Codes and ranges.
	{"bay,n\n3D1,5\n4D2,6", "3D1[5]4D2[6]", ""},
	{"bay,n\n3A1,5\n4E2,6\n5E1,7", "3A1[5]4E2[6]5E1[7]", ""},
	{"bay,n\n301,5\n4D2,6\n302,7", "number@3", "`text` bay"},
	{"lot,n\n52E7001,5\n77,6", "number@2", "`text` lot"},
	{"lot,n\n52E7,5\n77,6", "number@2", "`text` lot"},
	{"hz,n\n50e6,5\n100e6,6", "[5e+07 5][1e+08 6]", ""},
	{"u,n\n52E7,5\n0.5,6", "[5.2e+08 5][0.5 6]", ""},
	{"1e5,2\n3,1e999", "[100000 2][3 +Inf]", ""},
	{"1.5D2,1D1\n2.5D0,2D1", "[150 10][2.5 20]", ""},
	{"dose,n\n0.5-100,1\n0.25-200,2", "0.5-100[1]0.25-200[2]", "exponent"},
	{"u,n\n0.5-100,1\n0.1E+01,2", "[5e-101 1][1 2]", ""},
	{"u,n\n0.5,1\n0.5-100,2\n3,3", "[0.5 1]number@3", "`text` u"},

	// Amounts.
	{"n,cost\n1,$1.50\n2,$2", "$1.50[1]$2[2]", "`text` cost"},
	{"n,mass\n1,12 kg\n2,NA\n3,7 kg", "12 kg[1]NA[2]7 kg[3]", "`text` mass"},
	{"dose,n\n10mg,1\n20mg,2", "10mg[1]20mg[2]", ""},

	// Mixed ids.
	{"part,n\n11,1\nK 7,2\n12,3\nB/9,4\n13,5", "11[1]K 7[2]12[3]B/9[4]13[5]", "`text` part"},
	{"my part,n\n11,1\n7b,2\n12,3", "[11 1]number@3", "`text` \"my part\""},
	{"\"a,$b\",n\n11,1\n7b,2\n12,3", "[11 1]number@3", "`text` 1"},

	// Headers and units.
	{"d;v\n[m];[m/s]\n1;2", "[1 2]", ""},
	{"n d v\n- km km/h\na 1 2", "a[1 2]", ""},
	{"n d v\nunit m s\na 1 2", "a[1 2]", "units"},
	{"n,cost,k\nname,EUR,trees\na,1,2", "a[1 2]", "units"},
	{"n,grade\nAda,A\nBob,7", "Bob[7]", "units"},
	{"n,u,v\n,-,-\na,1,2\nb,3,4", "a[1 2]b[3 4]", "units"},
	{"n,u,v\na,-,NA\nb,1,2\nc,3,4", "number@2", "`missing` NA,-"},
	{"\"\",\"\"\n1,2.5\n3,4", "[1 2.5][3 4]", ""},
	{"2000\n2500\n1700\n3100", "[2000][2500][1700][3100]", ""},
	{"2019\n5\n7", "format@1", "`header`"},
	{"Who,Values,\nname,qty,count\na,1,2", "a[1 2]", ""},
	{"My results\nt m\n1 2", "[1 2]", ""},
	{"no,1990,1991\n1,5,6\n2,7,8", "[1 5 6][2 7 8]", ""},
	{"town,2020\nRye,40\nEly,200", "format@1", "`header`"},
	{"Al,1990\nBo,1985\nCy,2001", "Al[1990]Bo[1985]Cy[2001]", ""},
	{"0,1,2\n5,3,1\n4,4,2", "format@1", "`header`"},
	{"id,0,1,2\na,5,3,1\nb,4,4,2", "format@1", "`header`"},
	{"0,1\n5,3.5\n4,4.5", "format@1", "`header`"},
	{"0,1\n1,0.5\n2,0.25", "[0 1][1 0.5][2 0.25]", ""},
	{"0,1,2\n3,4,5", "[0 1 2][3 4 5]", ""},
	{"nm,400,410,420\n" + strings.Repeat("a,7,9,3\n", 8), "format@1", "`header`"},
	{"n;h;w\ntext;°C;%\na;1,5;2\nb;2;3", "a[1.5 2]b[2 3]", ""},
	{"n,t,k\nname,C,count\na,1,2", "a[1 2]", ""},
	{"n,v\na,1\nb,n/a\nc,NULL", "a[1]b[NaN]c[NaN]", ""},
	{"k;v\na;1.234\nb;2.500", "format@2", "`decimal`"},
	{"k;v\na;1.234\nb;2.5", "a[1.234]b[2.5]", ""},
	{"u,v\n1,2\n3,4,5\n6,7,8\n9,1,2", "[1 2]format@3", "columns"},

	// Footers.
	{"n,u,v\na,1,2\n,,\nSource: us,,", "a[1 2]", "footer"},
	{"n u\na 1\nb 2\n\nNote: as of 2020", "a[1]b[2]", "footer"},
	{"n,u\na,1\n\nNote: b,2\nc,3", "a[1]Note: b[2]c[3]", ""},
	{"u,v\n1,2\n3,4\nFigures from the office", "[1 2][3 4]", "footer"},
	{"u,v\n1,2\n3,4\n\nAll figures are made up\nSee page 12", "[1 2][3 4]", "footer"},
	{"u|v\n1|2\n3|4\n(2 rows)\n", "[1 2][3 4]", "footer"},
	{"u v\n1 2\n3 4\n\nSource: census of 2020", "[1 2][3 4]", "footer"},
	{"u,v\n1,2\n\nSource: us\n3,4", "[1 2]format@4", "columns"},
	{"n,v\na,1\nb,2\nNew York", "a[1]b[2]format@4", "columns"},

	// Joined files.
	{"u,v\n1,2\n\"u\",\"v\"\n3,4", "[1 2][3 4]", ""},
	{"n,v\na,1\n\ufeffn,v\nb,2\nn,v\nc,3", "a[1]b[2]c[3]", ""},
	{"Log of the day\nd,v\nm,kg\n1,2\nLog of the day\nd,v\nm,kg\n3,4", "[1 2][3 4]", ""},
	{"a,1.5\n\ufeffb,2", "a[1.5]b[2]", ""},
	{"u,v\n1,2\nv,u\n3,4", "[1 2]number@3", "not a number"},

	// Tokens.
	{"3 2\nla paz 1 2\nsan jose 3 4\nlima 5 6", "la paz[1 2]san jose[3 4]lima[5 6]", ""},
	{"4 2\na 1 2\n  3 4\napollo 11 5 6\n\u00a0 7 8", "a[1 2] [3 4]apollo 11[5 6]\u00a0[7 8]", ""},
	{"2 2\na 1 2\nb 0.5 3 4", "a[1 2]format@3", "columns"},
	{"a" + wide + "\nb" + wide + "\nc 7" + wide, "a[" + wide[1:] + "]b[" + wide[1:] + "]c 7[" + wide[1:] + "]", ""},

	// Quotes.
	{"w\tn\nthe\t5\n\"\t3\nof\t2\n\"\t7", `the[5]"[3]of[2]"[7]`, ""},
	{"n\tw\n1\t\"oak\n2\tfir", `"oak[1]fir[2]`, ""},
	{"1\t\"oak\n2\t\"fir\n3\t12\"", `"oak[1]"fir[2]12"[3]`, ""},
	{"a\tb\tn\n\"\t\"\t5\nx\ty\t6", `"+"[5]x+y[6]`, ""},
	{"n\tw\n1\t\"two\nlines\"\n2\tfir", "two\nlines[1]fir[2]", ""},
	{"w\tn\n\"a\t1\nb\"\t\"2\"", "a\t1\nb[2]", ""},
	{"n,w\n1, \"oak\n2, fir", `"oak[1]fir[2]`, ""},
	{"n,w\n1,\"oak\n2,fir", "format@2", "`quote`"},
	{`1,"a \"big\", one"` + "\n" + `2,"5\""` + "\n" + `3,"C:\\"`, `a "big", one[1]5"[2]C:\[3]`, ""},
	{`1,"C:\"` + "\n" + `2,"a\""b"`, `C:\[1]a\"b[2]`, ""},
	{"w,n\n\"a\r\",1\n\"b\r\n\",2\n\"c\n\",3", "a\r[1]b\r\n[2]c\n[3]", ""},
	{"w,n\r\n\"a\r\nb\",1\r\n", "a\nb[1]", ""},

	// Other formats.
	{"\x93NUMPY\x01\x00v\x00{'descr': '<f8'}\n", "format@0", "npy"},
	{"PK\x03\x04\x14\x00\x00\x00", "format@1", "zip"},
	{"+1 1:0.5 4:2\n-1 2:1 3:0.25", "format@1", "libsvm"},
	{"{\"a\": 1, \"b\": 2}", "format@1", "JSON"},
	{"1 9:30 10:15\n2 9:45 11:00", "9:30+10:15[1]9:45+11:00[2]", ""},
}

func warningsOf(data string, o Options) string {
	r, _ := NewReader(strings.NewReader(data), o)
	defer r.Close()
	l, _ := r.Layout()
	return strings.Join(l.Doubts, "\n")
}

func TestKinds(t *testing.T) {
	for _, c := range kinds {
		rows, e := readAll(c.data, Options{})
		says := warningsOf(c.data, Options{})
		if e != nil {
			says = e.Message
		}
		if got := show(rows, e); got != c.rows || !strings.Contains(says, c.says) || c.says == "" && says != "" {
			t.Errorf("%q: got %s and %q, want %s and %q", c.data, got, says, c.rows, c.says)
		}
	}
}

func TestAmbiguousCellsPastTheHead(t *testing.T) {
	for last, want := range map[string]string{
		"b;7;12E3": "`text` v", "b;7;1.234": "`decimal`", "b;7;1.5": "", "b;7;1e5": "", "b;7;12E+3": "",
	} {
		data := "k;u;v\n" + strings.Repeat("a;1;2\n", 2*table.HeadLines) + last + strings.Repeat("\na;1;2", 50)
		_, e := readAll(data, Options{})
		r, _ := NewReader(strings.NewReader(data), Options{})
		err := r.Batches(func(*Batch) error { return nil })
		if (e == nil) != (want == "") || e != nil && !strings.Contains(e.Message, want) || fmt.Sprint(err) != fmt.Sprint(e) {
			t.Errorf("%s: got %v and %v", last, e, err)
		}
		r.Close()
	}
}

func TestAdviceWorksWhenPasted(t *testing.T) {
	advice := regexp.MustCompile("add `(text|missing)` (\"[^\"]*\"|[^ ;]+)")
	tried := 0
	for _, c := range kinds {
		says := warningsOf(c.data, Options{})
		if _, e := readAll(c.data, Options{}); e != nil && !strings.Contains(c.data, "v,u") {
			says = e.Message
		}
		for _, match := range advice.FindAllStringSubmatch(says, -1) {
			values := strings.Split(strings.Trim(match[2], `"`), ",")
			o := map[string]Options{"text": {Text: values}, "missing": {Missing: values}}[match[1]]
			if _, e := readAll(c.data, o); e != nil || warningsOf(c.data, o) != "" {
				t.Errorf("%q with %s: got %v and %q", c.data, match[0], e, warningsOf(c.data, o))
			}
			tried++
		}
	}
	if tried < 10 {
		t.Errorf("only %d options were tried", tried)
	}
}

func TestTextAndUnits(t *testing.T) {
	const data = "zip,d,v\n,km,kg\n01234,1,2"
	r, _ := NewReader(strings.NewReader(data), Options{Text: []string{"zip"}})
	defer r.Close()
	l, err := r.Layout()
	if got := fmt.Sprint(l.LabelNames, l.Names, l.Units, err); got != "[zip] [d v] [km kg] <nil>" {
		t.Errorf("got %s", got)
	}
	_, e := readAll(data, Options{Text: []string{"zap"}})
	if e == nil || !strings.Contains(e.Message, `"zip", "d", "v"`) {
		t.Errorf("got %v", e)
	}
}

func TestFootersAndJoinsInBatches(t *testing.T) {
	random := rand.New(rand.NewSource(4))
	for range 60 {
		body := func() string { return strings.Repeat("a,1,2\n", table.HeadLines+random.Intn(500)) }
		notes := strings.Repeat("These are notes on the figures above\n", 1+random.Intn(150))
		end := oneOf(random, "\n"+notes, notes, "\n"+notes+body(), "\n"+body()+notes, "Source: us",
			"\nSource: us,,\n"+notes, "\nNote: a,1,2\n"+body()+"Source: us")
		data := "n,2001,x\n" + body() + oneOf(random, "", "\ufeff") + "n,2001,x\n" + body() + end
		o := Options{Header: new(true)}
		rows, e := readAll(data, o)
		r, _ := NewReader(struct {
			io.Reader
			io.Seeker
		}{readFunc(shortReads(data, random.Intn(40)+5)), strings.NewReader("")}, o)
		count := 0
		err := r.Batches(func(b *Batch) error { count += b.Rows; return nil })
		l, _ := r.Layout()
		if count != len(rows) || fmt.Sprint(err) != fmt.Sprint(e) || (len(l.Doubts) == 1) != (e == nil) ||
			e == nil && count != strings.Count(data, "a,1,2") {
			t.Fatalf("ending in %.50q: got %d rows, %v, %q; Next gave %d, %v", end, count, err, l.Doubts, len(rows), e)
		}
		r.Close()
	}
}

func shortReads(data string, size int) func([]byte) (int, error) {
	source := strings.NewReader(data)
	return func(p []byte) (int, error) { return source.Read(p[:min(len(p), size)]) }
}

// readWithPauses reads from a pipe whose producer sleeps after the lines that pauses picks.
func readWithPauses(t *testing.T, data string, pauses func(line int) bool) (got string, refused bool) {
	synctest.Test(t, func(*testing.T) {
		src, producer := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			for i, line := range strings.SplitAfter(data, "\n") {
				if _, _ = io.WriteString(producer, line); pauses(i) {
					time.Sleep(time.Second)
				}
			}
			_ = producer.Close()
		}()
		rows, e := readFrom(src, Options{})
		got, refused = show(rows, nil), e != nil
		_ = src.Close()
		<-done
	})
	return got, refused
}

func TestPausesGiveTheSameValuesOrARefusal(t *testing.T) {
	files := []string{}
	for data := range layouts {
		files = append(files, data)
	}
	for _, c := range kinds {
		files = append(files, c.data)
	}
	random := rand.New(rand.NewSource(5))
	for range 100 {
		files = append(files, saveTable(random).data)
	}
	for _, data := range files {
		rows, e := readAll(data, Options{})
		for at := -1; at < min(strings.Count(data, "\n"), 6); at++ {
			got, refused := readWithPauses(t, data, func(line int) bool { return at < 0 || line == at })
			if !refused && (e != nil || got != show(rows, nil)) {
				t.Errorf("%q with a pause after line %d: got %s, want %s", data, at+1, got, show(rows, e))
			}
		}
	}
}

func TestPipeHoldsBackAnAmbiguousPoint(t *testing.T) {
	for data, want := range map[string]string{
		"a\t1.234\nb\t2.345\nc\t3.456\nd\t4,5\n": "a[1234]b[2345]c[3456]d[4.5]",
		"a;1\nb;2\nc;3\nd;1.234\ne;4,5\n":        "a[1]b[2]c[3]d[1234]e[4.5]",
		"a;1\nb;2\nc;3\nd;1.234\ne;4.5\n":        "a[1]b[2]c[3]d[1.234]e[4.5]",
	} {
		if got, refused := readWithPauses(t, data, func(int) bool { return true }); got != want || refused {
			t.Errorf("%q: got %s, want %s", data, got, want)
		}
	}
}
