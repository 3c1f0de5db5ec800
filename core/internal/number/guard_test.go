//go:build linux || darwin

package number

import (
	"math/rand"
	"os"
	"syscall"
	"testing"
	"unsafe"
)

// guardedPage lies between two pages that fault when touched.
func guardedPage(t *testing.T) []byte {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(pages) })
	if err := syscall.Mprotect(pages[size:2*size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return pages[size : 2*size]
}

func lastOf[T Float](page []byte, n int) []T {
	all := unsafe.Slice((*T)(unsafe.Pointer(&page[0])), len(page)/int(unsafe.Sizeof(T(0))))
	return all[len(all)-n:]
}

func TestFillStaysInBounds(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	in, out := guardedPage(t), guardedPage(t)
	for i := range 120 {
		d := dialects[i%len(dialects)]
		run := randomRun(random, d)
		for length := range min(len(run), 260) + 1 {
			for _, text := range [][]byte{in[:length], in[len(in)-length:]} {
				copy(text, run)
				at := min(random.Intn(2)*random.Intn(40), length)
				checkFill(t, lastOf[float64](out, 1+random.Intn(40)), d, false, text, at, length)
				checkFill(t, lastOf[float32](out, 1+random.Intn(40)), d, false, text, at, length)
			}
		}
	}
}
