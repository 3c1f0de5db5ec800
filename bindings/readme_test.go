package bindings_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/stubs"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func TestTheDeclarationBecomesWhatTheReadmeSays(t *testing.T) {
	readme, _ := os.ReadFile("../README.md")
	quotedIn := func(row string) (quotes []string) {
		line := regexp.MustCompile(`(?m)^\| ` + row + ` \|.*`).Find(readme)
		for _, quote := range regexp.MustCompile("`([^`]+)`").FindAllSubmatch(line, -1) {
			quotes = append(quotes, string(quote[1]))
		}
		if quotes == nil {
			t.Fatalf("the README has no row %q", row)
		}
		return quotes
	}
	for row, engine := range map[string]script.Engine{"a Lua function": luavm.Engine(),
		"a JavaScript function": jsvm.Engine()} {
		vm, err := script.New(engine, script.Config{Modules: []bindings.Module{words}})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := vm.Eval(t.Context(), quotedIn(row)[0]); got != true {
			t.Errorf("%s gives %v, %v", row, got, err)
		}
		_ = vm.Close()
	}

	folder := t.TempDir()
	topics, err := stubs.Topics(stubs.Lua, words)
	if err != nil || stubs.Write(folder, words) != nil {
		t.Fatal("the module cannot be described:", err)
	}
	var described strings.Builder
	_ = filepath.WalkDir(folder, func(path string, _ os.DirEntry, _ error) error {
		stub, _ := os.ReadFile(path)
		_, err := described.Write(stub)
		return err
	})
	for _, quote := range quotedIn("editor types") {
		if !strings.Contains(described.String(), quote) {
			t.Errorf("the stubs lack %q:\n%s", quote, &described)
		}
	}
	if help := quotedIn("help")[0]; !slices.ContainsFunc(topics,
		func(topic stubs.Topic) bool { return topic.Doc == help }) {
		t.Errorf("no topic says %q", help)
	}
}
