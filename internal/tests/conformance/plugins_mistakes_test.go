package conformance

import (
	"path"
	"slices"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

func TestAPluginThatNeedsATransformFailsToLoad(t *testing.T) {
	for _, name := range []string{"a.ts", "a.mts", "a.cts", "a.mjs", "a/index.ts", "a/index.mts"} {
		eachHosting(t, func(f folder) {
			f.write(name, "export function get() {}", "built.ts", "", "built.js", "", "types.d.ts", "", "lib/helper.ts", "")
			set, err := f.openWith(plugins.Config{Folders: true})
			f.refused(err, fault.Argument, path.Base(name), "jsvm.WithTransform")
			if names := set.Names(); !slices.Equal(names, []string{"built.js"}) {
				f.Errorf("loaded %q", names)
			}
		})
	}
	eachHosting(t, func(f folder) {
		f.write("a.ts", "export function get() {}", "a.js", "exports.get = () => 1", "skipped.ts", "")
		f.expect(f.mustOpen(plugins.Config{Configure: func(plugin plugins.Info, _ *script.Config) error {
			if plugin.Name == "skipped.ts" {
				return plugins.Skip
			}
			return nil
		}}), "a.js=1", "get")
	})
}

func TestAGlobalLuaFunctionThatWouldNeverBeCalledFailsTheLoad(t *testing.T) {
	config := plugins.Config{
		Hooks:  []plugins.Declared{plugins.NewHook[string, string]("on_join", "")},
		Script: script.Config{Globals: map[string]any{"listen": func(func()) {}}},
	}
	for source, culprit := range map[string]string{
		"\nfunction on_join() end":                                   `a.lua:2: the global function "on_join"`,
		"function onJoin() end; return {other = print}":              "return {onJoin = onJoin}",
		"_G.on_join = function() end; listen(print)":                 "on_join",
		"function greet() end":                                       "greet",
		"function greet() end; return {}":                            "greet",
		"function on_join() end; return {on_join = on_join}":         "",
		"function on_join() end; return {onJoin = on_join}":          "",
		"function helper() end; return {on_join = helper}":           "",
		"function greet() end; listen(greet)":                        "",
		"local function on_join() end; say = print; require 'lib.x'": "",
	} {
		eachHosting(t, func(f folder) {
			f.write("a.lua", source, "lib/x.lua", "function shared() end")
			if _, err := f.openWith(config); culprit == "" {
				f.ok(err)
			} else {
				f.refused(err, fault.Name, "a.lua", culprit)
			}
		})
	}
}

func TestATimerThatWouldOutlastTheLoadFailsIt(t *testing.T) {
	for source, fails := range map[string]bool{
		"setInterval(() => {}, 60000)":                                                  true,
		"setInterval(() => {}, 10)":                                                     true,
		"setInterval(() => {}, 5000); setTimeout(() => {}, 5)":                          true,
		"setTimeout(() => {}, 3600e3)":                                                  true,
		"setInterval(() => {}, 10).unref(); setTimeout(() => {}, 3600e3).unref()":       false,
		"let n = 0; const t = setInterval(() => { if (++n > 2) clearInterval(t) }, 5)":  false,
		"const t = setInterval(() => {}, 60000); setTimeout(clearInterval, 1100, t)":    false,
		"const t = setTimeout(() => {}, 3600e3); setTimeout(() => clearTimeout(t), 10)": false,
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			eachHosting(t, func(f folder) {
				f.write("a.js", source+"; exports.get = () => 1")
				began := time.Now()
				_, err := f.open(script.Config{}, 0)
				if !fails {
					f.ok(err)
					return
				}
				f.refused(err, fault.Argument, "a.js", "Background", "unref")
				if waited := time.Since(began); waited > script.DefaultTimeout/2 {
					f.Errorf("the load took %v", waited)
				}
				_, err = f.open(script.Config{Background: true}, 0)
				f.ok(err)
			})
		})
	}
}
