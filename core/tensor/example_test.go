package tensor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// This finds the words that are nearest to "king", by the cosine between their vectors.
func Example() {
	ctx := context.Background()
	words := must(tensor.New(floats.Vector{F32: []float32{4, 3, 3, 4, -2, 0}},
		tensor.Axis{Name: "word", Size: 3, Labels: []string{"king", "queen", "apple"}},
		tensor.Axis{Name: "D", Size: 2}))
	words = must(words.Normalize(ctx, "D"))
	fmt.Println(words)

	king := must(words.Get(ctx, map[string]tensor.Key{"word": tensor.Label("king")}))
	cosines := must(words.Contract(ctx, king, "D"))
	for _, hit := range must(cosines.Top(ctx, 2)) {
		fmt.Printf("%s %.2f\n", hit.Label, hit.Value)
	}
	// Output:
	// tensor [word: 3, D: 2], 32 bits
	//   king   0.8  0.6
	//   queen  0.6  0.8
	//   apple   -1    0
	// king 1.00
	// queen 0.96
}
