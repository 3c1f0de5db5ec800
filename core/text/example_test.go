package text_test

import (
	"fmt"

	"github.com/sennit/sennit/core/text"
)

func ExampleSplit() {
	pieces, err := text.Split("a,,b", ",")
	fmt.Printf("%q %v\n", pieces, err)
	// Output: ["a" "" "b"] <nil>
}
