package utf_test

import (
	"fmt"

	"github.com/sennit/sennit/core/utf"
)

func ExampleConvert() {
	wide, err := utf.Convert(nil, []byte("h€"), utf.UTF8, utf.UTF16LE)
	fmt.Printf("% x %v\n", wide, err)
	// Output: 68 00 ac 20 <nil>
}
