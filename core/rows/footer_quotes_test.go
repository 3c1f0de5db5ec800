package rows

import (
	"strings"
	"testing"
)

func TestQuotesMarkARowCalledTotalAsOrdinary(t *testing.T) {
	for data, want := range map[string]string{
		threeRows + `"Total","6"`:                          "4",
		threeRows + `"Total","7"`:                          "4",
		strings.Repeat("a,1\n", 5000) + `"Sum","5000"`:     "5001",
		threeRows + `"Total",6`:                            "3 dropped",
		threeRows + `Total,"6"`:                            "3 dropped",
		"\"a\",\"1\"\n\"b\",\"2\"\n\"Total\",\"3\"":        "2 dropped",
		"n,x\n\"a\",600.5\n\"b\",700\n\"All\",\"1,300.5\"": "2 dropped",
		"n,x\n\"a\",\"1\"\nb,2\n\"Total\",\"3\"":           "2 dropped",
		"n,x\n\"1\",1\n\"2\",2\n\"Total\",\"3\"":           "3",
	} {
		if got := outcome(t, text(data), Options{}); got != want {
			t.Errorf("%.80q gives %s; want %s", data, got, want)
		}
	}
}

func TestARowOfTotalsLeavesQuotedRowNumbersAsLabels(t *testing.T) {
	for _, sep := range []string{" ", "\t", ",", ";"} {
		for _, header := range []string{`"x","y"`, `"year","x","y"`} {
			data := strings.ReplaceAll(header+"\n\"1\",1,2\n\"2\",3,4\n\"Total\",4,6\n", ",", sep)
			reader, err := NewReader(strings.NewReader(data), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if layout, err := reader.Layout(); err != nil || strings.Join(layout.Names, " ") != "x y" {
				t.Errorf("%q has the numeric columns %q, and the error %v; want x and y", data, layout.Names, err)
			}
			reader.Close()
			if got := outcome(t, text(data), Options{}); got != "2 dropped" {
				t.Errorf("%q gives %s; want 2 dropped", data, got)
			}
		}
	}
}
