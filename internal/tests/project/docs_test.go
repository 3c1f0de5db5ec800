package project

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func unindented(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer("\t", "", "\r", "").Replace(string(data))
}

func TestTheDocsQuoteGoCodeThatRuns(t *testing.T) {
	t.Chdir(root)
	var code strings.Builder
	for _, pattern := range []string{"examples/*/*.go", "*/example_test.go", "*/*/example_test.go", "bindings/std/text.go"} {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			code.WriteString(unindented(t, path))
		}
	}
	pages, _ := filepath.Glob("docs/*.md")
	var manual strings.Builder
	for _, page := range append(pages, "README.md") {
		manual.WriteString(unindented(t, page))
	}
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(manual.String(), -1)
	if len(snippets) == 0 {
		t.Fatal("the docs have no Go snippets")
	}
	for _, snippet := range snippets {
		if !strings.Contains(code.String(), snippet[1]) {
			t.Errorf("no example contains:\n%s", snippet[1])
		}
	}
}
