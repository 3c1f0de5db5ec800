package conformance

import (
	"errors"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func TestLoadersGiveTheHostsAdvice(t *testing.T) {
	for _, c := range []struct {
		engine       script.Engine
		source, want string
	}{
		{luavm.Engine(), `dofile("a.lua")`, `main:1: loading "a.lua" is not granted; ask`},
		{luavm.Engine(), `assert(loadfile("a.lua"))`, `main:1: loading "a.lua" is not granted; ask`},
		{jsvm.Engine(), `require("fs")`, `there is no module "fs"; ask`},
	} {
		vm, err := script.New(c.engine, script.Config{Advice: map[fault.Topic]string{fault.Grant: "; ask"}})
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(vm.Run(t.Context(), "main", c.source), vm.Close()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.source, err)
		}
	}
}
