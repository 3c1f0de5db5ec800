package records

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestNaNIsAnEmptyCell(t *testing.T) {
	nan, one := Cell{Number: math.NaN(), IsNumber: true}, Cell{Number: 1, IsNumber: true}
	for _, c := range []struct {
		sep, want string
		cells     []Cell
	}{
		{",", "1,\n", []Cell{one, nan}},
		{",", "\"\",\n", []Cell{nan, nan}},
		{",", "\"\"\n", []Cell{nan}},
		{" ", "\"\" 1\n", []Cell{nan, one}},
	} {
		var out strings.Builder
		encoder, err := NewEncoder([]string{"a", "b"}[:len(c.cells)], WriteOptions{Sep: c.sep})
		if err != nil || encoder.WriteList(&out, c.cells) != nil || out.String() != c.want {
			t.Errorf("got %q, %v, want %q", out.String(), err, c.want)
		}
	}
}

func TestNamesOfOtherFormatsAreRefused(t *testing.T) {
	for _, name := range strings.Fields("x.parquet x.xlsx X.XLS x.jsonl x.json x.npy x.jsonl.gz a/x.csv.json.zst x.h5") {
		_, err := NewEncoder([]string{"a"}, WriteOptions{Path: name, Sep: ";"})
		if failure, ok := errors.AsType[*fault.Error](err); !ok || failure.Path != name ||
			!strings.Contains(failure.Message, ".csv") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, name := range strings.Fields("x.csv x.tsv.gz x.txt x.dat x - x.json.csv x.parquet/part json /dev/stdout") {
		if _, err := NewEncoder([]string{"a"}, WriteOptions{Path: name}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWrittenTextIsNoFormula(t *testing.T) {
	for want, row := range map[string][]string{
		"'\u00a0=1+1,'\u200b=1+1":   {"\u00a0=1+1", "\u200b=1+1"},
		"'＝1+1,x;'=1+1":             {"＝1+1", "x;=1+1"},
		`-5,"1+SUM(A1)"`:            {"-5", "1+SUM(A1)"},
		`x;-5,"1+cmd|' /C calc'!A"`: {"x;-5", "1+cmd|' /C calc'!A"},
		`2024-01-02,a (b)`:          {"2024-01-02", "a (b)"},
	} {
		if got, err := write([][]string{{"a", "b"}, row}, WriteOptions{}); err != nil || got != "a,b\n"+want+"\n" {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}
