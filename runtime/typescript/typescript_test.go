package typescript_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

func ExampleTransform() {
	ctx := context.Background()
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	if err := vm.Run(ctx, "scale.ts", `
		const factor: number = await Promise.resolve(3)
		export function scale(n: number) { return n * factor }`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(script.Call[int](ctx, vm, "scale", 2))
	fmt.Println(vm.Eval(ctx, "await factor"))
	// Output:
	// 6 <nil>
	// 3 <nil>
}

func TestUnfinishedSource(t *testing.T) {
	engine := jsvm.Engine(jsvm.WithTransform(typescript.Transform))
	for source, want := range map[string]bool{"f(": true, "await f(": true, "if (a) {": true, "`a": true, "f())": false,
		"}; {": false} {
		if _, err := engine.Compile("a.js", source); err == nil || errors.Is(err, script.ErrIncomplete) != want {
			t.Errorf("%s: %v; want unfinished to be %t", source, err, want)
		}
	}
}

func TestSnippetsKeepImportsAndRequireBesideTheirFile(t *testing.T) {
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{Imports: fstest.MapFS{
		"lib/n.mjs": {Data: []byte(`export let n = 1; export function next() { n++ }; export default "d"`)},
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	for _, c := range []struct{ name, source, want string }{
		{"entry", "import d, {n as count, // from\n next,} from './lib/n.mjs'; import * as all from './lib/n.mjs'", ""},
		{"entry", `next(); [d, count, all.n]`, "[ 'd', 2, 2 ]"},
		{"entry", `import {n} from "./lib/n.mjs"; await n`, "2"},
		{"entry", `d = n + 1; d`, "3"},
		{"entry", "await `\nimport {x} from 'y'`; typeof x", "'undefined'"},
		{"lib/a.ts", `import type {T} from "./t"; import {type U, n as m} from "./n.mjs"; m as T`, "2"},
		{"lib/a.js", `var beside = require("./n.mjs"); module.exports = {}; beside.n`, "2"},
		{"entry", `beside.n + m`, "4"},
	} {
		if got, err := vm.Show(t.Context(), script.Entry{Name: c.name, Source: c.source, Prompt: true}); got != c.want ||
			err != nil {
			t.Errorf("%s = %q, %v; want %s", c.source, got, err, c.want)
		}
	}
}
