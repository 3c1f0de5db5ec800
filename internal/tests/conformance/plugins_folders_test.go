package conformance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

func TestFolderPluginsKeepTheirFiles(t *testing.T) {
	const (
		lua = `return {load = function(name) return require(name) end, run = function(name) return dofile(name) end}`
		js  = `exports.load = name => require(name)`
	)
	eachHosting(t, func(f folder) {
		f.write(
			"l/init.lua", lua, "l/own.lua", `return "l"`, "l/own.js", `module.exports = "l"`,
			"j/index.js", js, "j/own.js", `module.exports = "j"`, "j/own.lua", `return "j"`,
			"top.lua", lua, "top.js", js, "lib/x.lua", `return "lib"`, "lib/x.js", `module.exports = "lib"`,
		)
		for link, target := range map[string]string{
			"l/stolen.lua": "../j/own.lua", "j/stolen": "../l", "lib/stolen": "../j", "l/alias.lua": "own.lua",
		} {
			f.ok(os.Symlink(target, filepath.Join(f.path, link)))
		}
		shared := fstest.MapFS{"common.lua": {Data: []byte(`return "common"`)},
			"common.js": {Data: []byte(`module.exports = "common"`)}}
		infos := map[string]plugins.Info{}
		set := f.mustOpen(plugins.Config{
			Folders: true, Script: script.Config{Imports: shared},
			Configure: func(info plugins.Info, _ *script.Config) error { infos[info.Name] = info; return nil },
		})
		for _, c := range [][4]string{
			{"l", "load", "own", "l"}, {"l", "load", "alias", "l"}, {"l", "run", "own.lua", "l"},
			{"l", "load", "common", "common"},
			{"l", "load", "j.own"}, {"l", "run", "../j/own.lua"}, {"l", "run", "l/../j/own.lua"}, {"l", "load", "stolen"},
			{"l", "load", "lib.x"}, {"l", "load", "top"},
			{"j", "load", "./own", "j"}, {"j", "load", "./common", "common"}, {"j", "load", "../common", "common"},
			{"j", "load", "../l/own"}, {"j", "load", "./stolen/own"}, {"j", "load", "../lib/x"}, {"j", "load", "../top"},
			{"top.lua", "load", "lib.x", "lib"}, {"top.lua", "load", "l.own"}, {"top.lua", "load", "l"},
			{"top.lua", "run", "lib/../l/own.lua"}, {"top.lua", "load", "lib.stolen.own"},
			{"top.js", "load", "./lib/x", "lib"}, {"top.js", "load", "./j/own"}, {"top.js", "load", "./j"},
			{"top.js", "load", "./lib/stolen/own"},
		} {
			got, err := plugins.Call[any](f.Context(), set, c[0], c[1], c[2])
			if (err == nil) != (c[3] != "") || err == nil && got != c[3] {
				f.Errorf("%v: got %v, %v", c, got, err)
			}
		}
		for name, want := range map[string]string{"top.js": "[lib top.js top.lua]", "j": "[index.js own.js own.lua stolen]"} {
			if got, err := fs.Glob(infos[name].FS, "*"); fmt.Sprint(got) != want {
				f.Errorf("%s sees %v, %v", name, got, err)
			}
		}
		if _, err := fs.ReadFile(infos["j"].FS, "stolen/own.js"); err == nil {
			f.Error("Info.FS followed a link to another plugin")
		}
		if names := f.mustOpen(plugins.Config{}).Names(); !slices.Equal(names, []string{"top.js", "top.lua"}) {
			f.Errorf("without Folders: %v", names)
		}
	})
}

func TestFolderPluginFaultsAreNamed(t *testing.T) {
	f := folder{t, t.TempDir(), engines}
	f.write("two/init.lua", "", "two/index.js", "", "typed/index.ts", "", "bad/init.lua", "\nerror('no')")
	_, err := f.openWith(plugins.Config{Folders: true})
	f.refused(err, script.Runtime, "bad/init.lua:2: no", "two: the folder has init.lua and index.js", "typed: no engine")
}

// changes records events as "kind plugin".
type changes struct {
	sync.Mutex
	seen []string
}

func (c *changes) add(e plugins.Event) {
	c.Lock()
	defer c.Unlock()
	if (e.Err != nil) != (e.Kind == plugins.Failed || e.Kind == plugins.Restarted) {
		e.Kind += "?"
	}
	c.seen = append(c.seen, fmt.Sprint(e.Kind, " ", e.Plugin))
}

func (c *changes) String() string {
	c.Lock()
	defer c.Unlock()
	return strings.Join(c.seen, ", ")
}

func (c *changes) expect(f folder, want string) {
	f.Helper()
	eventually(f.T, "the events were "+want, func() bool { return len(c.String()) >= len(want) })
	if got := c.String(); got != want {
		f.Errorf("got the events %q, want %q", got, want)
	}
	c.Lock()
	defer c.Unlock()
	c.seen = nil
}

func TestPluginConfigureAndEvents(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"a/init.lua", `return {get = function() return setting .. require("sennit.files").read("data") end}`,
			"a/setting", "A", "a/data", "1",
			"b/index.js", `exports.get = () => setting; exports.spin = () => { stop(); for (;;); }`, "b/setting", "B",
			"c/init.lua", "not Lua", "c/setting", "off", "d/index.js", "",
		)
		var events changes
		var stop context.CancelFunc
		common := script.Config{Globals: map[string]any{"stop": func() { stop() }}}
		set, err := f.openWith(plugins.Config{
			Folders: true, Script: common, OnChange: events.add,
			Configure: func(info plugins.Info, c *script.Config) error {
				setting, err := fs.ReadFile(info.FS, "setting")
				if string(setting) == "off" {
					return plugins.Skip
				}
				c.Globals["setting"], c.Modules = string(setting), std.Modules(std.ReadFrom(info.FS))
				return err
			},
		})
		if f.refused(err, fault.Host, "d: "); !errors.Is(err, fs.ErrNotExist) || len(common.Globals) != 1 {
			f.Errorf("got %v, and the globals %v", err, common.Globals)
		}
		events.expect(f, "loaded a, loaded b, failed d")
		f.expect(set, "a=A1 b=B", "get")

		f.write("a/data", "2", "b/setting", "BB", "d/setting", "D")
		f.ok(set.Reload(f.Context()))
		events.expect(f, "reloaded b, loaded d")
		f.expect(set, "a=A2 b=BB", "get")

		ctx, cancel := context.WithCancel(f.Context())
		stop = cancel
		emitted(ctx, set, "spin")
		events.expect(f, "restarted b")

		f.write("a/setting", "off", "b/index.js", "(")
		f.ok(os.RemoveAll(filepath.Join(f.path, "d")))
		f.refused(set.Reload(f.Context()), script.Syntax, "b/index.js:1")
		events.expect(f, "failed b, removed a, removed d")
		f.expect(set, "b=BB", "get")
	})
}

func TestPluginOnChangeMayUseTheSet(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", `return {get = function() return 1 end}`, "b.js", `exports.get = () => 2`)
		var seen []string
		set := f.mustOpen(plugins.Config{OnChange: func(e plugins.Event) {
			f.ok(e.Set.Reload(f.Context()))
			seen = append(seen, emitted(f.Context(), e.Set, "get"))
			if e.Plugin == "b.js" {
				f.ok(e.Set.Close())
			}
		}})
		if !slices.Equal(seen, []string{"a.lua=1 b.js=2", "a.lua=1 b.js=2"}) {
			f.Errorf("got %q", seen)
		}
		f.expect(set, "!argument", "get")
	})
}

func TestPluginCloseWaitsForOnChange(t *testing.T) {
	f := folder{t, t.TempDir(), engines}
	f.write("a.lua", `return {leave = function() os.exit(1) end}`)
	finished := false
	set := f.mustOpen(plugins.Config{Script: script.Config{Exit: true}, OnChange: func(e plugins.Event) {
		if e.Kind == plugins.Restarted {
			time.Sleep(20 * time.Millisecond)
			finished = true
		}
	}})
	f.expect(set, "a.lua!exit", "leave")
	if f.ok(set.Close()); !finished {
		t.Error("Close did not wait")
	}
}
