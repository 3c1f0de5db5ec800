package main

import "testing"

func TestOnlyALargeHeapWithFewPointersIsHeldBack(t *testing.T) {
	for _, c := range []struct {
		liveMiB, pointersMiB uint64
		want                 int
	}{{0, 0, 100}, {20, 1, 100}, {400, 300, 100}, {400, 100, 50}, {400, 1, 10}} {
		if got := growthPercent(c.liveMiB<<20, c.pointersMiB<<20); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
