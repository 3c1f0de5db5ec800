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
	} {
		if got := outcome(t, text(data), Options{}); got != want {
			t.Errorf("%.80q gives %s; want %s", data, got, want)
		}
	}
}
