package plugins_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

func TestMtsAndCtsAreTypeScript(t *testing.T) {
	dir := fstest.MapFS{}
	for name, source := range map[string]string{
		"a.mts":       `const name: string = "a"; console.log(name)`,
		"b.cts":       `const name: string = "b"; console.log(name)`,
		"c/index.mts": `import {x} from "./x.mjs"; import y from "./y.cjs"; console.log(x + y + require("./x").x)`,
		"c/x.mts":     `export const x: string = "x"`,
		"c/y.cts":     `const y: string = "y"; export = y`,
		"d/index.js":  `console.log("built")`,
		"d/index.cts": `console.log("source")`,
		"e.d.mts":     `console.log("types")`,
	} {
		dir[name] = &fstest.MapFile{Data: []byte(source)}
	}
	var out strings.Builder
	set, err := plugins.Open(t.Context(), dir, plugins.Config{
		Engines: []script.Engine{jsvm.Engine(jsvm.WithTransform(typescript.Transform))},
		Folders: true, Script: script.Config{Stdout: &out},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = set.Close() }()
	if got := slices.Sorted(strings.FieldsSeq(out.String())); !slices.Equal(got, []string{"a", "b", "built", "xyx"}) {
		t.Errorf("the plugins printed %q", got)
	}
}
