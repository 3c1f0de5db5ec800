package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

type chainedOrder struct {
	Verdict  string
	SeenBy   string
	NetPrice int
}

func TestPluginChain(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"a.lua", `return {on_order = function(o)
				if o.verdict == "lua drops" then return false elseif o.verdict == "lua forgets" then return end
				o.net_price, o.seen_by = o.net_price + 1, o.seen_by .. "a"; return o end}`,
			"b.js", `exports.onOrder = async o => {
				const odd = {"js drops": false, "js forgets": undefined, "null": null, "true": true, "typo": {netPrise: 1}}
				if (o.verdict == "throw") throw new Error("no")
				return o.verdict in odd ? odd[o.verdict] : {...o, netPrice: o.netPrice * 10, seenBy: o.seenBy + "b"} }`,
			"c.lua", `return {on_order = function(o) reached(); return o end}`,
			"d.lua", `return {}`,
		)
		reached := 0
		hook := plugins.NewHook[chainedOrder, chainedOrder]("on_order", "")
		set := f.mustOpen(plugins.Config{Script: script.Config{Globals: map[string]any{"reached": func() { reached++ }}}})
		got, kept, err := plugins.ChainHook(f.Context(), set, hook, chainedOrder{NetPrice: 1})
		if got != (chainedOrder{SeenBy: "ab", NetPrice: 20}) || !kept || err != nil {
			f.Errorf("got %v, %v, %v", got, kept, err)
		}
		for verdict, words := range map[string][]string{
			"lua drops": nil, "js drops": nil, "lua forgets": {"a.lua", "false to drop"},
			"js forgets": {"b.js", "false to drop"},
			"null":       {"b.js"}, "true": {"b.js"}, "typo": {"b.js", "netPrice"}, "throw": {"b.js"},
		} {
			_, kept, err := plugins.Chain(f.Context(), set, "on_order", chainedOrder{Verdict: verdict})
			if kept || reached != 1 || (err == nil) != (words == nil) {
				f.Errorf("%s: kept %v, reached %d, %v", verdict, kept, reached, err)
			} else if err != nil {
				f.refused(err, script.AsError(err).Code, words...)
			}
		}
		if got, kept, err := plugins.Chain(f.Context(), set, "absent", 7); got != 7 || !kept || err != nil {
			f.Errorf("got %v, %v, %v", got, kept, err)
		}
		_, _, err = plugins.Chain(f.Context(), set, "absent", true)
		f.refused(err, fault.Argument, "bool")
	})
}

func TestPluginCallEachOrderAndFrom(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"a.lua", `return {who_is = function(...) assert(select("#", ...) == 0); return who() end}`,
			"b.js", `exports.whoIs = () => new Promise(done => setTimeout(() => done(who()), 1))`,
			"c/index.js", `exports.whoIs = () => whoLater()`,
		)
		var called []string
		who := func(ctx context.Context) string {
			info, _ := plugins.From(ctx)
			called = append(called, info.Name)
			return fmt.Sprint(info.Name, " ", info.Language, " ", info.Entry)
		}
		set := f.mustOpen(plugins.Config{
			Folders: true, Order: func(a, b plugins.Info) int { return strings.Compare(b.Name, a.Name) },
			Script: script.Config{Globals: map[string]any{"who": who, "whoLater": script.Async(who)}},
		})
		f.expect(set, "c=c js index.js b.js=b.js js b.js a.lua=a.lua lua a.lua", "who_is")
		if _, known := plugins.From(f.Context()); known {
			f.Error("From knows a context that no plugin gave")
		}
		hook := plugins.NewHook[struct{}, string]("who_is", "")
		called = nil
		for result := range hook.Each(f.Context(), set, struct{}{}) {
			if result.Plugin == "b.js" {
				break
			}
		}
		if !slices.Equal(called, []string{"c", "b.js"}) {
			f.Errorf("called %v", called)
		}
		if got, err := hook.Call(f.Context(), set, "a.lua", struct{}{}); got != "a.lua lua a.lua" {
			f.Errorf("got %q, %v", got, err)
		}
		_, err := hook.Call(f.Context(), set, "a", struct{}{})
		f.refused(err, fault.Name, `"a.lua"`)
		_, err = plugins.Call[any](f.Context(), set, "c", "who_iz")
		if f.refused(err, fault.Name, "c: ", "whoIs"); !errors.Is(err, script.ErrNoFunction) {
			f.Errorf("got %v", err)
		}
		var errs []error
		for result := range hook.Each(f.Context(), set, struct{}{}) {
			errs = append(errs, result.Err)
			f.ok(set.Close())
		}
		if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], script.ErrClosed) {
			f.Errorf("got %v", errs)
		}
	})
}

func TestPluginWithAMisspeltHookIsRefused(t *testing.T) {
	f := folder{t, t.TempDir(), engines}
	hooks := []plugins.Declared{plugins.NewHook[int, int]("on_join", ""), plugins.NewHook[int, int]("on_joins", "")}
	for export, loads := range map[string]bool{
		"on_join": true, "onJoin": true, "on_joins": true, "on_load": true, "helper": true,
		"on_jion": false, "onjoin": false, "OnJoin": false, "on_joi": false, "onJoined": false,
	} {
		f.write("a.lua", "return {"+export+" = print}", "b.js", "exports."+export+" = () => {}")
		set, err := f.openWith(plugins.Config{Hooks: hooks})
		if !loads {
			f.refused(err, fault.Name, "a.lua", "b.js", export, `"on_join"`)
		}
		if (len(set.Names()) == 2) != loads {
			t.Errorf("%s: loaded %v, %v", export, set.Names(), err)
		}
	}
}
