package linereader

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/utf"
)

// A file is asked for its size in the middle of the reading, and a pipe is not.
func TestALargeFileIsReadWholeAsAPipeIs(t *testing.T) {
	var text []byte
	for i := range 200_000 {
		text = fmt.Appendf(text, "%d%s\n", i, strings.Repeat("表", i/40_000))
	}
	for _, name := range []string{"utf-8", "gbk", "utf-16le"} {
		encoding, _ := utf.Lookup(name)
		data, _ := utf.Convert(nil, text, utf.UTF8, encoding)
		o := Options{Encoding: encoding}
		if got, err := ReadAll(bytes.NewReader(data), o, len(text)); !bytes.Equal(got, text) {
			t.Errorf("%s: read %d bytes of %d, %v", name, len(got), len(text), err)
		}
		for _, limit := range []int{0, len(text) / 2} {
			bad := slices.Concat(data, []byte{0xFF})
			_, err := ReadAll(bytes.NewReader(bad), o, limit)
			_, want := ReadAll(io.MultiReader(bytes.NewReader(bad)), o, limit)
			if err == nil || err.Error() != want.Error() {
				t.Errorf("%s, limit %d: got %v, want %v", name, limit, err, want)
			}
		}
	}
}

func TestALargeFileTakesLittleMoreMemoryThanItsText(t *testing.T) {
	text := bytes.Repeat([]byte("表表 1\n"), 1<<20)
	for _, name := range []string{"utf-8", "gbk", "utf-16le"} {
		encoding, _ := utf.Lookup(name)
		data, _ := utf.Convert(nil, text, utf.UTF8, encoding)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := ReadAll(bytes.NewReader(data), Options{Encoding: encoding}, 0)
		runtime.ReadMemStats(&after)
		if used := int(after.TotalAlloc - before.TotalAlloc); !bytes.Equal(got, text) || used > len(text)*8/5 {
			t.Errorf("%s: allocated %d bytes to read %d of %d, %v", name, used, len(got), len(text), err)
		}
	}
}
