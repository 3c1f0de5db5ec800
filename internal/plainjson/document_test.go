package plainjson

import (
	"math"
	"reflect"
	"testing"
)

func TestDocumentOutlivesBorrowedText(t *testing.T) {
	limit := Limit{Bytes: math.MaxInt, Check: func(int, int) error { return nil }}
	for _, want := range []string{"first", "é", "and a third"} {
		line := []byte(`["` + want + `"]`)
		document, err := ParseBorrowed(line, Options{}, limit)
		if err != nil {
			t.Fatal(err)
		}
		clear(line)
		got, err := document.Build(tree{}, func() error { return nil })
		if err != nil || !reflect.DeepEqual(got, []any{want}) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
