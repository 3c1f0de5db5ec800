package stubs

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
)

func TestAHostsAwkwardModule(t *testing.T) {
	type options struct{ maxSize int }
	remove := func([]string, options) (*uint64, error) { return nil, nil }
	module := bindings.NewModule("shop", "Ends a comment */ early,\n@class and `max_size`.",
		bindings.Func2("delete", "Removes <b>|</b>.", remove, bindings.Strings.Arg("in"),
			bindings.Options("Limits",
				bindings.NewField("max_size", "", bindings.Int, func(o *options) *int { return &o.maxSize })).Arg("end"),
			bindings.Optional(bindings.Uint64),
		).Example(`["a\u00001"], {"max_size": 2}`))
	dir := t.TempDir()
	if err := Write(dir, module); err != nil {
		t.Fatal(err)
	}
	markdown, err := Markdown(nil, module)
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return string(data)
	}
	for text, wants := range map[string][]string{
		read("sennit.d.ts"): {
			"/** Ends a comment *\\/ early, \\@class and `maxSize`. */", "maxSize?: number;",
			"function delete_(in_: readonly string[], end?: Limits): bigint | null;", "export { delete_ as delete };",
		},
		read("sennit/shop.lua"): {"--- Ends a comment */ early, \\@class", "---@param end_? sennit.shop.Limits",
			"function M.delete(in_, end_) end"},
		markdown: {`Removes \<b>\|\</b>.`, `shop.delete({"a\0001"}, {max_size = 2})`,
			`shop.delete(["a\x001"], {maxSize: 2})`},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("no %s in:\n%s", want, text)
			}
		}
	}
}

func TestARightScriptPassesTheCompiler(t *testing.T) {
	if _, err := exec.LookPath("tsc"); err != nil {
		t.Skip("tsc is not installed")
	}
	t.Chdir(t.TempDir())
	const source = `import sennit, { files, json } from "sennit";
		for (const { values } of files.rows("t.csv")) values.reduce((a, b) => a + b, 0).toFixed(values.reduce((a, b) => a * b));
		for (const line of files.lines(import.meta.dirname)) global.console.timeLog(sennit.text.trim(line), json.null);
		process.nextTick((n: number) => process.stdout.write(require.resolve("./a"), () => n), require.main ? 1 : 0);`
	if err := errors.Join(Write(".", std.Modules(std.AllFiles())...),
		os.WriteFile("right.ts", []byte(source), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, libraries := range []string{"esnext", "esnext,dom"} {
		tsc := exec.Command("tsc", "--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "esnext", "--module",
			"preserve", "--lib", libraries, "sennit.d.ts", "right.ts")
		if out, err := tsc.CombinedOutput(); err != nil {
			t.Errorf("with %s: %v\n%s", libraries, err, out)
		}
	}
}

func TestAnAsyncFunctionShowsItsPromiseOrTask(t *testing.T) {
	shout := bindings.Func1("shout", "", bindings.Pure1(strings.ToUpper), bindings.String.Arg("s"), bindings.String)
	markdown, err := Markdown(nil, bindings.NewModule("loud", "", bindings.Async(shout.Example(`"a"`))))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"loud.shout(s: string): Task<string>", `> loud.shout("a"):wait()`,
		"loud.shout(s: string): Promise<string>", `> await loud.shout("a")`,
	} {
		if !strings.Contains(markdown, want) {
			t.Errorf("no %s in:\n%s", want, markdown)
		}
	}
}
