package typescript_test

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

// runEntry runs source among a few modules, and gives what it printed.
func runEntry(t *testing.T, name, source string) (string, error) {
	t.Helper()
	var out strings.Builder
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{
		Stdout: &out,
		Imports: fstest.MapFS{
			name:        {Data: []byte(source)},
			"data.json": {Data: []byte(`{"n": 7}`)},
			"lib.mjs":   {Data: []byte(`console.log("lib"); export let n = 1; export const next = () => ++n`)},
			"cycle.mjs": {Data: []byte(`import {early, late} from "./main.mjs"
				console.log(early()); export const read = () => late`)},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	err = vm.Run(t.Context(), name, source)
	return strings.Join(strings.Fields(out.String()), " "), err
}

func TestTopLevelAwaitGivesNodesAnswers(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{`console.log("once"); await 0; const name = "data"; console.log(require("./" + name + ".json").n)`, "once 7"},
		{"const name = 'lib'; console.log((await import(`./${name}.mjs`)).n)", "lib 1"},
		{`await 0; try { x } catch (e) { console.log(e.name) } let x = 1`, "ReferenceError"},
		{`await 0; try { new C } catch (e) { console.log(e.name) } class C {}`, "ReferenceError"},
		{`const c = await 1; try { eval("c = 2") } catch (e) { console.log(e.name) }`, "TypeError"},
		{`import {read} from "./cycle.mjs"; export function early() { return "hoisted" }
			export const late = await 5; console.log(read())`, "hoisted 5"},
		{`console.log(await "main"); import {n, next} from "./lib.mjs"; next(); console.log(n)`, "lib main 2"},
		{`console.log(await null ?? 1, (0, await undefined) ?? 2, (await null)?.x, await 0 || 3, await 0 ? 4 : 5)`,
			"1 2 undefined 3 5"},
		{`console.log(typeof await "", !await 0, -await -1, ~await ~2, await await 3,
			(await 2) ** await 3, void await 1)`,
			"string true 1 2 3 8 undefined"},
		{`console.log((await (() => 1))(), new (await Array)(2).length, await "a" + "b", await 1 === 1)`, "1 2 ab true"},
		{"console.log('!~~~~~', !~-~~~1, String.raw`é\u2028await `.length, await 1)", "!~~~~~ false 8 1"},
		{`async function* g() { yield 1; yield 2 } a: for await (const n of g()) { console.log(n); continue a }`, "1 2"},
		{`for await (const a of [1, 2]) for await (const b of [3, 4]) console.log(a, b, "$000: for (")`,
			"1 3 $000: for ( 1 4 $000: for ( 2 3 $000: for ( 2 4 $000: for ("},
		{`for (const n of [1, 0]) try { for await (const x of [n]) if (x) throw x; console.log("ok") } catch {}`, "ok"},
		{`async function* g() { for (const n of [1, 0]) try { for await (const x of [n]) if (x) throw x; yield "ok" } catch {} }
			for await (const x of g()) console.log(x)`, "ok"},
		{`{ await using r = {async [Symbol.asyncDispose]() { console.log("freed") }}; console.log("used") }`,
			"used freed"},
		{`if (false) await 1; class A { [await "k"] = 1 } const {k = await 2} = new A; console.log(k, A.name)`, "1 A"},
		{`const f = () => {}; export default function g() {} console.log(await f.name, g.name, this)`, "f g undefined"},
	} {
		for _, name := range []string{"main.mjs", "main.ts"} {
			if name == "main.ts" && strings.Contains(c.source, "cycle") {
				continue
			}
			if got, err := runEntry(t, name, c.source); got != c.want || err != nil {
				t.Errorf("%s: %s\n got %q, %v\nwant %q", name, c.source, got, err, c.want)
			}
		}
	}
}

func TestErrorsKeepTheirPositionWhateverMapIsNamed(t *testing.T) {
	// This map, if it were read, would move every position to line 10 of other.js.
	const other = `{"version":3,"sources":["other.js"],"mappings":"AASA;AAAA;AAAA;AAAA"}`
	onDisk := filepath.Join(t.TempDir(), "other.map")
	if err := os.WriteFile(onDisk, []byte(other), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, comment := range []string{
		"",
		"\n//# sourceMappingURL=file://" + filepath.ToSlash(onDisk),
		"\n/*@ sourceMappingURL=data:application/json;base64," +
			base64.StdEncoding.EncodeToString([]byte(other)) + " */",
	} {
		for _, c := range []struct {
			source       string
			line, column int
		}{
			{"export {}\n\n  throw new Error('x')", 3, 9},
			{"import 'sennit-none'", 1, 8},
			{"await 0\nimport 'sennit-none'", 2, 8},
			{"import './lib.mjs'\nawait 0\n  ;['é😀', await 1, missing]", 3, 20},
			{"for await (const n of [1]) {\n\tawait n ?? 0; throw new Error('x')\n}", 2, 22},
			{"function f() {\n  throw new Error('x')\n}\nawait f()", 2, 9},
			{"await 0\nlet a = )", 2, 9},
		} {
			_, err := runEntry(t, "main.mjs", c.source+comment)
			failure, ok := errors.AsType[*script.Error](err)
			if !ok || failure.File != "main.mjs" || failure.Line != c.line || failure.Column != c.column {
				t.Errorf("%q: %v; want main.mjs:%d:%d", c.source+comment, err, c.line, c.column)
			}
		}
	}
}

func TestOutsideFilesMakeNoDifference(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = `await 0; const name = "x"
		try { require("./outside/" + name + ".json") } catch (e) { console.log(e.code) }`
	if err := os.CopyFS("outside", fstest.MapFS{"x.json": {Data: []byte("1")}}); err != nil {
		t.Fatal(err)
	}
	if got, err := runEntry(t, "main.js", source); got != "io" || err != nil {
		t.Errorf("got %q, %v; want the error for a missing file", got, err)
	}
}
