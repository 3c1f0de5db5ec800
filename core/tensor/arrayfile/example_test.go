package arrayfile_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/sennit/sennit/core/tensor/arrayfile"
)

func Example() {
	ctx := context.Background()
	text := strings.NewReader("king 0.5 1\nqueen 0.25 2\n")
	words, err := arrayfile.ReadTable(ctx, text, arrayfile.TableOptions{Names: []string{"word", "D"}})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := arrayfile.Save(ctx, &file, "words.safetensors", words); err != nil {
		log.Fatal(err)
	}
	loaded, err := arrayfile.Load(ctx, &file, "words.safetensors", arrayfile.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Axes(), loaded.Values().F64)
	// Output: [{word 2 [king queen]} {D 2 []}] [0.5 1 0.25 2]
}
