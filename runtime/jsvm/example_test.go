package jsvm_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
)

func ExampleWithSetup() {
	engine := jsvm.Engine(jsvm.WithSetup(func(vm *goja.Runtime) error {
		return vm.Set("shout", strings.ToUpper)
	}))
	vm, err := script.New(engine, script.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	fmt.Println(vm.Eval(context.Background(), `shout("hello")`))
	// Output: HELLO <nil>
}
