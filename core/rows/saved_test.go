package rows

import (
	"fmt"
	"io"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"unicode/utf16"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.Intn(len(choices))] }

// savedTable is a random table as some program would save it.
type savedTable struct {
	data   string
	values string
	spans  bool // a cell spans lines
}

func saveTable(random *rand.Rand) savedTable {
	flip := func() bool { return random.Intn(2) == 0 }
	sep, decimal := oneOf(random, " ", "\t", ";", ",", "|"), oneOf(random, ".", ",")
	group := oneOf(random, "", "", map[string]string{".": ",", ",": "."}[decimal], " ", "\u00a0", "\u202f", "'")
	if sep == " " && group == " " {
		group = ""
	}
	label := oneOf(random, "", "", "row%d", "2024-01-1%d", "1%d.02.2024", "9:3%d", "1%d%%", "AB-10%d", "New York %d",
		"a\nb%d")
	if sep == " " && strings.ContainsAny(label, " \n") {
		label = "w%d"
	}
	quoteAll, pad := sep != " " && random.Intn(4) == 0, oneOf(random, "", "", " ")
	end, labelAt := oneOf(random, "", "", sep), oneOf(random, 0, 0, 1, 3)
	line := func(label string, cells []string) string {
		if label != "" {
			cells = slices.Insert(cells, labelAt, label)
		}
		for i, c := range cells {
			if quoteAll || strings.ContainsAny(c, sep+"\n") {
				cells[i] = `"` + c + `"`
			}
		}
		return strings.Join(cells, sep+pad) + end
	}
	var out []string
	if random.Intn(3) == 0 {
		out = append(out, "Results of the second run of the year")
		out = append(out, make([]string, random.Intn(2))...)
	}
	if flip() {
		out = append(out, line("name"[:min(4, 4*len(label))], []string{"x", "y", "z"}))
	}
	saved := savedTable{spans: strings.Contains(label, "\n")}
	for row := range 2 + random.Intn(5) {
		var cells []string
		var values []float64
		for range 3 {
			v := float64(random.Intn(oneOf(random, 10, 10_000, 10_000_000))) + oneOf(random, 0, 0.5, 0.25)
			whole, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
			for i := len(whole) - 3; i > 0; i -= 3 {
				whole = whole[:i] + group + whole[i:]
			}
			if row == 0 && fraction == "" {
				fraction = "0" // the file shows its decimal mark
			}
			if v > 0 && flip() {
				v, whole = -v, "-"+whole
			}
			cells, values = append(cells, strings.TrimSuffix(whole+decimal+fraction, decimal)), append(values, v)
		}
		name := label
		if label != "" {
			name = fmt.Sprintf(label, row)
		}
		out, saved.values = append(out, line(name, cells)), saved.values+fmt.Sprint(values)
		if random.Intn(6) == 0 {
			out = append(out, oneOf(random, "", sep+sep, "# note"))
		}
	}
	newline := oneOf(random, "\n", "\r\n", "\r")
	saved.data = oneOf(random, "", "\ufeff") + strings.Join(out, newline) + oneOf(random, "", newline)
	if strings.HasPrefix(saved.data, "\ufeff") && flip() {
		var wide []byte
		for _, unit := range utf16.Encode([]rune(saved.data)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		saved.data = string(wide)
	}
	return saved
}

func TestEveryWayOfSaving(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	const tables = 1500
	refused := 0
	for range tables {
		saved := saveTable(random)
		rows, e := readAll(saved.data, Options{})
		got := ""
		for _, row := range rows {
			got += fmt.Sprint(row.Values.F64)
		}
		if e != nil && len(rows) == 0 && strings.Contains(e.Message, " may ") && strings.Contains(e.Message, "set `") {
			refused++
		} else if got != saved.values || e != nil {
			t.Errorf("%q: got %s, %v; want %s", saved.data, got, e, saved.values)
		}
	}
	if refused > tables/50 {
		t.Errorf("%d of %d tables were refused as ambiguous", refused, tables)
	}
}

func TestReadsOfOneByte(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	check := func(data string) {
		rows, e := readAll(data, Options{})
		// The bubble's clock stands still, so a busy machine is not taken for a waiting producer.
		synctest.Test(t, func(t *testing.T) {
			sliced, slicedError := readFrom(iotest.OneByteReader(strings.NewReader(data)), Options{})
			if got, want := fmt.Sprint(sliced, slicedError), fmt.Sprint(rows, e); got != want {
				t.Errorf("%q: got %s, want %s", data, got, want)
			}
		})
	}
	for range 300 {
		check(saveTable(random).data)
	}
	for data := range layouts {
		check(data)
	}
}

func TestShardsCoverEachRowOnce(t *testing.T) {
	random := rand.New(rand.NewSource(3))
	tables := []savedTable{{data: "2 2\na 1.5 2\nb 3 1234.25\n"}, {data: "\"n\nm\",x\na,1\nb,2"},
		{data: "# x y\n1 2\n3 4"}}
	for range 10 {
		tables = append(tables, saveTable(random))
	}
	for _, saved := range tables {
		rows, e := readAll(saved.data, Options{})
		want := show(rows, nil)
		if saved.spans {
			want = ""
		}
		for cut := range int64(len(saved.data)) {
			got := ""
			for _, shard := range []lines.Range{{Start: 0, Stop: cut}, {Start: cut, Stop: -1}} {
				rows, shardError := readAll(saved.data, Options{Lines: lines.Options{Range: &shard}})
				if got += show(rows, nil); (shardError != nil) != (saved.spans || e != nil) {
					t.Fatalf("%q in %v: error %v", saved.data, shard, shardError)
				}
			}
			if got != want {
				t.Fatalf("%q cut at %d: got %s, want %s", saved.data, cut, got, want)
			}
		}
	}
}

func TestDamagedFirstRow(t *testing.T) {
	for _, sep := range []string{" ", "\t", ",", ";"} {
		for _, label := range []string{"", "a "} {
			header := map[string]string{"": "x y z\n", "a ": "n x y z\n"}[label]
			for _, top := range []string{"", header, "The_title_of_it\n" + header, "The_title_of_it\n\n"} {
				for others := range 4 {
					damaged := []string{label + "1x 2 3", label + "1.5 2 3..0"}
					if others > 0 || sep == " " { // else the word is a text column
						damaged = append(damaged, label+"1.5 oops 3")
					}
					if others > 0 || strings.HasSuffix(top, header) { // else nothing shows the width
						damaged = append(damaged, label+"1.5 2", label+"1.5", label+"1.5 2 3 4")
					}
					if label != "" && (others > 0 || top != "") { // else it is a header alone
						damaged = append(damaged, "a")
					}
					for _, row := range damaged {
						data := top + row + "\n" + strings.Repeat(label+"4.5 5 6\n", others)
						data = strings.NewReplacer(" ", sep, "_", " ").Replace(data)
						rows, e := readAll(data, Options{})
						// Of two rows that differ in width, either may be the damaged one.
						if e == nil || e.Line == 0 || len(rows) > 0 && (others != 1 || strings.HasSuffix(top, header)) {
							t.Errorf("%q: got %s", data, show(rows, e))
						}
					}
				}
			}
		}
	}
}

func TestPipeGivesRowsWhileTheProducerWaits(t *testing.T) {
	for _, c := range []struct{ first, then, want string }{
		{"a 1.5 2\n", "b 3 1234.25\n", same},
		{"n,x,y\na,1.5,2\n\"b", "\",3,1234.25\n", same},
		{"1,2\n3,4\n", "5,x\n", "[1 2][3 4]number@3"},
	} {
		// In the bubble, a reader that waits for the producer is a deadlock and fails the test.
		synctest.Test(t, func(t *testing.T) {
			src, producer := io.Pipe()
			answered := make(chan bool)
			go func() {
				_, _ = io.WriteString(producer, c.first)
				<-answered
				_, _ = io.WriteString(producer, c.then)
				_ = producer.Close()
			}()
			r, _ := NewReader(src, Options{})
			defer r.Close()
			row, err := r.Next()
			close(answered)
			var rows []Row
			for ; err == nil; row, err = r.Next() {
				rows = append(rows, row)
			}
			e, _ := err.(*fault.Error) //nolint:errorlint // Next does not wrap
			if got := show(rows, e); got != c.want {
				t.Errorf("%q: got %s, want %s", c.first, got, c.want)
			}
		})
	}
}
