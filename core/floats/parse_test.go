package floats

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

// Each text is built from known cells, so its values and the position of its one error are known too.
func TestParseAgreesWithTokens(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for i := range 3000 {
		o := Options{Sep: []string{"", ",", ";", "\t", "\n", "::"}[i%6], Bits: 32 << r.IntN(2)}
		count := 2 + r.IntN(80)
		badIndex, errorAt := r.IntN(3*count), int64(-1)
		want := Make(o.Bits, count, count)
		var text []byte
		for j := range count {
			if j > 0 && o.Sep == "" {
				text = append(text, []string{" ", "\r\n", "\t \v"}[r.IntN(3)]...)
			} else if j > 0 {
				text = append(text, o.Sep...)
			}
			padding := strings.Repeat(" ", r.IntN(5)/3)
			cell := fmt.Sprintf("%.*g", r.IntN(22), r.NormFloat64()*100)
			if j == badIndex && o.Sep != "" && r.IntN(2) == 0 {
				cell, errorAt = "", int64(len(text))
			} else if j == badIndex {
				cell, errorAt = cell+"-", int64(len(text)+len(padding))
			}
			text = append(text, padding+cell+" "[:r.IntN(9)/8]...)
			if o.Bits == 32 {
				want.F32[j], _ = Token32([]byte(cell), '.')
			} else {
				want.F64[j], _ = Token64([]byte(cell), '.')
			}
		}
		got, err := Parse(text, o)
		if e, failed := errors.AsType[*fault.Error](err); failed != (errorAt >= 0) || failed && e.Offset != errorAt {
			t.Fatalf("%q with %+v: got %v, want an error at %d", text, o, err, errorAt)
		} else if !failed && fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q with %+v: got %v, want %v", text, o, got, want)
		}
	}
}
