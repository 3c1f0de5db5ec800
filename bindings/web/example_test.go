package web_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func ExampleModule() {
	vm, err := script.New(luavm.Engine(), script.Config{
		Modules: append(std.Modules(), web.Module(nil, "api.example.com:443", "*.example.org")),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(vm.Eval(context.Background(), `local ok, err = pcall(require("sennit.http").request, "https://other.test/")
		return err.code`))
	// Output: denied <nil>
}
