package describe

import (
	"testing"

	"github.com/sennit/sennit/internal/bridge"
)

var (
	text    = &bridge.Shape{Form: bridge.FormText}
	id      = &bridge.Shape{Form: bridge.FormID}
	options = &bridge.Shape{Form: bridge.FormOptions, Name: "Limits", Fields: []bridge.Field{
		{Name: bridge.NameOf("max_size"), Shape: &bridge.Shape{Form: bridge.FormMap, Item: text}, Optional: true},
	}}
)

func TestATypeIsSpelledForItsLanguageAndDirection(t *testing.T) {
	ids := &bridge.Shape{Form: bridge.FormList, Item: id}
	callback := &bridge.Shape{Form: bridge.FormCallback, Item: id,
		Fields: []bridge.Field{{Name: bridge.NameOf("in"), Shape: id}}}
	for _, c := range []struct {
		shape     *bridge.Shape
		direction direction
		lua, js   string
	}{
		{ids, toScript, "string[]", "bigint[]"},
		{ids, fromScript, "(string|integer)[]", "readonly (bigint | number)[]"},
		{&bridge.Shape{Form: bridge.FormList, Item: text, Length: 2}, toScript, "string[]", "[string, string]"},
		{&bridge.Shape{Form: bridge.FormNullable, Item: text}, toScript, "string", "string"},
		{&bridge.Shape{Form: bridge.FormNullable, Item: text}, fromScript, "string|userdata", "string | null"},
		{callback, fromScript, "(fun(in_: string): string|integer)", "((in_: bigint) => bigint | number)"},
	} {
		for language, want := range []string{Lua: c.lua, JavaScript: c.js} {
			w := typeWriter{Language: Language(language)}
			if got := w.typeOf(c.shape, c.direction); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestTwoTypesNeverShareAName(t *testing.T) {
	w := hostTypes(JavaScript, nil)
	first := &bridge.Shape{Form: bridge.FormRecord, Name: "Item"}
	for _, c := range []struct {
		shape *bridge.Shape
		want  string
	}{
		{first, "Host.Item"},
		{&bridge.Shape{Form: bridge.FormRecord, Name: "Item"}, "Host.Item2"},
		{first, "Host.Item"},
		{&bridge.Shape{Form: bridge.FormRecord, Name: "Hooks"}, "Host.Hooks2"},
		{&bridge.Shape{Form: bridge.FormRecord, Name: "Promise"}, "Host.Promise_"},
	} {
		if got := w.typeOf(c.shape, toScript); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAnExampleRespellsDeclaredNamesAndNoData(t *testing.T) {
	module := &bridge.Module{Name: "shop", Functions: []*bridge.Function{{
		Name: bridge.NameOf("find_all"), Doc: "Obeys `max_size`.", Result: text, Async: true,
		Params:  []bridge.Field{{Name: bridge.NameOf("name"), Shape: text}, {Name: bridge.NameOf("o"), Shape: options}},
		Example: `"a\u00001", {"max_size": {"own_key": "b", "end": null}}`,
	}}}
	for language, want := range []Topic{
		Lua: {Doc: "Obeys `max_size`.",
			Example: `shop.find_all("a\0001", {max_size = {own_key = "b", ["end"] = json.null}}):wait()`},
		JavaScript: {Doc: "Obeys `maxSize`.",
			Example: `await shop.findAll("a\x001", {maxSize: {own_key: "b", end: null}})`},
	} {
		got := Topics(Language(language), []*bridge.Module{module})[1]
		if got.Doc != want.Doc || got.Example != want.Example {
			t.Errorf("got %q and %s", got.Doc, got.Example)
		}
	}
}

func TestAHostsGlobalReplacesAllOfAStandardDeclaration(t *testing.T) {
	host := Host{Globals: []bridge.Field{{Name: bridge.NameOf("process")}}}
	const kept = "declare function processed(): void;\n"
	if got := host.withoutReplaced("declare var process: {\n  argv: string[];\n};\n" + kept); got != kept {
		t.Errorf("got %q", got)
	}
}
