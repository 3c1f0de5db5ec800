package tensors_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The expected output comes from NumPy: testdata/expected.py writes it.
func TestExamplesAgreeWithNumPy(t *testing.T) {
	sennit := filepath.Join(t.TempDir(), "sennit.exe")
	if out, err := exec.Command("go", "build", "-o", sennit, "../../cmd/repl").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, script := range []string{"analogies.lua", "split.js", "attention.lua"} {
		want, err := os.ReadFile(filepath.Join("testdata", strings.TrimSuffix(script, filepath.Ext(script))+".want"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := exec.Command(sennit, script).CombinedOutput()
		if err != nil || string(got) != string(want) {
			t.Errorf("%s: %v:\n%swant:\n%s", script, err, got, want)
		}
	}
}
