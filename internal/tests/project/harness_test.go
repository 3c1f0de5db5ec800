// Package project tests the tree as a whole: its layers, its manual and its examples.
package project

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// root is the project's folder.
var root = must(filepath.Abs("../../.."))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// buildCommand builds sennit, and returns its path.
func buildCommand(t *testing.T) string {
	t.Helper()
	sennit := filepath.Join(t.TempDir(), "sennit.exe")
	if out, err := exec.Command("go", "build", "-C", root, "-o", sennit, "./cmd/repl").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return sennit
}
