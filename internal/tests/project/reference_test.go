package project

import (
	"errors"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/stubs"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/internal/store"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/node"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

const referenceHead = `# Module reference

Generated from the declarations by ` + "`go test ./internal/tests/project -run Reference -update`" + `, which runs each example.
` + "`sennit help NAME`" + ` shows the same. Options and fields are listed in Lua's spelling and types; see the
[scripting guide](scripting.md) for JavaScript's.
`

// engines are set up as the command's are.
var engines = [...]script.Engine{
	stubs.Lua:        luavm.Engine(),
	stubs.JavaScript: jsvm.Engine(jsvm.WithTransform(typescript.Transform), node.Builtins()),
}

// modules are the command's, but that http has a stand-in for the network.
func modules() []bindings.Module {
	return append(std.Modules(std.AllFiles(), std.AllPrograms()), web.Module(&http.Client{Transport: greeter{}}, "*"),
		store.ForCommand())
}

type greeter struct{}

func (greeter) RoundTrip(*http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	_, err := answer.WriteString("Hello")
	return answer.Result(), err
}

var temporaryFolder = regexp.MustCompile(`[^\s"']*sennit-[A-Z2-7]{26}`)

// atPrompt gives what the prompt shows for an entry. The working folder and temporary folders have the same names
// in every run.
func atPrompt(t *testing.T, l stubs.Language, entry string) string {
	enterSamples(t)
	var printed strings.Builder
	vm := must(script.New(engines[l], script.Config{Modules: modules(), ModuleGlobals: true, Stdout: &printed}))
	shown, err := vm.Show(t.Context(), script.Entry{Name: "example", Source: entry, Prompt: true})
	if err := errors.Join(err, vm.Close()); err != nil {
		t.Errorf("%s: %v", entry, err)
	}
	current := must(os.Getwd())
	home := strings.NewReplacer(must(filepath.EvalSymlinks(current)), "/home/me", current, "/home/me")
	return temporaryFolder.ReplaceAllString(home.Replace(printed.String()+shown), "/tmp/sennit-RANDOM")
}

func TestReferenceIsCurrent(t *testing.T) {
	run := func(l stubs.Language, example string) string { return atPrompt(t, l, example) }
	page, path := referenceHead+must(stubs.Markdown(run, modules()...)), filepath.Join(root, "docs/reference.md")
	if *update {
		must(0, os.WriteFile(path, []byte(page), 0o644))
	}
	if string(must(os.ReadFile(path))) != page {
		t.Error("docs/reference.md is stale; run go test ./internal/tests/project -run Reference -update")
	}
	for _, topic := range must(stubs.Topics(stubs.Lua, modules()...)) {
		if topic.Signature != "" && topic.Example == "" {
			t.Errorf("%s has no example", topic.Name)
		}
	}
}

var referenceEntry = regexp.MustCompile(`(?m)^(Lua|JS) .*\n     > (.*)\n((?:     .*\n)*)`)

func TestManualsEntriesAtThePromptShowTheSame(t *testing.T) {
	entries := referenceEntry.FindAllStringSubmatch(pages(*manual)[filepath.Join(*manual, "docs/reference.md")], -1)
	if len(entries) == 0 {
		t.Fatal("no entries were found")
	}
	languages := map[string]stubs.Language{"Lua": stubs.Lua, "JS": stubs.JavaScript}
	for _, entry := range entries {
		got, want := atPrompt(t, languages[entry[1]], entry[2]), entry[3]
		// The page indents what is shown.
		if strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(want), " ") {
			t.Errorf("%s: %s shows:\n%s\nwant:\n%s", entry[1], entry[2], got, want)
		}
	}
}
