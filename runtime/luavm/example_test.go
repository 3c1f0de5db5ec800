package luavm_test

import (
	"context"
	"fmt"
	"log"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func ExampleWithSetup() {
	loader := func(L *lua.LState) int {
		L.Push(lua.LNumber(42))
		return 1
	}
	engine := luavm.Engine(luavm.WithSetup(func(L *lua.LState) error {
		L.PreloadModule("answers", loader) // or a published one, such as that of layeh.com/gopher-json
		return nil
	}))
	vm, err := script.New(engine, script.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	fmt.Println(vm.Eval(context.Background(), `require("answers")`))
	// Output: 42 <nil>
}
