package project

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func readTree(root string) map[string]string {
	tree := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[name] = string(must(os.ReadFile(filepath.Join(root, name))))
		}
		return err
	}))
	return tree
}

func unpack(archive string) map[string]string {
	tree := map[string]string{}
	reader := tar.NewReader(must(gzip.NewReader(strings.NewReader(archive))))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return tree
		}
		tree[must(header, err).Name] = string(must(io.ReadAll(reader)))
	}
}

func TestBothLanguagesDoTheChore(t *testing.T) {
	for _, program := range []string{"tar", "sha256sum"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("this needs " + program)
		}
	}
	work := t.TempDir()
	sennit, source := buildCommand(t), filepath.Join(work, "source")
	t.Chdir(filepath.Join(root, "examples/chore"))
	originals := map[string]string{
		"--help.txt": "\xff\xfeh\x00\xe9\x00\r\x00\n\x00", "a b/deep/é.CSV": "\xef\xbb\xbfx,y\r\n", "two\nlines.md": "",
	}
	converted := map[string]string{"--help.txt": "hé\n", "a b/deep/é.CSV": "x,y\n", "two\nlines.md": ""}
	tree := fstest.MapFS{"photo.png": {Data: []byte("\x89PNG")}, "loop": {Data: []byte("."), Mode: fs.ModeSymlink}}
	for name, content := range originals {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	must(0, os.CopyFS(source, tree))

	var results []map[string]string
	for _, script := range []string{"chore.lua", "chore.ts"} {
		target := filepath.Join(work, script+".out")
		out, err := exec.Command(sennit, script, source, target).CombinedOutput()
		if err != nil || string(out) != "Text files converted and archived: 3\n" {
			t.Fatalf("%s: %v: %s", script, err, out)
		}
		result := readTree(target)
		results = append(results, result)
		if got := readTree(filepath.Join(target, "text")); !maps.Equal(got, converted) {
			t.Errorf("%s converted to %q", script, got)
		}
		if got := unpack(result["originals.tar.gz"]); !maps.Equal(got, originals) {
			t.Errorf("%s archived %q", script, got)
		}
		verify := exec.Command("sha256sum", "--check", "--strict", "SHA256SUMS")
		verify.Dir = target
		if out, err := verify.CombinedOutput(); err != nil || strings.Count(string(out), ": OK") != 4 {
			t.Errorf("%s: sha256sum: %v: %s", script, err, out)
		}
		out, err = exec.Command(sennit, script, source, target).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "exists; name a new folder") {
			t.Errorf("%s did not refuse an existing target: %v: %s", script, err, out)
		}
	}
	if !maps.Equal(results[0], results[1]) {
		t.Errorf("Lua made %q, and TypeScript %q", results[0], results[1])
	}
}
