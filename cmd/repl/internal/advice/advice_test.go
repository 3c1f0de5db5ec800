package advice

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

// The messages come from the library itself, so that a change of its wording shows here.
func TestAdviceForAHostIsReplaced(t *testing.T) {
	for _, c := range []struct {
		engine       script.Engine
		config       script.Config
		source, want string
	}{
		{luavm.Engine(), script.Config{Modules: std.Modules()},
			`require("sennit.files").write("a", "")`, "without --sandbox"},
		{luavm.Engine(), script.Config{}, `dofile("a.lua")`, "without --sandbox"},
		{jsvm.Engine(), script.Config{Imports: fstest.MapFS{}}, `require("../a.js")`, "given to --sandbox"},
		{luavm.Engine(luavm.WithMaxSource(2)), script.Config{}, `x = 1`, "smaller files"},
	} {
		vm, err := script.New(c.engine, c.config)
		if err != nil {
			t.Fatal(err)
		}
		report := Report(vm.Run(t.Context(), "main", c.source))
		if !strings.Contains(report, c.want) || strings.Contains(report, "host") || vm.Close() != nil {
			t.Errorf("%s: got %s", c.source, report)
		}
	}
}
