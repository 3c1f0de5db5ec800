package bindings_test

import (
	"errors"
	"os"
	"testing"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/bindings/std"
)

func TestInAHostsOwnEngineAScriptFinishesAFileByClosingIt(t *testing.T) {
	t.Chdir(t.TempDir())
	modules, state, vm := std.Modules(std.AllFiles()), lua.NewState(), goja.New()
	defer state.Close()
	inLua, luaErr := luabind.Preload(state, modules...)
	inJS, jsErr := jsbind.Install(vm, modules...)
	if err := errors.Join(luaErr, jsErr); err != nil {
		t.Fatal(err)
	}
	luaErr = state.DoString(`local files = require("sennit.files")
		local out = files.create("a"); out:write("lua"); out:close()
		files.create("left open"):write("lua")`)
	_, jsErr = vm.RunString(`const files = require("sennit/files");
		const out = files.create("b"); out.write("js"); out.close();
		files.create("left open too").write("js");`)
	if err := errors.Join(luaErr, jsErr, inLua.Close(), inJS.Close()); err != nil {
		t.Fatal(err)
	}
	a, _ := os.ReadFile("a")
	b, _ := os.ReadFile("b")
	if all, err := os.ReadDir("."); string(a) != "lua" || string(b) != "js" || len(all) != 2 {
		t.Errorf("got %q and %q among %v, %v", a, b, all, err)
	}
}
