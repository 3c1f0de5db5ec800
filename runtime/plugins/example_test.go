package plugins_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

func Example() {
	ctx := context.Background()
	folder := fstest.MapFS{
		"greet.lua": {Data: []byte(`return {on_join = function(name) return "hello, " .. name end}`)},
		"shout.js":  {Data: []byte(`exports.onJoin = name => name.toUpperCase()`)},
	}
	set, err := plugins.Open(ctx, folder, plugins.Config{
		Engines: []script.Engine{luavm.Engine(), jsvm.Engine()},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range plugins.Emit[string](ctx, set, "on_join", "Ada") {
		fmt.Println(result.Plugin, result.Value, result.Err)
	}
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// greet.lua hello, Ada <nil>
	// shout.js ADA <nil>
}

func ExampleSet_Reload() {
	ctx := context.Background()
	file := &fstest.MapFile{Data: []byte(`exports.version = () => 1`)}
	set, err := plugins.Open(ctx, fstest.MapFS{"a.js": file}, plugins.Config{Engines: []script.Engine{jsvm.Engine()}})
	if err != nil {
		log.Fatal(err)
	}
	for _, edit := range []string{`exports.version = () => 2`, `exports.version = (`} {
		file.Data = []byte(edit)
		err := set.Reload(ctx)
		fmt.Println("loaded:", err == nil, "version:", plugins.Emit[int](ctx, set, "version")[0].Value)
	}
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// loaded: true version: 2
	// loaded: false version: 2
}

func ExampleConfig_tenants() {
	ctx := context.Background()
	folder := fstest.MapFS{
		"acme/plan": {Data: []byte("gold")},
		"acme/init.lua": {Data: []byte(`local store = require("sennit.store")
			return {on_visit = function() return whoami() .. " " .. plan .. " " .. store.add("visits", 1) end}`)},
	}
	set, err := plugins.Open(ctx, folder, plugins.Config{
		Engines:    []script.Engine{luavm.Engine(), jsvm.Engine()},
		Folders:    true,
		StoreBytes: 1 << 20,
		Configure: func(plugin plugins.Info, c *script.Config) error {
			plan, err := fs.ReadFile(plugin.FS, "plan")
			c.Globals["plan"] = string(plan)
			return err
		},
		Script: script.Config{Globals: map[string]any{
			"whoami": func(ctx context.Context) string {
				caller, _ := plugins.From(ctx)
				return caller.Name
			},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plugins.Call[string](ctx, set, "acme", "on_visit"))
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: acme gold 1 <nil>
}

func ExampleChainHook() {
	ctx := context.Background()
	folder := fstest.MapFS{
		"1-spam.lua": {Data: []byte(`return {on_post = function(post) return post.text ~= "spam" and post end}`)},
		"2-shout.js": {Data: []byte(`exports.onPost = post => ({text: post.text.toUpperCase()})`)},
	}
	type Post struct{ Text string }
	onPost := plugins.NewHook[Post, Post]("on_post", "Edits a post, or drops it.")
	set, err := plugins.Open(ctx, folder, plugins.Config{
		Engines: []script.Engine{luavm.Engine(), jsvm.Engine()},
		Hooks:   []plugins.Declared{onPost},
	})
	if err != nil {
		log.Fatal(err)
	}
	post, kept, err := plugins.ChainHook(ctx, set, onPost, Post{Text: "hello"})
	fmt.Println(post, kept, err)
	fmt.Println(plugins.ChainHook(ctx, set, onPost, Post{Text: "spam"}))
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {HELLO} true <nil>
	// {} false <nil>
}

func ExampleSet_Put() {
	ctx := context.Background()
	files := fstest.MapFS{"init.lua": {Data: []byte(`local store = require("sennit.store")
		return {on_visit = function() return store.add("visits", 1) end}`)}}
	set, err := plugins.Open(ctx, nil, plugins.Config{
		Engines:    []script.Engine{luavm.Engine(), jsvm.Engine()},
		MaxLive:    100,
		IdleAfter:  time.Minute,
		StoreBytes: 64 << 10,
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := set.Put(ctx, "acme", files); err != nil {
		log.Fatal(err)
	}
	fmt.Println(plugins.Call[int](ctx, set, "acme", "on_visit"))
	fmt.Println(set.Show(ctx, "acme", `require("sennit.store").get("visits")`))
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1 <nil>
	// 1 <nil>
}
