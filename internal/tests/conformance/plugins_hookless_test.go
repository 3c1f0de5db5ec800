package conformance

import (
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func TestReloadKeepsAPluginWhoseEditHasNoHooks(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", "return {get = function() return 1 end}", "b.js", "exports.get = () => 2", "c.lua", "local x")
		set, err := f.open(script.Config{}, 0)
		f.ok(err)
		f.write("c.lua", "local y") // it never had hooks, so nothing is lost
		f.ok(set.Reload(f.Context()))

		for _, edit := range [][2]string{
			{"", ""}, {"local M = {get = print}", "function get() {}"}, {"return {}", "exports.n = 1"},
		} {
			f.write("a.lua", edit[0], "b.js", edit[1])
			err := set.Reload(f.Context())
			for _, name := range []string{"a.lua", "b.js"} {
				if err == nil || !strings.Contains(err.Error(), name+": the edited plugin exports no hooks") {
					f.Errorf("%q: got %v", edit, err)
				}
			}
			f.expect(set, "a.lua=1 b.js=2", "get")
		}

		f.write("a.lua", "return {other = function() return 3 end}", "b.js", "exports.get = () => 4")
		f.ok(set.Reload(f.Context()))
		f.expect(set, "b.js=4", "get")
	})
}
