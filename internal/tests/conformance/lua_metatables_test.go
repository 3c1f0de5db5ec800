package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

func TestATableFromGoSharesNoMetatable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte("name,x\na,1\nb,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	makers := []string{
		`files.rows(path)()`, `files.records(path)()`, `json.decode("{}")`, `json.decode("[]")`, `{[1e7] = 1}`,
		`select(2, pcall(json.decode, "{"))`,
	}
	changes := []string{
		`package.seeall(t)`,
		`package.loaded.own = t; (function() module("own", package.seeall) end)(); package.loaded.own = nil`,
		`setmetatable(t, getmetatable(t) or {}); getmetatable(t).__index = _G`,
		`debug.setmetatable(t, debug.getmetatable(t) or {}); debug.getmetatable(t).__index = _G`,
	}
	for _, engine := range []script.Engine{engines[0], workers[0]} {
		for _, maker := range makers {
			for _, change := range changes {
				vm := start(t, engine, script.Config{
					Trusted: true, Modules: std.Modules(std.AllFiles()), ModuleGlobals: true,
					Globals: map[string]any{"path": path},
				})
				source := fmt.Sprintf(`local function make() return (%s) end
					local before, t = make(), make(); local x = t.values or t.x
					%s
					return t.print == print and before.print == nil and make().print == nil and (t.values or t.x) == x`,
					maker, change)
				if got, err := vm.Eval(t.Context(), source); got != true {
					t.Errorf("%s on %s: got %v, %v", change, maker, got, err)
				}
			}
		}
	}
	run(t, inLua("{}", `return json.encode(setmetatable(json.decode("{}"), {}))`))
}
