package plugins_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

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
