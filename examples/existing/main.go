// A host that already runs gopher-lua and goja, and adds only the modules.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/bindings/std"
)

func main() {
	L := lua.NewState()
	defer L.Close()
	if err := errors.Join(extendLua(L), extendJS(goja.New())); err != nil {
		log.Fatal(err)
	}
}

func extendLua(L *lua.LState) error {
	modules, err := luabind.Preload(L, std.Modules()...)
	if err != nil {
		return err
	}
	if err = L.DoString(`joined = require("sennit.text").erase_spaces("from L u a")`); err == nil {
		fmt.Println(L.GetGlobal("joined"))
	}
	return errors.Join(err, modules.Close())
}

func extendJS(vm *goja.Runtime) error {
	modules, err := jsbind.Install(vm, std.Modules()...)
	if err != nil {
		return err
	}
	joined, err := vm.RunString(`require("sennit/text").eraseSpaces("from J S")`)
	if err == nil {
		fmt.Println(joined)
	}
	return errors.Join(err, modules.Close())
}
