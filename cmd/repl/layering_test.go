package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPackagesLinkOnlyWhatTheyNeed(t *testing.T) {
	const (
		module             = "github.com/sennit/sennit/"
		lua, goja, esbuild = "yuin/gopher-lua", "dop251/goja", "evanw/esbuild"
	)
	for packages, forbidden := range map[string][]string{
		"core/...":                             {lua, goja, esbuild, module + "bindings", module + "runtime"},
		"bindings bindings/std bindings/stubs": {lua, goja, esbuild, module + "runtime"},
		"runtime/script runtime/scripttest runtime/plugins runtime/worker": {lua, goja, esbuild},
		"runtime/luavm bindings/luabind":                                   {goja, esbuild},
		"runtime/jsvm bindings/jsbind":                                     {lua, esbuild},
	} {
		args := []string{"list", "-deps"}
		for name := range strings.FieldsSeq(packages) {
			args = append(args, module+name)
		}
		linked, err := exec.Command("go", args...).Output()
		if err != nil {
			t.Fatalf("go %v: %v", args, err)
		}
		for _, name := range forbidden {
			if strings.Contains(string(linked), name) {
				t.Errorf("%s links %s", packages, name)
			}
		}
	}
}
