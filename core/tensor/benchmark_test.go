package tensor

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkEmbeddings(b *testing.B) {
	r, ctx := rand.New(rand.NewPCG(1, 1)), b.Context()
	words := make([]string, 400_000)
	for i := range words {
		words[i] = fmt.Sprint("word", i)
	}
	table := randomTensor(r, 32, Axis{"word", len(words), words}, Axis{Name: "D", Size: 100})
	unit, key := must(table.Normalize(ctx, "D")), map[string]Key{"word": Label("word1234")}
	query := must(unit.Get(ctx, key))
	scores := must(unit.Contract(ctx, query, "D"))
	for _, c := range []struct {
		name string
		work func()
	}{
		{"search", func() { must(table.Contract(ctx, query, "D")) }},
		{"search normalized", func() { must(unit.Contract(ctx, query, "D")) }},
		{"normalize", func() { must(table.Normalize(ctx, "D")) }},
		{"top 10", func() { must(scores.Top(ctx, 10)) }},
		{"first lookup", func() { must(must(table.WithLabels("word", words)).Get(ctx, key)) }},
		{"later lookup", func() { must(unit.Get(ctx, key)) }},
		{"mean of columns", func() { must(table.Mean(ctx, SpreadNaN, "word")) }},
		{"subtract a row", func() { must(table.Sub(ctx, query)) }},
		{"shuffle", func() { must(table.Shuffle(ctx, "word", 1)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
		})
	}
}

func BenchmarkContract1024(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, bits := range []int{32, 64} {
		left := randomTensor(r, bits, Axis{Name: "M", Size: 1024}, Axis{Name: "K", Size: 1024})
		right := randomTensor(r, bits, Axis{Name: "K", Size: 1024}, Axis{Name: "N", Size: 1024})
		b.Run(fmt.Sprint(bits, " bits"), func(b *testing.B) {
			for b.Loop() {
				must(left.Contract(b.Context(), right, "K"))
			}
		})
	}
}
