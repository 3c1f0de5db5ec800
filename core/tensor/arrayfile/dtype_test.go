package arrayfile

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
)

// oneEntry is a safetensors file as Save writes it, for an array without names.
func oneEntry(dtype string, shape []int, data []byte) string {
	header := fmt.Sprintf(`{"tensor":{"dtype":%q,"shape":%s,"data_offsets":[0,%d]}}`,
		strings.ToUpper(dtype), strings.ReplaceAll(fmt.Sprint(shape), " ", ","), len(data))
	return safetensors(header+strings.Repeat(" ", -len(header)&7), string(data))
}

// randomElements favours NaN, infinity, zero and subnormals. Its integers are ones that a double holds.
func randomElements(random *rand.Rand, dtype string, count int) []byte {
	size := dtypes[dtype].size
	var data []byte
	for range count {
		x, sign := random.Uint64(), uint64(1)<<(8*size-1)
		switch random.IntN(4) {
		case 0:
			x |= sign - 1 - sign>>12
		case 1:
			x &= sign | sign>>random.IntN(80)&^sign
		}
		switch dtype {
		case "bool":
			x &= 1
		case "i64", "u64":
			x = x >> 11 << random.IntN(12)
		}
		data = append(data, little.AppendUint64(nil, x)[:size]...)
	}
	return data
}

func randomShape(random *rand.Rand) (shape []int, count int) {
	shape, count = []int{}, 1
	for range random.IntN(4) {
		shape = append(shape, random.IntN(7))
		count *= shape[len(shape)-1]
	}
	return shape, count
}

func TestEveryTypeSurvivesLoadAndSave(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range slices.Sorted(maps.Keys(dtypes)) {
		for round := 0; round < 30 && dtypes[name].decode != nil; round++ {
			shape, count := randomShape(random)
			original := oneEntry(name, shape, randomElements(random, name, count))
			loaded := must(loadText(t.Context(), original, ""))
			for _, ending := range []string{".npy", ".npz", ".safetensors"} {
				if ending == ".safetensors" || dtypes[name].numpy != "" {
					loaded = must(loadText(t.Context(), saved(t, ending, loaded), ""))
				}
			}
			if got := saved(t, ".safetensors", loaded); got != original {
				t.Fatalf("got %q from %q", got, original)
			}
		}
	}
}

func TestEveryElementOfANarrowTypeSurvives(t *testing.T) {
	for name, known := range dtypes {
		if known.size > 2 || name == "bool" {
			continue
		}
		var data []byte
		for range 3 { // so that there is more than one chunk
			for x := range 1 << (8 * known.size) {
				data = append(data, little.AppendUint16(nil, uint16(x))[:known.size]...)
			}
		}
		original := oneEntry(name, []int{len(data) / known.size}, data)
		if saved(t, ".safetensors", must(loadText(t.Context(), original, ""))) != original {
			t.Errorf("%s has changed", name)
		}
	}
}

func savedAs(t *testing.T, dtype string, values ...float64) (*tensor.Tensor, error) {
	var out bytes.Buffer
	what := must(tensor.New(floats.Vector{F64: values}, tensor.Axis{Name: "N", Size: len(values)}))
	if err := (SaveOptions{DType: dtype}).Save(t.Context(), &out, "file.safetensors", what); err != nil {
		return nil, err
	}
	return loadText(t.Context(), out.String(), "")
}

// Each pair of neighbours is tried with the double halfway between them, and those just beside that. Going through
// 32 bits would round the last two twice.
func TestFloatsRoundOnceToNearestEven(t *testing.T) {
	for _, name := range []string{"f16", "bf16", "f8_e5m2", "f8_e4m3", "f8_e4m3fnuz", "f8_e5m2fnuz"} {
		size := dtypes[name].size
		var data []byte
		for x := range 1 << (8*size - 1) {
			data = append(data, little.AppendUint16(nil, uint16(x))[:size]...)
		}
		finite := slices.DeleteFunc(numbers(must(loadText(t.Context(), oneEntry(name, []int{len(data) / size}, data), ""))),
			func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
		given, want := []float64{5e-324, 1e-300}, []float64{0, 0}
		for i, high := range finite[1:] {
			low, even := finite[i], finite[i+i%2]
			middle := (low + high) / 2
			given = append(given, middle, -middle, math.Nextafter(middle, low), math.Nextafter(middle, high))
			want = append(want, even, -even, low, high)
		}
		got := must(savedAs(t, name, given...))
		if got.DType() != name || !slices.Equal(numbers(got), want) {
			t.Errorf("%s does not round to nearest even", name)
		}
		greatest, step := finite[len(finite)-1], finite[len(finite)-1]-finite[len(finite)-2]
		if got := numbers(must(savedAs(t, name, greatest+0.49*step))); got[0] != greatest {
			t.Errorf("%s: got %v; want %v", name, got, greatest)
		}
		_, err := savedAs(t, name, 1, -greatest-0.51*step)
		expectFault(t, err, fault.Number, "after 1 others")
	}
	random := rand.New(rand.NewPCG(7, 8))
	for range 100_000 {
		x := math.Ldexp(float64(random.Int64N(1<<27)-1<<26), random.IntN(280)-180)
		if got, ok := float32Format.encode(x); !ok || uint32(got) != math.Float32bits(float32(x)) {
			t.Fatalf("%v became the f32 %x", x, got)
		}
	}
}

func TestATypeRefusesWhatItCannotHold(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, c := range map[string]struct{ held, refused []float64 }{
		"bool":    {[]float64{0, 1}, []float64{2, -1, 0.5, nan}},
		"u8":      {[]float64{0, 255}, []float64{256, -1, 1.5, nan, inf}},
		"i8":      {[]float64{-128, 127}, []float64{128, -129}},
		"u16":     {[]float64{65535}, []float64{65536}},
		"i16":     {[]float64{-32768, 32767}, []float64{32768}},
		"u32":     {[]float64{1<<32 - 1}, []float64{1 << 32}},
		"i32":     {[]float64{-1 << 31, 1<<31 - 1}, []float64{1 << 31, -inf}},
		"u64":     {[]float64{1<<64 - 2048}, []float64{1 << 64, -1}},
		"i64":     {[]float64{-1 << 63, 1<<63 - 1024}, []float64{1 << 63, nan}},
		"f32":     {[]float64{inf, nan, math.MaxFloat32}, []float64{1e39, math.MaxFloat64}},
		"f16":     {[]float64{-inf, nan, math.Float64frombits(0x7ff0000000000001)}, []float64{65520}},
		"f8_e4m3": {[]float64{nan, 448}, []float64{inf}},
		"f8_e8m0": {[]float64{nan, 0.25}, []float64{0, 3, -2, inf, 0x1p128, 0x1p-128}},
	} {
		if got := must(savedAs(t, name, c.held...)); fmt.Sprint(numbers(got)) != fmt.Sprint(c.held) {
			t.Errorf("%s: got %v; want %v", name, numbers(got), c.held)
		}
		for _, x := range c.refused {
			_, err := savedAs(t, name, x)
			expectFault(t, err, fault.Number, name+" cannot hold")
		}
	}
}

func TestSaveOptionsAreObeyedOrRefused(t *testing.T) {
	save := func(path string, o SaveOptions) error { return o.Save(t.Context(), io.Discard, path, words(64)) }
	expectFault(t, save("a.npy", SaveOptions{DType: "float16"}), fault.Argument, "bf16, bool, f16")
	expectFault(t, save("a.npy", SaveOptions{DType: "c64"}), fault.Argument, "`dtype`")
	expectFault(t, save("a.npz", SaveOptions{DType: "bf16"}), fault.Argument, "NumPy has no type bf16")
	expectFault(t, save("a.csv", SaveOptions{DType: "f16"}), fault.Argument, "`dtype`")
	expectFault(t, save("a.bin", SaveOptions{DType: "f64"}), fault.Argument, "`dtype`")
	must(0, save("a.bin", SaveOptions{DType: "f32", Metadata: map[string]string{}}))
	expectFault(t, save("a.npz", SaveOptions{Metadata: map[string]string{"a": "b"}}), fault.Argument, "`metadata`")
	expectFault(t, save("a.safetensors", SaveOptions{Metadata: map[string]string{"sennit": ""}}), fault.Argument, "kept")
	expectFault(t, save("a.safetensors", SaveOptions{Metadata: map[string]string{"a": "\xff"}}), fault.Encoding, "UTF-8")

	var out strings.Builder
	metadata := map[string]string{"format": "pt", "": "<é>\n\x00"}
	must(0, SaveOptions{Metadata: metadata}.Save(t.Context(), &out, "a.safetensors", words(64)))
	got := must(Metadata(t.Context(), strings.NewReader(out.String()), ""))
	if axes := must(loadText(t.Context(), out.String(), "")).Axes(); !maps.Equal(got, metadata) || len(got) != 2 ||
		!reflect.DeepEqual(axes, words(64).Axes()) {
		t.Errorf("got %q and %v", got, axes)
	}
}

func TestTheFirstReleasesNamesAndLabelsLoad(t *testing.T) {
	got := must(loadText(t.Context(), sample("version-1.safetensors"), "words"))
	if want := words(32); !sameBits(got, want) || !reflect.DeepEqual(got.Axes(), want.Axes()) {
		t.Errorf("got %v", got)
	}
	if got := fmt.Sprint(must(Inspect(t.Context(), strings.NewReader(sample("version-1.safetensors")), ""))); got !=
		"[{scalar f64 [] []} {unnamed f64 [2] [*]} {words f32 [2 2] [word D]}]" {
		t.Errorf("got %s", got)
	}
}
