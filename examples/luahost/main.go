// A host with Lua alone, which links no JavaScript engine.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func main() {
	vm, err := script.New(luavm.Engine(), script.Config{Modules: std.Modules()})
	if err != nil {
		log.Fatal(err)
	}
	name, err := vm.Eval(context.Background(), `require("sennit.dims").unify("C.in", "*")`)
	if err := errors.Join(err, vm.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(name)
}
