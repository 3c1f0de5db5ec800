package jsvm_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/node"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

// project maps names to their text. Text after "-> " is a link's target, and an empty file exports its own name.
var project = map[string]string{
	"package.json": `{"name": "own", "exports": {"./tool": "./lib/tool.js"},
		"imports": {"#tool": "./lib/tool.js", "#lib/*": "./lib/*.js", "#dep": {"node": "plain"}, "#module": "module"}}`,
	"lib/tool.js": "", "lib/main/package.json": `{"main": "start"}`, "lib/main/start.js": "", "lib/main/index.js": "",
	"lib/broken/package.json": "{", "lib/broken/index.js": "",
	"lib/babel.js":       `exports.__esModule = true; exports.default = 1`,
	"lib/nodefault.js":   `exports.__esModule = true; exports.named = 1`,
	"typed/package.json": "\ufeff" + `{"type": "module"}`,
	"typed/strict.js":    `globalThis.isStrict = (function () { return !this })()`,
	"lib/sloppy.js":      `module.exports = (function () { return !this })()`,
	"lib/meta #1.mjs":    `const module = 1; export const meta = import.meta`,
	"lib/both.ts":        `import a from "dual"; export default [a, require("dual")]`,
	"lib/bundler.ts":     `import a from "babel"; export default a`,
	"lib/defaults.mjs": `import a, {named, bump} from "babel"; import b from "./babel.js"; import c from "./nodefault.js"
		bump(); export default [a.default, named, b, c.named]`,
	"node_modules/babel/index.js": `exports.__esModule = true; exports.default = "inner"; exports.named = 1
		exports.bump = () => exports.named++`,
	"node_modules/plain/index.js": "", "node_modules/plain/sub.js": "", "node_modules/single.js": "",
	"node_modules/plain/probe.js":                       `try { require("./absent") } catch (e) { module.exports = [e.code, !module.parent] }`,
	"node_modules/plain/dir.js":                         `module.exports = require(__dirname + "/sub")`,
	"node_modules/sennit/extra.js":                      "",
	"node_modules/@scope/a/package.json":                `{"main": "./dist"}`,
	"node_modules/@scope/a/dist/index.js":               `module.exports = require("plain")`,
	"node_modules/@scope/a/node_modules/plain/index.js": "",
	"node_modules/dual/package.json": `{"main": "no.js", "exports": {
		".": {"browser": "./no.js", "node": {"deno": "./no.js"}, "import": "./a.mjs", "default": "./a.js"},
		"./*": "./*.js", "./deep/*.js": "./src/*.js", "./deep/private/*": null, "./list": ["bad", "./a.js"],
		"./out": "./../plain/sub.js", "./gone": "./gone.js"}}`,
	"node_modules/dual/a.js": "", "node_modules/dual/a.mjs": `export default "esm"`, "node_modules/dual/src/x/y.js": "",
	"node_modules/bad/package.json": "{\n  x}", "node_modules/bad/index.js": "",
	"node_modules/linked": "-> .pnpm/linked@1/node_modules/linked",
	"node_modules/.pnpm/linked@1/node_modules/linked/index.js": `module.exports = require("plain")`,
	"node_modules/.pnpm/linked@1/node_modules/plain":           "-> ../../plain@2/node_modules/plain",
	"node_modules/.pnpm/plain@2/node_modules/plain/index.js":   "",
}

func projectFiles() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range project {
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else if text == "" {
			files[name] = &fstest.MapFile{Data: []byte("module.exports = `" + name + "`")}
		} else {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return files
}

func startWithNode(t *testing.T, c script.Config) *script.VM {
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform), node.Builtins()), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func TestPackagesResolve(t *testing.T) {
	t.Run("granted", func(t *testing.T) { checkProject(t, script.Config{Imports: projectFiles()}, "/sandbox") })
	t.Run("disk", func(t *testing.T) {
		root, _ := filepath.EvalSymlinks(t.TempDir())
		if err := os.CopyFS(root, projectFiles()); err != nil {
			t.Skip("cannot make links here: ", err)
		}
		t.Chdir(root)
		checkProject(t, script.Config{Trusted: true}, "/"+strings.TrimPrefix(filepath.ToSlash(root), "/"))
	})
}

func checkProject(t *testing.T, c script.Config, root string) {
	vm := startWithNode(t, c)
	for request, want := range map[string]string{
		"plain": "node_modules/plain/index.js", "plain/sub": "node_modules/plain/sub.js", "single": "node_modules/single.js",
		"@scope/a": "node_modules/@scope/a/node_modules/plain/index.js", "dual": "node_modules/dual/a.js",
		"dual/a": "node_modules/dual/a.js", "dual/deep/x/y.js": "node_modules/dual/src/x/y.js",
		"dual/list": "node_modules/dual/a.js",
		"linked":    "node_modules/.pnpm/plain@2/node_modules/plain/index.js", "plain/dir": "node_modules/plain/sub.js",
		"own/tool": "lib/tool.js", "#tool": "lib/tool.js", "#lib/tool": "lib/tool.js", "#dep": "node_modules/plain/index.js",
		"./lib/main": "lib/main/start.js", "./lib/broken": "lib/broken/index.js", "./lib/sloppy": "false",
		"plain/probe": "[MODULE_NOT_FOUND false]", "absent": "MODULE_NOT_FOUND", "plain/absent": "MODULE_NOT_FOUND",
		"@scope": "MODULE_NOT_FOUND", "": "MODULE_NOT_FOUND", "./absent": "io", "sennit/extra": "name",
		"dual/gone":              "MODULE_NOT_FOUND",
		"dual/deep/private/x.js": "ERR_PACKAGE_PATH_NOT_EXPORTED", "own": "ERR_PACKAGE_PATH_NOT_EXPORTED",
		"dual/out": "ERR_INVALID_PACKAGE_TARGET", "dual/../plain/sub": "ERR_INVALID_MODULE_SPECIFIER",
		"dual/%2e%2e/plain/sub": "ERR_INVALID_MODULE_SPECIFIER", "#absent": "ERR_PACKAGE_IMPORT_NOT_DEFINED",
	} {
		evaluates(t, vm, `try { require("`+request+`") } catch (e) { e.code }`, want)
	}
	for source, want := range map[string]string{
		`require("./lib/both").default`:                                             "[esm node_modules/dual/a.js]",
		`require("./lib/defaults.mjs").default`:                                     "[inner 2 1 1]",
		`require("./lib/bundler").default`:                                          "inner",
		`require("./typed/strict"); isStrict`:                                       "true",
		`require("#module") === require("node:module")`:                             "true",
		`require.resolve("module")`:                                                 "module",
		`require.resolve("plain") in require.cache`:                                 "true",
		`require(require.resolve("plain", {paths: ["node_modules/@scope/a"]}))`:     "node_modules/@scope/a/node_modules/plain/index.js",
		`(await import("du" + "al")).default`:                                       "esm",
		`await import("absent").catch(e => e.code)`:                                 "ERR_MODULE_NOT_FOUND",
		`["fs", "node:fs", "node:absent", "dual"].map(require("module").isBuiltin)`: "[true true false false]",
	} {
		evaluates(t, vm, source, want)
	}
	run(t, vm, `const {meta} = require("../lib/meta #1.mjs"), {createRequire} = require("module")`)
	evaluates(t, vm, `[meta.url, meta.resolve("dual"), meta.resolve("./new/"), meta.resolve("module")].join().replaceAll("file://`+root+`", "")`,
		"/lib/meta%20%231.mjs,/node_modules/dual/a.mjs,/lib/new/,node:module")
	evaluates(t, vm, `[meta.url, meta.filename, meta.dirname + "/"].map(from => createRequire(from)("./tool"))`,
		"[lib/tool.js lib/tool.js lib/tool.js]")
	evaluates(t, vm, `(await import(meta.url)).meta === meta`, "true")
	fails(t, vm, `createRequire("lib/tool.js")`, script.Runtime, "absolute path")
	fails(t, vm, `require("bad")`, script.Syntax, "package.json:2:3")
	if err := vm.Run(t.Context(), "typed/entry.js", `undeclared = 1`); err == nil {
		t.Error("an entry in a package of modules is not strict")
	}
}

func TestPackagesStayWithinTheGrant(t *testing.T) {
	outer := t.TempDir()
	err := os.CopyFS(outer, fstest.MapFS{
		"node_modules/above/index.js":          {Data: []byte(`exports.a = 1`)},
		"inside/node_modules/far/package.json": {Data: []byte(`{"main": "../../../node_modules/above"}`)},
		"inside/node_modules/link":             {Data: []byte("../../node_modules/above"), Mode: fs.ModeSymlink},
	})
	if err != nil {
		t.Skip("cannot make links here: ", err)
	}
	root, err := os.OpenRoot(filepath.Join(outer, "inside"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = root.Close() }()
	vm := startWithNode(t, script.Config{Imports: root.FS()})
	for _, name := range []string{"above", "far", "link", "far/../../../node_modules/above"} {
		fails(t, vm, `require("`+name+`")`, fault.Name, "no module")
	}
	above := filepath.ToSlash(outer) + "/node_modules/above"
	for _, name := range []string{"/sandbox/../node_modules/above", "/sandboxed/x", above} {
		fails(t, vm, `require("`+name+`")`, fault.Denied, "outside")
	}
	fails(t, vm, `require("module").createRequire("`+above+`/")("./index.js")`, fault.Denied, "outside")
}

func TestPackagesWithoutNodeModules(t *testing.T) {
	vm := start(t, script.Config{Imports: projectFiles()})
	evaluates(t, vm, `[require("plain/dir"), require("plain/probe")[0]]`, "[node_modules/plain/sub.js MODULE_NOT_FOUND]")
	evaluates(t, vm, `try { require("absent") } catch (e) { e.code }`, "name")
	fails(t, vm, `require("node:fs")`, fault.Name, "node.Builtins()")
	fails(t, vm, `require("path")`, fault.Name, "node.Builtins()")
}
