package arrayfile

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/utf"
)

func converted(t *testing.T, content, to string, o ConvertOptions) (result, warnings string, err error) {
	var out strings.Builder
	said, err := Convert(t.Context(), &out, to, strings.NewReader(content), "in", o)
	return out.String(), strings.Join(said, "\n"), err
}

// convertedInSilence converts content to each format in order, and expects no warning.
func convertedInSilence(t *testing.T, content string, endings ...string) string {
	t.Helper()
	for _, ending := range endings {
		result, warnings, err := converted(t, content, ending, ConvertOptions{})
		if err != nil || warnings != "" {
			t.Fatalf("to %s: %v %s", ending, err, warnings)
		}
		content = result
	}
	return content
}

func TestConvertCopiesAnyBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	source := rand.NewChaCha8([32]byte{})
	for _, name := range slices.Sorted(maps.Keys(dtypes)) {
		for range 10 {
			shape, count := randomShape(random)
			data := make([]byte, count*dtypes[name].size)
			must(source.Read(data))
			original, endings := oneEntry(name, shape, data), []string{".safetensors"}
			if dtypes[name].numpy != "" {
				endings = []string{".npz", ".safetensors", ".npz", ".npy", ".npy", ".safetensors"}
			}
			if got := convertedInSilence(t, gzipped(original), endings...); got != original {
				t.Fatalf("got %q from %q", got, original)
			}
		}
	}
	fourBits := oneEntry("f4", []int{2, 3}, []byte("abc"))
	if convertedInSilence(t, fourBits, ".safetensors") != fourBits {
		t.Error("floats of four bits have changed")
	}
	for _, original := range []string{
		wideRecord(), sample("fortran-order.npy"), sample("big-endian.npy"), sample("big-id.npy"),
		npy("'<U2'", "False", "()", one+one), npy("'<M8[ns]'", "False", "()", one+one),
	} {
		if got := convertedInSilence(t, original, ".npz", ".npy"); got != original {
			t.Errorf("got %.200q from %.200q", got, original)
		}
	}
}

func TestConvertPutsElementsInTheOrderOfSafetensors(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 40 {
		name := []string{"u8", "f16", "i32", "i64"}[random.IntN(4)]
		a, b := random.IntN(300), 1+random.IntN(300)
		content := npy("'"+[]string{"<", ">"}[random.IntN(2)]+dtypes[name].numpy[1:]+"'",
			[]string{"True", "False"}[random.IntN(2)], fmt.Sprintf("(%d,1,%d)", a, b),
			strings.Repeat("\x00", a*b*dtypes[name].size))
		data := []byte(content)
		for i := len(data) - a*b*dtypes[name].size + 1; i < len(data) && name != "i64"; i++ {
			data[i] = byte(random.Uint32())
		}
		for i := len(data) - a*b*dtypes[name].size + 2; i < len(data) && name == "i64"; i += 8 {
			little.PutUint32(data[i:], random.Uint32())
		}
		want := saved(t, ".safetensors", must(loadText(t.Context(), string(data), "")))
		if convertedInSilence(t, string(data), ".safetensors") != want {
			t.Fatalf("%.100q differs from what loads", content)
		}
	}
	got := convertedInSilence(t, npy("'>c8'", "False", "()", "abcdefgh"), ".safetensors")
	if got != oneEntry("c64", []int{}, []byte("dcbahgfe")) {
		t.Errorf("got %q", got)
	}
}

func TestConvertKeepsMetadataNamesAndLabels(t *testing.T) {
	var out strings.Builder
	metadata := map[string]string{"format": "pt", "license": "mit"}
	both := map[string]*tensor.Tensor{"a": words(32), "b": words(64)}
	must(0, SaveOptions{Metadata: metadata}.SaveAll(t.Context(), &out, ".safetensors", both))
	if got := convertedInSilence(t, out.String(), ".safetensors"); got != out.String() {
		t.Errorf("got %q", got)
	}
	picked, _, err := converted(t, out.String(), ".safetensors",
		ConvertOptions{Entry: "a", TableOptions: TableOptions{Names: []string{"word", "E"}}})
	want := must(words(32).Rename(map[string]string{"D": "E"}))
	if err != nil || !reflect.DeepEqual(must(loadText(t.Context(), picked, "")).Axes(), want.Axes()) ||
		!maps.Equal(must(Metadata(t.Context(), strings.NewReader(picked), "")), metadata) {
		t.Errorf("got %q, %v", picked, err)
	}
	_, warnings, _ := converted(t, out.String(), "o.npz", ConvertOptions{})
	if want := strings.ReplaceAll(`o.npz drops the metadata "format", "license"!o.npz drops the names of the axes!`+
		`o.npz drops the labels of word!o.npz drops the labels of D!`, "!",
		", which .safetensors would keep\n"); warnings+"\n" != want {
		t.Errorf("got %s", warnings)
	}
}

func TestConvertTellsOrRefusesWhatItCannotKeep(t *testing.T) {
	plain, brain := npy("'<f4'", "False", "(1,)", one), oneEntry("bf16", []int{1}, []byte(one[2:]))
	for _, c := range []struct{ content, to, warning string }{
		{brain, "o.npy", "o.npy widens bf16 to f32"},
		{oneEntry("f8_e4m3", []int{1}, []byte{0x38}), "o.npz", "o.npz widens f8_e4m3 to f64"},
		{archived("a.npy", plain, "notes.json", "{}"), "o.npz", `not an array in the archive: "notes.json"`},
		{saved(t, ".safetensors", labelled("a", 1)), "o.bin", "o.bin rounds f64 to f32"},
		{"name,x,town\na,1,Ely\n", "o.npy", `o.npy drops the text column "town"`},
	} {
		got, warnings, err := converted(t, c.content, c.to, ConvertOptions{})
		if err != nil || !strings.Contains(warnings, c.warning) {
			t.Errorf("got %q, %v; want %q", warnings, err, c.warning)
		}
		expectNumbers(t, got, "", 1)
	}
	refuse := func(content, to string, o rows.Options) error {
		_, _, err := converted(t, content, to, ConvertOptions{TableOptions: TableOptions{Rows: o}})
		return err
	}
	var latin rows.Options
	latin.Lines.Encoding = must(utf.Lookup("latin1"))
	expectFault(t, refuse(plain, "o.npz", latin), fault.Argument, "leave out `encoding`")
	expectFault(t, refuse(plain, "o.npz", rows.Options{Lines: lines.Options{Replace: true}}), fault.Argument, "`errors`")
	expectFault(t, refuse(plain, "o.npz", rows.Options{Missing: []string{"-"}}), fault.Argument, "leave out `missing`")
	for _, c := range []struct {
		content, to string
		code        fault.Code
		words       string
	}{
		{wideRecord(), "o.safetensors", fault.Argument, `no type "record"`},
		{oneEntry("f4", []int{2}, []byte("a")), "o.npz", fault.Argument, `no type "f4"`},
		{sample("pickle.npy"), "o.npz", fault.Format, "pickle"},
		{sample("big-id.npy"), "o.csv", fault.Number, "rounded"},
		{plain + plain, "o.npy", fault.Argument, "`entry`"},
		{plain + plain[:20], "o.npz", fault.Format, "cut off"},
		{wideRecord()[:150_000], "o.npz", fault.Format, "cut off"},
		{strings.Replace(saved(t, ".npz", labelled("a", 1)), "\xf0\x3f", "\xf0\x40", 1), "o.npz", fault.Format, "checksum"},
		{"GGUF\x03\x00\x00\x00", "o.npy", fault.Format, "GGUF"},
	} {
		expectFault(t, refuse(c.content, c.to, rows.Options{}), c.code, c.words)
	}
}

func TestConvertHoldsNoArrayInMemory(t *testing.T) {
	const size = 8 << 20
	header := safetensors(fmt.Sprintf(`{"a":{"dtype":"F16","shape":[%d],"data_offsets":[0,%d]},`+
		`"b":{"dtype":"I64","shape":[%d],"data_offsets":[%[2]d,%[4]d]}}`, size/2, size, size/8, 2*size), "")
	content := header + strings.Repeat("\x00", 2*size)
	for _, content := range []string{content, gzipped(content)} {
		for _, to := range []string{".safetensors", ".npz"} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			must(Convert(t.Context(), io.Discard, to, strings.NewReader(content), "in", ConvertOptions{}))
			runtime.ReadMemStats(&after)
			if taken := after.TotalAlloc - before.TotalAlloc; taken > size/2 {
				t.Errorf("took %d bytes for %s", taken, to)
			}
		}
	}
}

func TestConvertReadsACompressedFileThatNeedsManyRewinds(t *testing.T) {
	content := strings.Repeat(sample("plain.npy"), 2*mostRewinds)
	if convertedInSilence(t, gzipped(content), ".npz") != convertedInSilence(t, content, ".npz") {
		t.Error("the compressed file gives another result")
	}
}

func TestPythonReadsWhatIsConverted(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, `
random = numpy.random.default_rng(2)
sizes = dict(float16=2, bfloat16=2, float32=4, float64=8, float8_e4m3fn=1, float8_e5m2=1, complex64=8, bool=1,
    int8=1, int16=2, int32=4, int64=8, uint8=1, uint16=2, uint32=4, uint64=8)
entries = {}
for name, size in sizes.items():
    for shape in [], [0, 3], [7, 3], [300, 200]:
        data = random.bytes(size * int(numpy.prod(shape)))
        data = bytes(x & 1 for x in data) if name == "bool" else data
        entries[f"{name}.{shape}"] = dict(dtype=name, shape=shape, data=data)
metadata = {"format": "pt", "license": "mit <\xe9>"}
open("in.safetensors", "wb").write(safetensors.serialize(entries, metadata))`)
	convert := func(from, to string) {
		var out bytes.Buffer
		content := must(os.ReadFile(filepath.Join(dir, from)))
		must(Convert(t.Context(), &out, to, bytes.NewReader(content), from, ConvertOptions{}))
		must(0, os.WriteFile(filepath.Join(dir, to), out.Bytes(), 0o600))
	}
	convert("in.safetensors", "out.safetensors")
	convert("in.safetensors", "out.npz")
	got := python(t, dir, `
def read(name):
    return (dict(safetensors.deserialize(open(name, "rb").read())), safetensors.safe_open(name, "np").metadata())
before, packed = read("in.safetensors"), numpy.load("out.npz")
assert read("out.safetensors") == before
same = [name for name in packed if packed[name].dtype.name == name.split(".")[0]]
for name in same:
    assert packed[name].tobytes() == before[0][name]["data"] and list(packed[name].shape) == before[0][name]["shape"]
print(len(before[0]), len(before[1]), len(same))`)
	if want := "64 2 52\n"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestUnusualFilesFromNumPyConvert(t *testing.T) {
	dir := t.TempDir()
	const arrays = `
import warnings; warnings.simplefilter("ignore")
padded = numpy.dtype([(("title", "it's \"\u03b1\""), ">i2", (2, 3)), ("b", [("c", "U2"), ("d", "f8")])], align=True)
arrays = [numpy.arange(3.0), numpy.ones(2, [(f"field{i}", "f4") for i in range(6000)]), numpy.ones(3, padded),
    numpy.array(["a", "bc"]), numpy.array(["2001-02-03"], "M8[D]"), numpy.eye(2, 3, dtype=">c16", order="F")]
`
	python(t, dir, arrays+`
with open("in.npy", "wb") as file:
    for x in arrays:
        numpy.save(file, x)`)
	content := string(must(os.ReadFile(filepath.Join(dir, "in.npy"))))
	expectNumbers(t, content, "", 0, 1, 2)
	packed := convertedInSilence(t, content, ".npz", ".npz")
	must(0, os.WriteFile(filepath.Join(dir, "out.npz"), []byte(packed), 0o600))
	got := python(t, dir, arrays+`
packed = numpy.load("out.npz", max_header_size=10**6)
print([x.dtype == y.dtype and numpy.array_equal(x, y) for x, y in zip(arrays, packed.values())].count(True))`)
	if got != "6\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzConvert(f *testing.F) {
	for _, name := range []string{"fortran-order.npy", "big-endian.npy", "packed.npz", "model.safetensors"} {
		f.Add(sample(name))
	}
	f.Add(npy("[('a', '<f4', (1,))]", "False", "()", one) + npy("'>c8'", "True", "(1,)", one+one))
	f.Fuzz(func(t *testing.T, content string) {
		ctx := tensor.WithMaxBytes(t.Context(), 1<<20)
		for _, to := range []string{".safetensors", ".npz"} {
			var out bytes.Buffer
			if _, err := Convert(ctx, &out, to, strings.NewReader(content), "in.npy", ConvertOptions{}); err != nil {
				continue
			}
			if _, err := Inspect(ctx, &out, to); err != nil {
				t.Errorf("the output is refused: %v", err)
			}
		}
	})
}
