package arrayfile

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
)

func TestWordsSurviveCSV(t *testing.T) {
	const embeddings = "5 2\n-- 1 2\n@user 3 4\n-lrb- 5 6\n'-x 7 8\n's 9 10\n"
	csv := saved(t, ".csv", must(readText(t, embeddings, rows.Options{})))
	if got := saved(t, ".vec", must(readText(t, csv, rows.Options{}))); got != embeddings {
		t.Errorf("got %q from %q", got, csv)
	}
}

func TestALabelMayEndInALineEnd(t *testing.T) {
	for _, label := range []string{"a\n", "a\r", "a\r\n", "\n", "\r", "a\n\nb"} {
		csv := saved(t, ".csv", labelled(label, 2))
		if got, err := readText(t, csv, rows.Options{}); err != nil || !slices.Equal(got.Axes()[0].Labels, []string{label}) {
			t.Errorf("got %v, %v from %q", got, err, csv)
		}
	}
}

var labelPieces = []string{
	"a", "b c", "é", "1", "2020", "0.5", "1e3", "-", "+", "=", "@", "'", "\"", ",", ";", "|", "\t", " ", "\n", "\r", "#",
	"NA", "nan", "Total", "sum", "$", "%", "\\", "\u00a0", "\ufeff", "＝", "sep=", "Source:", "(", ")",
}

var plainLabels = []string{"a", "m", "kg", "row", "Total", "All", "Total sales", "Mean", "Note", "E1", "x y"}

func randomLabels(random *rand.Rand, count int) []string {
	labels := make([]string, count)
	for i := range labels {
		for range random.IntN(4) {
			labels[i] += labelPieces[random.IntN(len(labelPieces))]
		}
		if random.IntN(4) == 0 {
			labels[i] = plainLabels[random.IntN(len(plainLabels))]
		}
	}
	return labels
}

func randomTable(random *rand.Rand) *tensor.Tensor {
	name := []string{"row", "*", "Total", "nan", "NA"}[random.IntN(5)]
	axes := []tensor.Axis{{Name: name, Size: 1 + random.IntN(5)}, {Name: "column", Size: 1 + random.IntN(4)}}
	for i := range axes {
		if random.IntN(4) > 0 {
			axes[i].Labels = randomLabels(random, axes[i].Size)
		}
	}
	count := axes[0].Size * axes[1].Size
	values, style := floats.Make(32<<random.IntN(2), count, count), random.IntN(5)
	for i := range count {
		values.Set(i, []float64{
			math.Float64frombits(random.Uint64()), float64(random.IntN(4)), float64(random.IntN(3000)) / 1000,
			math.Ldexp(random.NormFloat64(), random.IntN(90)),
			[]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 2020, 123}[i%5],
		}[style])
	}
	return must(tensor.New(values, axes...))
}

func describeTable(t *tensor.Tensor) string {
	return fmt.Sprintf("%#v %v", t.Axes(), numbers(t))
}

// readsBack saves a tensor as text and reads it with no options. It reports whether the tensor could be saved.
func readsBack(t *testing.T, ending string, original *tensor.Tensor) bool {
	t.Helper()
	var content strings.Builder
	if err := Save(t.Context(), &content, "file"+ending, original); err != nil {
		expectFault(t, err, fault.Argument, "would be read as")
		return false
	}
	names := []string{original.Axes()[0].Name, original.Axes()[1].Name}
	got, err := ReadTable(t.Context(), strings.NewReader(content.String()),
		TableOptions{Rows: rows.Options{Bits: original.Bits()}, Names: names})
	if err != nil || describeTable(got) != describeTable(original) {
		t.Errorf("got %v, %v from %.300q", got, err, &content)
	}
	return true
}

func matrix(down, across []string, width int, values ...float64) *tensor.Tensor {
	return must(tensor.New(floats.Vector{F64: values}, tensor.Axis{Name: "row", Size: len(values) / width, Labels: down},
		tensor.Axis{Name: "column", Size: width, Labels: across}))
}

func TestTablesThatLookLikeOthersSurviveCSV(t *testing.T) {
	nan := math.NaN()
	long := append(slices.Repeat([]string{"a"}, 3000), "All")
	for want, original := range map[string]*tensor.Tensor{
		"a,1\nb,2\n\"Total\",\"3\"\n":         matrix([]string{"a", "b", "Total"}, nil, 1, 1, 2, 3),
		"a,1\n\"Total\",\"5\"\n":              matrix([]string{"a", "Total"}, nil, 1, 1, 5),
		"a,1\n\"Total\",\"1\"\nMax,1\n":       matrix([]string{"a", "Total", "Max"}, nil, 1, 1, 1, 1),
		"a,1\nall,1\nb,2\n":                   matrix([]string{"a", "all", "b"}, nil, 1, 1, 1, 2),
		"a,1\n\"Sum\",\"1\"\nb,nan\n":         matrix([]string{"a", "Sum", "b"}, nil, 1, 1, 1, nan),
		"\"1\",1\n\"2\",2\n\"Total\",\"3\"\n": matrix([]string{"1", "2", "Total"}, nil, 1, 1, 2, 3),
		"a,1\n\"All\",\"3000\"\n":             matrix(long, nil, 1, append(slices.Repeat([]float64{1}, 3000), 3000)...),
		"\"\",0.0,1\n\"a\",5,6\n":             matrix([]string{"", "a"}, nil, 2, 0, 1, 5, 6),
		"0.0,1,2\n5,1,9\n":                    matrix(nil, nil, 3, 0, 1, 2, 5, 1, 9),
		"a,2019.0,2020\nb,1,2\n":              matrix([]string{"a", "b"}, nil, 2, 2019, 2020, 1, 2),
		"1.0,234\n5,678\n":                    matrix(nil, nil, 2, 1, 234, 5, 678),
		"1,2,3\n4,5,6\n":                      matrix(nil, nil, 3, 1, 2, 3, 4, 5, 6),
	} {
		if !readsBack(t, ".csv", original) {
			t.Errorf("%q was not saved", want)
		} else if got := saved(t, ".csv", original); !strings.HasSuffix(got, want) {
			t.Errorf("got %.300q; want %q", got, want)
		}
	}
}

func TestTextThatWouldBeMisreadIsNotSaved(t *testing.T) {
	for _, c := range []struct {
		ending   string
		original *tensor.Tensor
	}{
		{".csv", matrix(nil, []string{"", "b"}, 2, 1, 2, 3, 4)},
		{".csv", matrix([]string{"0,0", "0,1", "1,0"}, nil, 1, 3, 4, 4)},
		{".vec", labelled("NA", 3)},
		{".vec", matrix([]string{"7", "8"}, nil, 1, 1, 2)},
		{".vec", matrix([]string{"\ufeff"}, nil, 2, 1, 2)},
		{".vec", matrix([]string{`"a"`, `"b"`}, nil, 2, 1, 2, 3, 4)},
	} {
		if readsBack(t, c.ending, c.original) {
			t.Errorf("%s was saved as %s", describeTable(c.original), c.ending)
		}
	}
}

func TestAnyLabelsAndNumbersSurviveCSV(t *testing.T) {
	rounds, unsaved := 4000, 0
	if testing.Short() {
		rounds = 400
	}
	random := rand.New(rand.NewPCG(13, 14))
	for range rounds {
		if !readsBack(t, ".csv", randomTable(random)) {
			unsaved++
		}
	}
	if unsaved > rounds/8 {
		t.Errorf("of %d tables, %d were not saved", rounds, unsaved)
	}
}

func TestAnyWordsAndNumbersSurviveTextEmbeddings(t *testing.T) {
	rounds, unsaved := 1000, 0
	random := rand.New(rand.NewPCG(15, 16))
	for range rounds {
		original := must(randomTable(random).WithLabels("column", nil))
		words := randomLabels(random, original.Axes()[0].Size)
		for i, word := range words {
			words[i] = cmp.Or(strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace(word), "a")
		}
		down := tensor.Axis{Name: "row", Size: len(words), Labels: words}
		if !readsBack(t, ".vec", must(tensor.New(original.Values(), down, original.Axes()[1]))) {
			unsaved++
		}
	}
	if unsaved > rounds/25 {
		t.Errorf("of %d sets of words, %d were not saved", rounds, unsaved)
	}
}
