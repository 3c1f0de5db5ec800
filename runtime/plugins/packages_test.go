package plugins_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

func TestPluginsRequirePackages(t *testing.T) {
	text := func(source string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(source)} }
	link := &fstest.MapFile{Data: []byte(".pnpm/a/node_modules/a"), Mode: fs.ModeSymlink}
	hook := text(`exports.which = () => { try { return require("a") + require("shared") } catch (e) { return e.code } }`)
	dir := fstest.MapFS{"file.js": hook, "own/index.js": hook, "without/index.js": hook}
	for _, top := range []string{"", "own/"} {
		dir[top+"node_modules/a"] = link
		dir[top+"node_modules/.pnpm/a/node_modules/a/index.js"] = text(`module.exports = require("b")`)
		dir[top+"node_modules/.pnpm/a/node_modules/b/index.js"] = text(`module.exports = "` + top + `b"`)
	}
	set, err := plugins.Open(t.Context(), dir, plugins.Config{
		Folders: true, Engines: []script.Engine{jsvm.Engine()},
		Script: script.Config{Imports: fstest.MapFS{"node_modules/shared/index.js": text(`module.exports = "!"`)}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = set.Close() }()
	for plugin, want := range map[string]string{"file.js": "b!", "own": "own/b!", "without": "name"} {
		if got, err := plugins.Call[string](t.Context(), set, plugin, "which"); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", plugin, got, err, want)
		}
	}
}
