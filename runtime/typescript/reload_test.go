package typescript_test

import (
	"context"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

func TestOnlyAModuleThatThrewStaysFailed(t *testing.T) {
	files := fstest.MapFS{
		"outer.mjs": {Data: []byte(`export {n} from "./slow.mjs"`)},
		"slow.mjs":  {Data: []byte(`while (globalThis.spin); export const n = 1`)},
		"deep.mjs":  {Data: []byte(`const f = () => f(); if (globalThis.spin) f(); export const n = 2`)},
		"needs.mjs": {Data: []byte(`export {n} from "./later.mjs"`)},
		"throws.ts": {Data: []byte(`export const n = 4; if (globalThis.spin) throw new Error("spinning")`)},
		"count.ts":  {Data: []byte(`export const n = globalThis.runs = (globalThis.runs ?? 0) + 1`)},
	}
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{Imports: files})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	for _, name := range []string{"outer.mjs", "deep.mjs", "needs.mjs", "throws.ts"} {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		err := vm.Run(ctx, "main.mjs", `globalThis.spin = true; await import("./`+name+`")`)
		if cancel(); err == nil {
			t.Fatalf("%s has loaded", name)
		}
	}
	files["later.mjs"] = &fstest.MapFile{Data: []byte(`export const n = 3`)}
	for _, c := range []struct{ source, want string }{
		{`spin = false`, "false"},
		{`import {n} from "./outer.mjs"; n`, "1"},
		{`require("./deep.mjs").n`, "2"},
		{`(await import("./needs.mjs")).n`, "3"},
		{`try { require("./throws") } catch (e) { e.message }`, "spinning"},
		{`[require("./count").n, require("./count").n, delete require.cache["count.ts"], require("./count").n]`,
			"[ 1, 1, true, 2 ]"},
	} {
		if got, err := vm.Show(t.Context(), script.Entry{Name: "entry", Source: c.source}); got != c.want || err != nil {
			t.Errorf("%s = %q, %v; want %s", c.source, got, err, c.want)
		}
	}
}
