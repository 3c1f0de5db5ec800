package stubs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
)

func TestAHostsAwkwardModule(t *testing.T) {
	type options struct{ maxSize int }
	remove := func([]string, options) (*uint64, error) { return nil, nil }
	module := bindings.NewModule("shop", "Ends a comment */ early,\n@class and `max_size`.",
		bindings.Func2("delete", "Removes <b>|</b>.", remove, bindings.Strings.Arg("in"),
			bindings.Options("Limits", bindings.NewField("max_size", "", bindings.Int, func(o *options) *int { return &o.maxSize })).Arg("end"),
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
			"/** Ends a comment *\\/ early, @class and `maxSize`. */", "maxSize?: number;",
			"function delete_(in_: readonly string[], end?: Limits): bigint | null;", "export { delete_ as delete };",
		},
		read("sennit/shop.lua"): {"--- Ends a comment */ early, \\@class", "---@param end_? sennit.shop.Limits", "function M.delete(in_, end_) end"},
		markdown:                {`Removes \<b>\|\</b>.`, `shop.delete({"a\0001"}, {max_size = 2})`, `shop.delete(["a\x001"], {maxSize: 2})`},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("no %s in:\n%s", want, text)
			}
		}
	}
}
