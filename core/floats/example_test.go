package floats_test

import (
	"fmt"

	"github.com/sennit/sennit/core/floats"
)

func ExampleParse() {
	v, err := floats.Parse([]byte("1,5;2,25"), floats.Options{Sep: ";", Decimal: ','})
	fmt.Println(v.F64, err)
	// Output: [1.5 2.25] <nil>
}
