package arrayfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

func loadText(ctx context.Context, content, entry string) (*tensor.Tensor, error) {
	return Load(ctx, strings.NewReader(content), "file", LoadOptions{Entry: entry})
}

func numbers(t *tensor.Tensor) []float64 {
	all := make([]float64, t.Values().Len())
	for i := range all {
		all[i] = t.Values().At(i)
	}
	return all
}

func expectFault(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	known, ok := errors.AsType[*fault.Error](err)
	if !ok || known.Code != code || !strings.Contains(known.Message, words) || known.Path == "" {
		t.Errorf("got %v; want the code %s, a path and %q", err, code, words)
	}
}

func npy(descr, order, shape, data string) string {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape)
	return string(little.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header)))) + header + data
}

func safetensors(header, data string) string {
	return string(little.AppendUint64(nil, uint64(len(header)))) + header + data
}

// zipped stores content as it is, under a header that may lie.
func zipped(header zip.FileHeader, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	header.CompressedSize64 = uint64(len(content))
	must(io.WriteString(must(archive.CreateRaw(&header)), content))
	must(0, archive.Close())
	return out.String()
}

func gzipped(content string) string {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	must(io.WriteString(packer, content))
	must(0, packer.Close())
	return out.String()
}

// deflated is the stream inside gzip's header and trailer.
func deflated(content string) string {
	packed := gzipped(content)
	return packed[10 : len(packed)-8]
}

func TestFilesFromPython(t *testing.T) {
	for line := range strings.Lines(sample("cases.jsonl")) {
		var want struct {
			File, Entry string
			Error       fault.Code
			Shape       []int
			Values      []float64
		}
		must(0, json.Unmarshal([]byte(line), &want))
		content := sample(want.File)
		for kind, src := range map[string]io.Reader{
			"file": strings.NewReader(content), "pipe": bytes.NewBufferString(content),
			"gzip": strings.NewReader(gzipped(content)),
		} {
			got, err := Load(t.Context(), src, want.File, LoadOptions{Entry: want.Entry})
			if want.Error != "" {
				expectFault(t, err, want.Error, "")
			} else if err != nil || !slices.Equal(shapeOf(got), want.Shape) || !slices.Equal(numbers(got), want.Values) {
				t.Errorf("%s as a %s: got %v, %v", want.File, kind, got, err)
			}
		}
	}
}

func TestNarrowTypes(t *testing.T) {
	for _, c := range []struct{ dtype, data, want string }{
		{"F16", "\x00\x3c\x01\x00\x00\xfc", "32 [1 5.960464477539063e-08 -Inf]"},
		{"BF16", "\x80\x3f\x20\xc0\xc0\x7f", "32 [1 -2.5 NaN]"},
		{"F8_E4M3", "\x7e\x81\x7f", "64 [448 -0.001953125 NaN]"},
		{"F8_E5M2", "\x7b\x01\xfc", "64 [57344 1.52587890625e-05 -Inf]"},
		{"F8_E4M3FNUZ", "\x7f\x01\x80", "64 [240 0.0009765625 NaN]"},
		{"F8_E5M2FNUZ", "\x7f\x01\x80", "64 [57344 7.62939453125e-06 NaN]"},
		{"F8_E8M0", "\x7f\x7e\xff", "64 [1 0.5 NaN]"},
		{"BOOL", "\x00\x01\xff", "64 [0 1 1]"},
		{"I8", "\x80\x7f\xff", "64 [-128 127 -1]"},
	} {
		header := fmt.Sprintf(`{"x":{"dtype":%q,"shape":[3],"data_offsets":[0,%d]}}`, c.dtype, len(c.data))
		loaded := must(loadText(t.Context(), safetensors(header, c.data), ""))
		if got := fmt.Sprint(loaded.Bits(), numbers(loaded)); got != c.want {
			t.Errorf("%s: got %s; want %s", c.dtype, got, c.want)
		}
	}
}

func TestWideIntegersLoadOnlyIfExact(t *testing.T) {
	for x, exact := range map[int64]bool{
		1 << 53: true, 1<<53 + 1: false, -1<<53 - 1: false, 3 << 60: true, math.MinInt64: true, math.MaxInt64: false,
	} {
		got, err := loadText(t.Context(), npy("'<i8'", "False", "()", string(little.AppendUint64(nil, uint64(x)))), "")
		if !exact {
			expectFault(t, err, fault.Number, fmt.Sprint(x))
		} else if err != nil || numbers(got)[0] != float64(x) {
			t.Errorf("%d: got %v, %v", x, got, err)
		}
	}
}

func TestFortranOrderAgreesWithIndexing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		a, b, c := 1+random.IntN(90), 1+random.IntN(3), 1+random.IntN(900)
		var data []byte
		for i := range a * b * c {
			data = append(data, byte(i>>24), byte(i>>16), byte(i>>8), byte(i))
		}
		content := npy("'>i4'", "True", fmt.Sprintf("(%d,%d,%d)", a, b, c), string(data))
		for at, x := range numbers(must(loadText(t.Context(), content, ""))) {
			if want := at/(b*c) + a*(at/c%b) + a*b*(at%c); x != float64(want) {
				t.Fatalf("shape %d, %d, %d: value %d is %v; want %d", a, b, c, at, x, want)
			}
		}
	}
}

const one = "\x00\x00\x80\x3f"

func withMetadata(metadata string) string {
	return safetensors(fmt.Sprintf(
		`{"__metadata__":{"sennit":%q},"x":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}`, metadata), one)
}

func TestVersionOneOfTheMetadataStaysReadable(t *testing.T) {
	content := withMetadata(`{"version":1,"later":0,"axes":{"x":[{"name":"C.in","labels":["a"]}],"gone":[]}}`)
	want := []tensor.Axis{{Name: "C.in", Size: 1, Labels: []string{"a"}}}
	if got := must(loadText(t.Context(), content, "")).Axes(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	want[0].Name = "D"
	renamed := must(Load(t.Context(), strings.NewReader(content), "", LoadOptions{Names: []string{"D"}}))
	if !reflect.DeepEqual(renamed.Axes(), want) {
		t.Errorf("got %v", renamed.Axes())
	}
}

func TestWord2vecWithAndWithoutLineEnds(t *testing.T) {
	for _, content := range []string{"2 1\na " + one + "\né " + one + "\n", "2 1\na " + one + "é " + one} {
		got := must(loadText(t.Context(), content, ""))
		if !slices.Equal(got.Axes()[0].Labels, []string{"a", "é"}) || !slices.Equal(numbers(got), []float64{1, 1}) {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestRefusalsTakeNoMemory(t *testing.T) {
	const large = 8 << 20
	claim := npy("'<f8'", "False", "(100000000,)", "")
	claimed := uint64(len(claim) + 800_000_000)
	plain := sample("plain.npy")
	entry := func(name string, from, to int) string {
		return fmt.Sprintf(`%q:{"dtype":"F32","shape":[1],"data_offsets":[%d,%d]}`, name, from, to)
	}
	for _, c := range []struct {
		content string
		code    fault.Code
		words   string
	}{
		{"", fault.Format, "empty"},
		{"a,b\n1,2\n", fault.Format, "`tensor.read`"},
		{"2 2\na 0.1 0.2\nb 0.3 0.4\n", fault.Format, "as text"},
		{"\x80\x04\x95\x00\x00\x00\x00", fault.Format, "pickle"},
		{sample("pickle.npy"), fault.Format, "pickle"},
		{zipped(zip.FileHeader{Name: "model/data.pkl"}, ""), fault.Format, "pickle"},
		{"version https://git-lfs.github.com/spec/v1\n", fault.Format, "LFS"},
		{claim, fault.Format, "cut off"},
		{plain + "more", fault.Format, "but there are 100"},
		{npy("'<f8'", "False", "(2147483647, 2147483647, 4)", ""), fault.Format, "no file could hold"},
		{npy("'<f8'", "False", "(-1,)", ""), fault.Format, "header"},
		{npy("'<c8'", "False", "()", one+one), fault.Format, "c64"},
		{npy("[('a', '<f4')]", "False", "()", one), fault.Format, "record"},
		{npyMagic + "\x02\x00\xff\xff\xff\xff", fault.Format, "claims"},
		{npy("'<u8'", "False", fmt.Sprintf("(%d,)", large/8+1), strings.Repeat("\x00", large)+strings.Repeat("\xff", 8)),
			fault.Number, "18446744073709551615"},
		{sample("packed.npz")[:300], fault.Format, "cut off"},
		{sample("packed.npz"), fault.Argument, "`entry`"},
		{zipped(zip.FileHeader{Name: "a.npy", UncompressedSize64: claimed}, claim), fault.Format, "not there"},
		{zipped(zip.FileHeader{Name: "a.npy", Method: zip.Deflate, UncompressedSize64: claimed}, deflated(claim)),
			fault.Format, "cut off"},
		{zipped(zip.FileHeader{Name: "a.npy", CRC32: 1, UncompressedSize64: uint64(len(plain))}, plain),
			fault.Format, "checksum"},
		{"\x00\x00\x00\x00\x00\x00\x00\x01{}", fault.Format, "claims"},
		{safetensors("{"+entry("a", 0, 4)+"}", "\x00"), fault.Format, "cut off"},
		{safetensors("{"+entry("a", 0, 8)+"}", one+one), fault.Format, "takes 4 bytes"},
		{safetensors("{"+entry("a", 0, 4)+","+entry("b", 0, 4)+"}", one), fault.Format, "begins at"},
		{safetensors("{"+entry("a", 0, 4)+","+entry("a", 4, 8)+"}", one+one), fault.Format, "two entries"},
		{withMetadata(`{"version":2,"axes":[]}`), fault.Format, "version 2"},
		{withMetadata(`{"version":1,"axes":{"x":[{"name":"a","labels":[]}]}}`), fault.Format, "do not fit"},
		{"1000000 300\na " + one, fault.Format, "cut off"},
		{fmt.Sprintf("128 %d\n", large/512) + strings.Repeat("word "+strings.Repeat(one, large/512), 128)[:large+600],
			fault.Format, "record 128 of 128 is cut off"},
		{"1 1\na " + one + "\nb " + one, fault.Format, "more data"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := loadText(t.Context(), c.content, "")
		runtime.ReadMemStats(&after)
		expectFault(t, err, c.code, c.words)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > large/8 {
			t.Errorf("%v: took %d bytes", err, taken)
		}
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for _, ending := range []string{".npy", ".npz", ".safetensors", ".bin"} {
		content := strings.TrimSuffix(saved(t, ending, words(32)), "\n")
		for length := range len(content) {
			_, err := loadText(t.Context(), content[:length], "")
			expectFault(t, err, fault.Format, "")
		}
	}
}

// zeroPadded is a file that goes on in zeros, and counts what is read.
type zeroPadded struct {
	head string
	read int
}

func (z *zeroPadded) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	copy(p, z.head[min(offset, int64(len(z.head))):])
	z.read += len(p)
	return len(p), nil
}

func TestALargeCheckpointIsNotReadWhole(t *testing.T) {
	const large = 10_000_000_000
	file := &zeroPadded{head: safetensors(`{`+
		`"large":{"dtype":"BF16","shape":[50000,100000],"data_offsets":[0,10000000000]},`+
		`"bias":{"dtype":"F32","shape":[2],"data_offsets":[10000000000,10000000008]}}`, "")}
	open := func() io.Reader { return io.NewSectionReader(file, 0, int64(len(file.head))+large+8) }
	ctx := tensor.WithMaxBytes(t.Context(), 1<<20)
	if got := fmt.Sprint(must(Inspect(ctx, open(), ""))); got != "[{bias f32 [2] [*]} {large bf16 [50000 100000] [* *]}]" {
		t.Errorf("got %s", got)
	}
	must(Load(ctx, open(), "", LoadOptions{Entry: "bias"}))
	_, err := Load(ctx, open(), "file", LoadOptions{Entry: "large"})
	expectFault(t, err, fault.Limit, "large")
	if file.read > 4*headSize {
		t.Errorf("read %d bytes", file.read)
	}
}

func TestAnEndedContextStopsEachCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, loadErr := loadText(ctx, sample("packed.npz"), "b")
	_, readErr := ReadTable(ctx, bytes.NewBufferString("1 2\n"), TableOptions{})
	for _, err := range []error{loadErr, readErr, Save(ctx, io.Discard, "a.npy", words(64))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

// fuzzLoad demands that whatever loads is as Inspect described it, and that all else is a fault.
func fuzzLoad(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		ctx := tensor.WithMaxBytes(t.Context(), 1<<20)
		entries, err := Inspect(ctx, strings.NewReader(content), "file")
		failures := []error{err}
		for _, entry := range entries {
			loaded, err := loadText(ctx, content, entry.Name)
			if err == nil && !slices.Equal(shapeOf(loaded), entry.Shape) {
				t.Errorf("loaded the shape %v for %v", shapeOf(loaded), entry)
			}
			failures = append(failures, err)
		}
		for _, err := range failures {
			if known, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || known.Code == fault.IO) {
				t.Errorf("an error without a cause in the content: %v", err)
			}
		}
	})
}

func FuzzNpy(f *testing.F) {
	fuzzLoad(f, sample("fortran-order.npy"), sample("big-endian.npy"), sample("ints.npy"), sample("scalar.npy"))
}

func FuzzNpz(f *testing.F) { fuzzLoad(f, sample("packed.npz"), saved(f, ".npz", words(32))) }

func FuzzSafetensors(f *testing.F) {
	fuzzLoad(f, sample("model.safetensors"), saved(f, ".safetensors", words(64)))
}

func FuzzWord2vec(f *testing.F) { fuzzLoad(f, saved(f, ".bin", words(32)), "1 1\na "+one) }

func BenchmarkLoad(b *testing.B) {
	values := floats.Vector{F32: make([]float32, 1<<22)}
	content := saved(b, ".safetensors", must(tensor.New(values, tensor.Axis{Name: "N", Size: values.Len()})))
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		must(loadText(b.Context(), content, ""))
	}
}
