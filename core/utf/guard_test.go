//go:build linux || darwin

package utf

import (
	"bytes"
	"math/rand/v2"
	"os"
	"syscall"
	"testing"
)

// fenced returns a page of memory between two that fault when touched.
func fenced(t *testing.T) []byte {
	t.Helper()
	page := os.Getpagesize()
	all, err := syscall.Mmap(-1, 0, 3*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(all) })
	middle := all[page : 2*page : 2*page]
	if err := syscall.Mprotect(middle, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return middle
}

// Each length is tried against either fence and at each alignment, with a
// destination that fits exactly and with one that is too small.
func TestKernelsStayInsideTheirBuffers(t *testing.T) {
	random, in, out := rand.New(rand.NewPCG(5, 6)), fenced(t), fenced(t)
	for _, from := range unicodeForms {
		for length := range 200 + 30*from.UnitSize() {
			for gap := range 33 {
				text := plainEncode(randomText(random, length/from.UnitSize()+1), from)[:length]
				if random.IntN(4) == 0 {
					text = damage(random, text)
				}
				src := in[gap:][:len(text)]
				if gap%2 == 1 {
					src = in[len(in)-len(text)-gap/2*random.IntN(2):][:len(text)]
				}
				copy(src, text)
				runes, bad := plainDecode(text, from)
				if got := offsetOf(Validate(src, from)); got != bad {
					t.Fatalf("Validate(% x, %v): offset %d, want %d", text, from, got, bad)
				}
				for _, to := range unicodeForms {
					want := append([]byte("kept"), plainEncode(runes, to)...)
					for _, room := range []int{len(want), 4 + random.IntN(len(want))} {
						dst := append(out[len(out)-room:][:0], "kept"...)
						got, err := Convert(dst, src, from, to)
						if offsetOf(err) != bad || !bytes.Equal(got, want) {
							t.Fatalf("Convert(% x, %v, %v) = % x, %v; want offset %d", text, from, to, got, err, bad)
						}
						if room >= len(want) && &got[0] != &dst[0] {
							t.Fatalf("Convert(% x, %v, %v) left a buffer that had room", text, from, to)
						}
					}
				}
			}
		}
	}
}
