package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The expected output comes from NumPy: testdata/tensors/expected.py writes it.
func TestExamplesAgreeWithNumPy(t *testing.T) {
	sennit, wants := buildCommand(t), must(filepath.Abs("testdata/tensors"))
	t.Chdir(filepath.Join(root, "examples/tensors"))
	for _, script := range []string{"analogies.lua", "split.js", "attention.lua", "kmeans.lua"} {
		want, err := os.ReadFile(filepath.Join(wants, strings.TrimSuffix(script, filepath.Ext(script))+".want"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := exec.Command(sennit, script).CombinedOutput()
		if err != nil || string(got) != string(want) {
			t.Errorf("%s: %v:\n%swant:\n%s", script, err, got, want)
		}
	}
}
