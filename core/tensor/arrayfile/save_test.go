package arrayfile

import (
	"bytes"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
)

func words(bits int) *tensor.Tensor {
	values := floats.Make(bits, 4, 4)
	for i, x := range []float64{0.1, math.Copysign(0, -1), -1e-40, 1.0 / 3} {
		values.Set(i, x)
	}
	return must(tensor.New(values,
		tensor.Axis{Name: "word", Size: 2, Labels: []string{"king", "é,\""}},
		tensor.Axis{Name: "D", Size: 2, Labels: []string{"x", "y z"}}))
}

func saved(t testing.TB, ending string, what *tensor.Tensor) string {
	var out strings.Builder
	must(0, Save(t.Context(), &out, "file"+ending, what))
	return out.String()
}

func sameBits(a, b *tensor.Tensor) bool {
	return reflect.DeepEqual(shapeOf(a), shapeOf(b)) &&
		bytes.Equal(appendElements(nil, a.Values()), appendElements(nil, b.Values()))
}

func TestWhatIsSavedReadsBack(t *testing.T) {
	for _, bits := range []int{32, 64} {
		original := words(bits)
		down, across := original.Axes()[0].Labels, original.Axes()[1].Labels
		for ending, labels := range map[string][2][]string{
			".npy": {}, ".NPZ": {}, ".safetensors": {down, across}, ".bin": {down}, ".vec": {down}, ".csv": {down, across},
		} {
			content, want := saved(t, ending, original), original
			got, err := loadText(t.Context(), content, "")
			switch ending {
			case ".vec", ".csv":
				got, err = ReadTable(t.Context(), strings.NewReader(content), TableOptions{Rows: rows.Options{Bits: bits}})
			case ".bin":
				want = words(32)
			}
			if err != nil || !sameBits(got, want) ||
				!reflect.DeepEqual([2][]string{got.Axes()[0].Labels, got.Axes()[1].Labels}, labels) {
				t.Errorf("%s in %d bits: got %v, %v from %q", ending, bits, got, err, content)
			}
		}
	}
}

func labelled(label string, x float64) *tensor.Tensor {
	return must(tensor.New(floats.Vector{F64: []float64{x}},
		tensor.Axis{Name: "word", Size: 1, Labels: []string{label}}, tensor.Axis{Name: "D", Size: 1}))
}

func TestStoredText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{saved(t, ".csv", words(32)), "word,x,\"y z\"\nking,0.1,-0\n\"é,\"\"\",-1e-40,0.33333334\n"},
		{saved(t, ".csv", labelled("=1+1", -2)), "'=1+1,-2\n"},
		{saved(t, ".csv.gz", tensor.Scalar(2, 64)), "2\n"},
		{saved(t, ".vec", labelled("a", 2)), "1 1\na 2\n"},
		{must(withAxes(nil, []output{must(outputOf("x", labelled("a", 2), "f64"))}))["sennit"],
			`{"version":1,"axes":{"x":[{"name":"word","labels":["a"]},{"name":"D"}]}}`},
	} {
		if c.got != c.want {
			t.Errorf("got %q; want %q", c.got, c.want)
		}
	}
}

func TestSaveRefusesWhatAFormatWouldChange(t *testing.T) {
	cube := must(loadText(t.Context(), sample("plain.npy"), ""))
	save := func(path string, what *tensor.Tensor) error { return Save(t.Context(), io.Discard, path, what) }
	saveAs := func(path, entry string) error {
		return SaveAll(t.Context(), io.Discard, path, map[string]*tensor.Tensor{entry: cube})
	}
	expectFault(t, save("a.pt", cube), fault.Argument, ".safetensors")
	expectFault(t, save("a.csv", cube), fault.Argument, "two axes")
	expectFault(t, save("a.vec", cube), fault.Argument, "two axes")
	expectFault(t, save("a.bin", must(loadText(t.Context(), sample("big-endian.npy"), ""))), fault.Argument, "no labels")
	expectFault(t, save("a.bin", labelled("new york", 1)), fault.Argument, "new york")
	expectFault(t, save("a.bin", labelled("a", 1e300)), fault.Number, "32 bits")
	expectFault(t, save("a.safetensors", labelled("\xff", 1)), fault.Encoding, "UTF-8")
	expectFault(t, saveAs("a.npy", "x"), fault.Argument, "map")
	expectFault(t, saveAs("a.npz", ""), fault.Argument, "name an entry")
	expectFault(t, saveAs("a.safetensors", "__metadata__"), fault.Argument, "choose another")
}
