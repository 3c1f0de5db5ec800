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

func randomLabels(random *rand.Rand, count int) []string {
	labels := make([]string, count)
	for i := range labels {
		for range random.IntN(4) {
			labels[i] += labelPieces[random.IntN(len(labelPieces))]
		}
	}
	return labels
}

func randomTable(random *rand.Rand) *tensor.Tensor {
	axes := []tensor.Axis{{Name: "row", Size: 1 + random.IntN(5)}, {Name: "column", Size: 1 + random.IntN(4)}}
	for i := range axes {
		if random.IntN(4) > 0 {
			axes[i].Labels = randomLabels(random, axes[i].Size)
		}
	}
	count := axes[0].Size * axes[1].Size
	values, style := makeVector(32<<random.IntN(2), count, count), random.IntN(5)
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

// With `label` and `header` every table must read back. Without them it may be refused, but never changed.
// Both reads set `footer` to 0, since a last row with a label such as Total is otherwise taken at its word.
func TestAnyLabelsAndNumbersSurviveCSV(t *testing.T) {
	rounds, unsaved, refused := 4000, 0, 0
	if testing.Short() {
		rounds = 400
	}
	random := rand.New(rand.NewPCG(13, 14))
	for range rounds {
		original := randomTable(random)
		var csv strings.Builder
		if err := Save(t.Context(), &csv, "file.csv", original); err != nil {
			expectFault(t, err, fault.Argument, "would be read as")
			unsaved++
			continue
		}
		label, header := original.Axes()[0].Labels != nil, original.Axes()[1].Labels != nil
		o := rows.Options{Bits: original.Bits(), Footer: new(0), Label: &label, Header: &header}
		got, err := readText(t, csv.String(), o)
		if err != nil || describeTable(got) != describeTable(original) {
			t.Errorf("got %v, %v from %q", got, err, &csv)
		}
		got, err = readText(t, csv.String(), rows.Options{Bits: o.Bits, Footer: o.Footer})
		emptyCorner := label != header && strings.HasPrefix(csv.String(), `"",`) // which is how pandas marks both
		if err != nil {
			refused++
		} else if !emptyCorner && describeTable(got) != describeTable(original) {
			t.Errorf("with no options, got %v from %q", got, &csv)
		}
	}
	if unsaved > rounds/8 || refused > rounds/50 {
		t.Errorf("of %d tables, %d were not saved and %d needed options", rounds, unsaved, refused)
	}
}

func TestAnyWordsAndNumbersSurviveTextEmbeddings(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 16))
	for range 1000 {
		original := must(randomTable(random).WithLabels("column", nil))
		if original.Axes()[1].Size == 1 {
			continue // The count line is then as wide as a row, and may be one.
		}
		words := randomLabels(random, original.Axes()[0].Size)
		for i, word := range words {
			words[i] = cmp.Or(strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "\ufeff", "").Replace(word), "a")
		}
		original = must(original.WithLabels("row", words))
		content := saved(t, ".vec", original)
		got, err := readText(t, content, rows.Options{Bits: original.Bits()})
		if err != nil || describeTable(got) != describeTable(original) {
			t.Errorf("got %v, %v from %q", got, err, content)
		}
	}
}
