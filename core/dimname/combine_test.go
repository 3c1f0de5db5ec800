package dimname

import (
	"strings"
	"testing"
)

func TestMatmulExact(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"N T.q T.k", "N T.k D", "[N, T.q, D]"},
		{"* T.q T.k", "N.x T.k D", "[N.x, T.q, D]"},
		{"T.q T.k", "T.k", "[T.q]"},
		{"T.k T.q", "T.k D", "`transpose` T.q and T.k in [T.k, T.q]"},
		{"N C.in", "C.out C.in", "`transpose` C.out and C.in in [C.out, C.in]"},
		{"N C", "C.in D", "it contracts C, the last axis of the first, with C.in"},
		{"N *", "C D", "`refine`"},
		{"N *", "* D", "`refine`"},
		{"H.a N C", "H.b C D", "is H.a in one and H.b in the other"},
		{"N C", "E D", "it contracts C"},
		{"", "C", "at least one axis"},
	} {
		a, errA := Rules{}.ParseList(strings.Fields(c.a))
		b, errB := Rules{}.ParseList(strings.Fields(c.b))
		if errA != nil || errB != nil {
			t.Fatal(errA, errB)
		}
		got, err := MatmulExact(a, b)
		if strings.HasPrefix(c.want, "[") {
			if err != nil || got.String() != c.want {
				t.Errorf("%s by %s gave %s, %v; want %s", a, b, got, err, c.want)
			}
		} else if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s by %s gave %s, %v; want an error with %q", a, b, got, err, c.want)
		}
	}
}
