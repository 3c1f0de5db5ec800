package lines

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/sennit/sennit/core/fault"
)

// threeLinesBzip2 is spelled out because Go has no bzip2 writer.
const threeLinesBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x08\x7b\x7d\xd7\x00\x00\x04\xc1\x80\x00\x10\x02\x41\x94\x80\x20\x00\x31\x0c\x08\x21\xa3\xd4\xc8\x85\x47\x32\x38\xa8\xf1\x77\x24\x53\x85\x09\x00\x87\xb7\xdd\x70"

func TestCompressedInputIsWholeOrRefused(t *testing.T) {
	const text = "one\ntwo\nthree\n"
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	want := strings.Fields(text + text)
	for format, member := range map[string]struct {
		data  []byte
		magic int
	}{
		"gzip":  {gzipped.Bytes(), 2},
		"zstd":  {must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil), 4},
		"bzip2": {[]byte(threeLinesBzip2), 10},
	} {
		data := slices.Repeat(member.data, 2)
		for size := member.magic; size <= len(data); size++ {
			for _, src := range []io.Reader{bytes.NewReader(data[:size]), iotest.OneByteReader(bytes.NewReader(data[:size]))} {
				got, _, err := collect(src, Options{})
				right := err != nil && err.Code == fault.Format && slices.Equal(got, want[:len(got)])
				if size%len(member.data) == 0 {
					right = err == nil && slices.Equal(got, want[:3*size/len(member.data)])
				}
				if !right {
					t.Errorf("%s, %d of %d bytes: got %q, %v", format, size, len(data), got, err)
				}
			}
		}
	}
}

func TestAHugeZstdWindowIsNotAllocated(t *testing.T) {
	const magic, block = "\x28\xb5\x2f\xfd", "\x11\x00\x00a\n"
	for _, header := range []string{"\x00\x90", "\x00\xf8", "\xa0\x00\x00\x00\x10"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := collect(strings.NewReader(magic+header+block), Options{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Message, "128 MiB") || used > 4<<20 {
			t.Errorf("%q: got %v after allocating %d bytes", header, err, used)
		}
	}
}
