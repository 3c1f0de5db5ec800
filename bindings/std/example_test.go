package std_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func ExampleReadFrom() {
	ctx := context.Background()
	data := fstest.MapFS{"note.txt": {Data: []byte("hello")}}
	vm, err := script.New(luavm.Engine(), script.Config{Modules: std.Modules(std.ReadFrom(data))})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(vm.Eval(ctx, `require("sennit.files").read("note.txt")`))
	_, err = vm.Eval(ctx, `require("sennit.files").write("note.txt", "bye")`)
	fmt.Println(script.AsError(err).Code)
	if err := vm.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// hello <nil>
	// denied
}
