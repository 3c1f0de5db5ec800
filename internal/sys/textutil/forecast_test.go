package textutil

import (
	"bytes"
	"testing"
)

func TestGrowForRest(t *testing.T) {
	out := bytes.Repeat([]byte("a"), 80)[:80:80]
	for _, c := range []struct {
		done, total int64
		most, want  int
	}{{10, 100, 5000, 904}, {10, 100, 500, 504}, {10, 1 << 62, 500, 504}, {10, 10, 500, 80}, {10, 0, 500, 80},
		{10, 100, 50, 80}, {10, 1000, 1 << 20, 566}} {
		if got := GrowForRest(out, c.done, c.total, c.most, 4); cap(got) != c.want || !bytes.Equal(got, out) {
			t.Errorf("%+v: the capacity is %d, with %q", c, cap(got), got)
		}
	}
}
