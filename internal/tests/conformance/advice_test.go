package conformance

import (
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func TestLuasLoadersGiveTheHostsAdvice(t *testing.T) {
	vm, err := script.New(luavm.Engine(), script.Config{Advice: map[fault.Topic]string{fault.Grant: "; ask Ada"}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	for _, source := range []string{`dofile("a.lua")`, `assert(loadfile("a.lua"))`} {
		if err := vm.Run(t.Context(), "main", source); err == nil || !strings.Contains(err.Error(), "not granted; ask Ada") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
