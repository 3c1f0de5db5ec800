package arrayfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
)

func readText(t *testing.T, content string, o rows.Options) (*tensor.Tensor, error) {
	o.Lines.Path = "file"
	return ReadTable(t.Context(), strings.NewReader(content), TableOptions{Rows: o})
}

// withColumn is a table whose column c has the cells, which are parted by bars.
func withColumn(cells string) string {
	content := "name\tx\tc\n"
	for i, cell := range strings.Split(cells, "|") {
		content += fmt.Sprintf("row %d\t%d.5\t%s\n", i, i, cell)
	}
	return content
}

func TestAColumnOfNumbersIsNeverLeftOutUnnoticed(t *testing.T) {
	for _, cells := range []string{
		"$1.50|$2.50", "10%|20%", "1,5 %|-2 %", "€ 3|€ 1.234,50", "3 €|4\u00a0€", "$1,200|($300)|-$5", "US$4|R$5",
		"12 USD|EUR 3", "£2.5m|£1bn", "¥100|200円", "$1|free|$2", "5 kg|6kg", "1.2M|300k|12", "21°C|19 °C", "0.3**|0.1*|0.2",
		"<0.01|<0.01|0.2", "4 ± 1|5 ± 2", "$1||NA|--", "5.2 mmol/L|4.75 mmol/L", "１２|３．５", "٣|١٢",
		"$ -|$ -|$ 5.00", "$1.5 million|$2 billion", "3 million|40 thousand", "free|free|$2", "12[a]|13†|14",
		"--|--|4.5", "–|–|3", "n.a.|n.a.|7", "unknown|unknown|3", "ND|BQL|ND|1,5", "lost|late|void|0.5|1.5",
		strings.Repeat("--|", 3000) + "4.5", strings.Repeat("unknown|", 3000) + "4",
	} {
		_, err := readText(t, withColumn(cells), rows.Options{})
		expectFault(t, err, fault.Number, `column "c"`)
		for _, settled := range []rows.Options{{Text: []string{"c"}}, {Text: []string{"3"}}, {LabelColumns: []int{0, 2}}} {
			if got, err := readText(t, withColumn(cells), settled); err != nil || got.Axes()[1].Size != 1 {
				t.Errorf("%.40s with %v: got %v, %v", cells, settled, got, err)
			}
		}
	}
	for content, words := range map[string]string{
		"item,price,share,qty\na,$1.50,10%,1\nb,$2.50,20%,2\n": "add `text` \"price,share\"",
		"id,v,w\na,1,--\nb,2,--\nc,3,4.5\n":                    "add `missing` \"--\"",
		"price,qty\n$1.50,1\n$2.50,2\n":                        `column "price"`,
		"qty,share\n1,10%\n2,20%\n":                            `column "share"`,
		"w,v\n--,1\n--,2\n4.5,3\n":                             `column "w"`,
		"a,1,$2\nb,3,$4\n":                                     "column 3",
	} {
		_, err := readText(t, content, rows.Options{})
		expectFault(t, err, fault.Number, words)
	}
	got := must(readText(t, "id,v,w\na,1,--\nb,2,--\nc,3,4.5\n", rows.Options{Missing: []string{"--"}}))
	if fmt.Sprint(numbers(got)) != "[1 NaN 2 NaN 3 4.5]" {
		t.Errorf("got %v", got)
	}
}

func TestOrdinaryTextColumnsAreNoRefusal(t *testing.T) {
	tables := []string{
		"dose,x\n10mg,1\n20mg,2\n", "model,x\n7B,1\n13B,2\n", ",x\n2.5%,1\n97.5%,2\n", "$5,1\n$6,2\n",
		"stat,x\nmean,1\n25%,2\n50%,3\n75%,4\n", "id,x\n1,1\nX,2\nY,3\n", ",x\n0,1\n1,2\n", "3 1\n$ 1\n-- 2\n5 3\n",
	}
	for _, cells := range []string{
		"Ada|Bo", "2020-01-02|2020-01-03", "1/2/2020|3/4/2020", "01.02.2020|03.04.2020", "12:30|13:45", "Jan 2020|Feb 2020",
		"TRUE|FALSE", "male|female|male", "PC 17599|113803|A/5 21171|373450", "C85|||E46", "12A|12B|14C", "18-24|25-34|65+",
		"1st|2nd", "--|--|--", "none|late|-", "1984|Emma|Dune|Ulysses", "v1.2|v1.3", "1.2.3|1.2.4|1.3",
		"555-0100|(555) 010-0200", "12 Main St|5 High Rd", "2020Q1|2020Q2", "$HOME|$PATH", "50% off|new|new",
		strings.Repeat("1 min|15 min|30 min|", 5) + "1 min",
	} {
		tables = append(tables, withColumn(cells))
	}
	for _, content := range tables {
		if got, err := readText(t, content, rows.Options{}); err != nil || got.Axes()[1].Size != 1 {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
}
