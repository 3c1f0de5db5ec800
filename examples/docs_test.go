package examples_test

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

func TestTheEmbeddingPageQuotesCodeThatRuns(t *testing.T) {
	var code strings.Builder
	for _, pattern := range []string{"*/*.go", "../*/example_test.go", "../*/*/example_test.go"} {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			code.WriteString(unindented(t, path))
		}
	}
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(unindented(t, "../docs/embedding.md"), -1)
	if len(snippets) == 0 {
		t.Fatal("the page has no Go snippets")
	}
	for _, snippet := range snippets {
		if !strings.Contains(code.String(), snippet[1]) {
			t.Errorf("no example contains:\n%s", snippet[1])
		}
	}
}
