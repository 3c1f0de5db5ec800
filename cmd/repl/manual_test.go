package main

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/stubs"
	"github.com/sennit/sennit/cmd/repl/internal/prompt"
	"github.com/sennit/sennit/runtime/script"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

var root, _ = filepath.Abs("../..")

// enterSamples moves to a fresh copy of the files that the manual's examples use.
func enterSamples(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(
		os.CopyFS(".", os.DirFS(filepath.Join(root, "cmd/repl/testdata/manual"))),
		os.CopyFS("examples/pipelines", os.DirFS(filepath.Join(root, "examples/pipelines"))))
	if err != nil {
		t.Fatal(err)
	}
}

const referenceHead = `# Module reference

Generated from the declarations by ` + "`go test ./cmd/repl -run Reference -update`" + `, which runs each example.
` + "`sennit help NAME`" + ` shows the same. Options and fields are listed in Lua's spelling and types; see the
[scripting guide](scripting.md) for JavaScript's.
`

func TestReferenceIsCurrent(t *testing.T) {
	page, err := stubs.Markdown(func(l stubs.Language, example string) string {
		enterSamples(t)
		var printed strings.Builder
		vm, err := script.New(engines[l], script.Config{Modules: std.Modules(std.AllFiles(), std.AllPrograms()),
			ModuleGlobals: true, Stdout: &printed})
		if err != nil {
			t.Fatal(err)
		}
		shown, err := vm.Show(t.Context(), script.Entry{Name: "example", Source: example, Prompt: true})
		if err := errors.Join(err, vm.Close()); err != nil {
			t.Errorf("%s: %v", example, err)
		}
		return hideMachinePaths(t, printed.String()+shown)
	}, std.Modules()...)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(root, "docs/reference.md")
	if *update {
		writeFile(t, path, referenceHead+page)
	}
	if stored, _ := os.ReadFile(path); string(stored) != referenceHead+page {
		t.Error("docs/reference.md is stale; run go test ./cmd/repl -run Reference -update")
	}
	for _, topic := range prompt.HelpTopics(stubs.Lua) {
		if topic.Signature != "" && topic.Example == "" {
			t.Errorf("%s has no example", topic.Name)
		}
	}
}

var (
	// A script may be followed by a text block with what it prints.
	scriptBlock  = regexp.MustCompile("(?s)```(lua|js|ts)\n(.*?)```\n(?:\n```text\n(.*?)```)?")
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	shellWord    = regexp.MustCompile(`'[^']*'|\S+`)
	link         = regexp.MustCompile(`\]\(([\w./-]*[./][\w./-]*)(?:#[\w-]*)?\)`)
)

func TestManualsExamplesRun(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(root, "docs/*.md"))
	ran := 0
	expect := func(page, want string, args ...string) {
		if got, err := command(t, args...).CombinedOutput(); err != nil || want != "" && string(got) != want {
			t.Errorf("%s: %q: %v:\n%s\nwant:\n%s", page, args, err, got, want)
		}
		ran++
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range scriptBlock.FindAllStringSubmatch(string(text), -1) {
			enterSamples(t)
			writeFile(t, "example."+block[1], block[2])
			expect(page, block[3], "example."+block[1])
		}
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			enterSamples(t)
			for _, exchange := range strings.Split(block[1], "$ sennit ")[1:] {
				line, want, _ := strings.Cut(exchange, "\n")
				args := shellWord.FindAllString(line, -1)
				for i := range args {
					args[i] = strings.Trim(args[i], "'")
				}
				expect(page, want, args...)
			}
		}
		for _, target := range link.FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if ran == 0 {
		t.Error("no examples were found")
	}
}
