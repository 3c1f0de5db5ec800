package project

import (
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/sennit/sennit/"

// layers states the tree, from the bottom. A package belongs to the longest folder here that holds it, and imports only
// from its own layer and those before it. The table in docs/architecture.md has the same rows.
var layers = [][]string{
	{"core/fault"},
	{"internal/sys"},
	{"core"},
	{"internal/bridge", "internal/hostvalue", "internal/describe", "internal/fileop", "internal/stdio"},
	{"bindings", "internal/plainjson", "internal/store"},
	{"runtime/script", "runtime/internal", "internal/wire"},
	{"internal/lua", "internal/js", "internal/mirror", "internal/rounded"},
	{"bindings/luabind", "bindings/jsbind", "runtime"},
	{"cmd", "examples", "internal/tests", "internal/benchmark"},
}

// goList gives the words of each line that go list prints.
func goList(t *testing.T, args ...string) (lines [][]string) {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list", "-C", root}, args...)...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v printed %q: %v", args, out, err)
	}
	for line := range strings.Lines(string(out)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

func layerOf(t *testing.T, importPath string) int {
	t.Helper()
	for folder := strings.TrimPrefix(importPath, module); folder != "."; folder = path.Dir(folder) {
		if layer := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, folder) }); layer >= 0 {
			return layer
		}
	}
	t.Fatalf("%s is in no layer", importPath)
	return 0
}

func TestImportsFollowTheLayers(t *testing.T) {
	for _, names := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		own := layerOf(t, names[0])
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, module) && layerOf(t, imported) > own {
				t.Errorf("%s imports %s, which is in a later layer", names[0], imported)
			}
		}
	}
}

func TestCoreNeedsOnlySysOfTheRest(t *testing.T) {
	for _, names := range goList(t, "-deps", "./core/...") {
		folder, ours := strings.CutPrefix(names[0], module)
		if ours && !strings.HasPrefix(folder, "core/") && !strings.HasPrefix(folder, "internal/sys/") {
			t.Errorf("core links %s", folder)
		}
	}
}

// Package typescript is left out, since esbuild links net/http for its own server.
func TestAHostThatGrantsNoHTTPLinksNone(t *testing.T) {
	for _, names := range goList(t, "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./core/...", "./bindings/...", "./runtime/...") {
		want := names[0] == module+"bindings/web" || names[0] == module+"runtime/typescript"
		if got := slices.Contains(names, "net/http"); got != want {
			t.Errorf("%s: linking net/http is %v, want %v", names[0], got, want)
		}
	}
}

// Intl's tables are in package node. goja itself links those of x/text for collation and case.
func TestAHostWithoutNodesModulesLinksNoLocaleDataButGojas(t *testing.T) {
	gojas := slices.Concat(goList(t, "-deps", "github.com/dop251/goja")...)
	data := regexp.MustCompile(`/runtime/node$|/uax29/|^time/tzdata$|/x/text/(collate|currency|date|feature|language|message|number)`)
	linksData := func(packages string) (found []string) {
		for _, names := range goList(t, strings.Fields("-deps "+packages)...) {
			if data.MatchString(names[0]) && !slices.Contains(gojas, names[0]) {
				found = append(found, names[0])
			}
		}
		return found
	}
	if found := linksData("./runtime/jsvm ./runtime/luavm ./runtime/plugins ./runtime/worker ./runtime/typescript ./bindings/..."); found != nil {
		t.Errorf("such a host links %v", found)
	}
	if linksData("./runtime/node") == nil {
		t.Error("the pattern does not find the data where it is")
	}
}

func TestPackagesLinkOnlyTheEnginesThatTheyNeed(t *testing.T) {
	const lua, goja, esbuild = "github.com/yuin/gopher-lua", "github.com/dop251/goja", "github.com/evanw/esbuild"
	for packages, forbidden := range map[string][]string{
		"./core/... ./bindings ./bindings/std ./bindings/stubs ./bindings/web":     {lua, goja, esbuild, module + "runtime"},
		"./runtime/script ./runtime/scripttest ./runtime/plugins ./runtime/worker": {lua, goja, esbuild},
		"./runtime/luavm ./bindings/luabind":                                       {goja, esbuild},
		"./runtime/jsvm ./runtime/node ./bindings/jsbind":                          {lua, esbuild},
	} {
		for _, names := range goList(t, strings.Fields("-deps "+packages)...) {
			if slices.ContainsFunc(forbidden, func(name string) bool { return strings.HasPrefix(names[0], name) }) {
				t.Errorf("%s links %s", packages, names[0])
			}
		}
	}
}
