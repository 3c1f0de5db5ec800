package project

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// .ci/compatible points these flags at the release, whose manual must still hold for this tree.
var (
	manual     = flag.String("manual", root, "the folder that has the README.md, docs and examples to run")
	ownCommand = flag.String("manuals-command", "", "a command whose output counts where the manual shows none")
)

var samples = must(filepath.Abs("testdata/manual"))

// enterSamples moves to a fresh copy of the files that the manual's examples use.
func enterSamples(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(
		os.CopyFS(".", os.DirFS(samples)),
		os.CopyFS("examples/pipelines", os.DirFS(filepath.Join(*manual, "examples/pipelines"))))
	if err != nil {
		t.Fatal(err)
	}
}

// pages gives the text of each page of the manual in folder, by its path.
func pages(folder string) map[string]string {
	texts := map[string]string{}
	for _, path := range append(must(filepath.Glob(filepath.Join(folder, "docs/*.md"))), filepath.Join(folder, "README.md")) {
		texts[path] = string(must(os.ReadFile(path)))
	}
	return texts
}

var (
	// A script may be followed by a text block with what it prints.
	scriptBlock  = regexp.MustCompile("(?s)```(lua|js|ts)\n(.*?)```\n(?:\n```text\n(.*?)```)?")
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	goBlock      = regexp.MustCompile("(?s)```go\n(.*?)```")
	shellWord    = regexp.MustCompile(`'[^']*'|\S+`)
	link         = regexp.MustCompile(`\]\(([\w./-]*[./][\w./-]*)(?:#[\w-]*)?\)`)
)

func TestManualsScriptsAndCommandsRun(t *testing.T) {
	sennit, ran := buildCommand(t), 0
	expect := func(page, want string, args ...string) {
		if got, err := exec.Command(sennit, args...).CombinedOutput(); err != nil || want != "" && string(got) != want {
			t.Errorf("%s: %q: %v:\n%s\nwant:\n%s", page, args, err, got, want)
		}
		ran++
	}
	for page, text := range pages(*manual) {
		for _, block := range scriptBlock.FindAllStringSubmatch(text, -1) {
			name, want := "example."+block[1], block[3]
			enter := func() {
				enterSamples(t)
				must(0, os.WriteFile(name, []byte(block[2]), 0o644))
			}
			if want == "" && *ownCommand != "" {
				enter()
				want = string(must(exec.Command(*ownCommand, name).CombinedOutput()))
			}
			enter()
			expect(page, want, name)
		}
		for _, block := range consoleBlock.FindAllStringSubmatch(text, -1) {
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
	}
	if ran == 0 {
		t.Error("no examples were found")
	}
}

// A Go snippet cannot run alone, so it must be part of an example that does.
func TestGoCodeInTheDocsComesFromExamples(t *testing.T) {
	unindent := strings.NewReplacer("\t", "", "\r", "").Replace
	var code strings.Builder
	for _, pattern := range []string{"examples/*/*.go", "*/example_test.go", "*/*/example_test.go", "bindings/std/text.go"} {
		for _, path := range must(filepath.Glob(filepath.Join(root, pattern))) {
			code.WriteString(unindent(string(must(os.ReadFile(path)))))
		}
	}
	found := 0
	for page, text := range pages(root) {
		for _, snippet := range goBlock.FindAllStringSubmatch(unindent(text), -1) {
			if found++; !strings.Contains(code.String(), snippet[1]) {
				t.Errorf("%s: no example contains:\n%s", page, snippet[1])
			}
		}
	}
	if found == 0 {
		t.Error("no Go snippets were found")
	}
}

func TestLinksInTheDocsLeadToFiles(t *testing.T) {
	for page, text := range pages(root) {
		for _, target := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

// A package that no user is told to import belongs under an internal folder.
func TestEachPublicPackageIsInATableOfImports(t *testing.T) {
	_, table, _ := strings.Cut(pages(root)[filepath.Join(root, "docs/embedding.md")], "| Import ")
	table, _, _ = strings.Cut(table, "\n## ")
	for _, names := range goList(t, "-f", "{{.ImportPath}} {{.Name}}", "./...") {
		public := names[1] != "main" && !strings.Contains(names[0], "/internal/")
		if public && !strings.Contains(table, "`"+strings.TrimPrefix(names[0], module)+"`") {
			t.Errorf("docs/embedding.md does not say what %s is for", names[0])
		}
	}
}
