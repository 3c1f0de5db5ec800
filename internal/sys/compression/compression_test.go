package compression

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const sampleText = "first\nsecond\n"

// sampleBzip2 is sampleText from the bzip2 command, since Go has no writer of that format.
const sampleBzip2 = "425a68393141592653596762d48d000002c18000100f219c002000220069908069a689561603c6d6" +
	"f8bb9229c284833b16a468"

var writable = []Format{Gzip, Zstd, XZ}

func compress(t *testing.T, format Format, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(&out, format)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(data); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decompress(format Format, src io.Reader) ([]byte, error) {
	r := NewReader(src, format)
	defer r.Release()
	return io.ReadAll(r)
}

// samples has sampleText in each format that can be read.
func samples(t *testing.T) map[Format][]byte {
	bzip2, err := hex.DecodeString(sampleBzip2)
	if err != nil {
		t.Fatal(err)
	}
	all := map[Format][]byte{Bzip2: bzip2}
	for _, format := range writable {
		all[format] = compress(t, format, []byte(sampleText))
	}
	return all
}

func TestWhatIsWrittenIsDetectedAndReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 100, 200_000} {
		data := make([]byte, size)
		for i := range data {
			data[i] = "\x00\x00ab\n\xff"[random.IntN(6)]
		}
		for _, format := range writable {
			packed := compress(t, format, data)
			if got := Detect(packed[:min(len(packed), LongestMagic)]); got != format {
				t.Errorf("%s of %d bytes is detected as %q", format, size, got)
			}
			got, err := decompress(format, iotest.HalfReader(bytes.NewReader(packed)))
			if err != nil || !bytes.Equal(got, data) {
				t.Errorf("%s of %d bytes: got %d bytes, %v", format, size, len(got), err)
			}
		}
	}
}

func TestStreamsMayFollowOneAnotherWithPadding(t *testing.T) {
	for format, stream := range samples(t) {
		for _, zeros := range []int{0, 1, 2, 3, 4, 5, 512} {
			padding := make([]byte, zeros)
			gap := padding
			if format != Gzip && zeros < 4 {
				gap = nil // the other decoders would take so few zeros for the start of the next stream's magic number
			}
			got, err := decompress(format, iotest.OneByteReader(bytes.NewReader(slices.Concat(stream, gap, stream, padding))))
			if err != nil || string(got) != sampleText+sampleText {
				t.Errorf("%s with %d zeros: got %q, %v", format, zeros, got, err)
			}
		}
	}
}

func TestEveryCutAndTrailingJunkIsAnError(t *testing.T) {
	for format, stream := range samples(t) {
		for size := 1; size < len(stream); size++ {
			got, err := decompress(format, bytes.NewReader(stream[:size]))
			if err == nil || !strings.HasPrefix(sampleText, string(got)) {
				t.Errorf("%s cut at %d of %d: got %q, %v", format, size, len(stream), got, err)
			}
		}
		if _, err := decompress(format, bytes.NewReader(slices.Concat(stream, []byte("some other bytes")))); err == nil {
			t.Errorf("%s: junk after the stream was accepted", format)
		}
	}
}

func TestAFailureOfTheSourceIsNotTakenForItsEnd(t *testing.T) {
	broken := errors.New("broken")
	for format, stream := range samples(t) {
		src := io.MultiReader(bytes.NewReader(stream[:len(stream)/2]), iotest.ErrReader(broken))
		if _, err := decompress(format, src); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestAHugeWindowIsRefused(t *testing.T) {
	const magic, windowOf1GiB, emptyLastBlock = "\x28\xb5\x2f\xfd", "\x00\xa0", "\x01\x00\x00"
	if _, err := decompress(Zstd, strings.NewReader(magic+windowOf1GiB+emptyLastBlock)); !IsWindowError(err) {
		t.Errorf("got %v", err)
	}
	if _, err := decompress(Zstd, strings.NewReader(magic)); err == nil || IsWindowError(err) {
		t.Errorf("data that is cut off: got %v", err)
	}
}

func TestDetectNeedsAWholeMagicNumber(t *testing.T) {
	for head, want := range map[string]Format{
		"": None, "\x1f": None, "\x1f\x8b": Gzip, "BZh9 is a name": None, "PK\x03\x04": "zip", "PKCS": None,
		"P*M\x18": Zstd, "7z\xbc\xaf\x27\x1c": "7z", "LZIP is text": None,
	} {
		if got := Detect([]byte(head)); got != want {
			t.Errorf("%q: got %q, want %q", head, got, want)
		}
	}
	for _, magic := range Magics {
		if len(magic) > LongestMagic {
			t.Errorf("%q is longer than LongestMagic", magic)
		}
	}
}

func TestSuffixes(t *testing.T) {
	for suffix, want := range map[string]Format{".gz": Gzip, ".ZST": Zstd, ".bz2": Bzip2, ".csv": None, "": None} {
		if got := BySuffix(suffix); got != want {
			t.Errorf("%q: got %q, want %q", suffix, got, want)
		}
	}
	for name, want := range map[string]string{
		"A.CSV.gz": ".csv", "a.npy": ".npy", "a.gz": "", "a.b/c": "", "a.gz.xz": ".gz",
	} {
		if got := InnerSuffix(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
