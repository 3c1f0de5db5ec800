package node_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/node"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
	"github.com/sennit/sennit/runtime/worker"
)

var engine = jsvm.Engine(jsvm.WithTransform(typescript.Transform), node.Builtins())

func TestMain(m *testing.M) {
	worker.Main(worker.Setup{Engines: []script.Engine{engine}})
	os.Exit(m.Run())
}

// TestModulesAgreeWithNode runs each program of testdata/agree in an empty folder, and compares what it prints.
func TestModulesAgreeWithNode(t *testing.T) {
	needNode(t)
	folder, _ := filepath.Abs("testdata/agree")
	paths, _ := filepath.Glob(folder + "/*js")
	if len(paths) == 0 {
		t.Fatal("there are no programs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			reference := exec.Command("node", path)
			reference.Dir, reference.Stderr = t.TempDir(), t.Output()
			want, err := reference.Output()
			source, _ := os.ReadFile(path)
			if err != nil || len(want) == 0 {
				t.Fatalf("node printed %q, and then %v", want, err)
			}
			for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
				t.Chdir(t.TempDir())
				compare(t, run(t, e, path, string(source)), string(want))
			}
		})
	}
}

func run(t *testing.T, e script.Engine, path, source string) string {
	var printed strings.Builder
	vm, err := script.New(e, script.Config{
		Modules: std.Modules(std.AllFiles(), std.AllPrograms()), Trusted: true, Exit: true,
		Args: []string{path}, Stdout: &printed, Stderr: t.Output(),
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	if err := vm.Run(t.Context(), path, source); err != nil {
		t.Error(script.AsError(err).Report())
	}
	return printed.String()
}

func compare(t *testing.T, got, want string) {
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i, differences := 0, 0; i < min(len(gotLines), len(wantLines)) && differences < 20; i++ {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d:\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
			differences++
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Errorf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
}
