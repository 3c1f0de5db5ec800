package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// bench is one run: its settings, and the results so far.
type bench struct {
	root, testdata, scratch, peers, corpus string
	rounds, convertBytes, shortLines       int
	records, constants, calls              int
	// jobSize, if set, replaces the size of every job's inputs, so that a test is quick.
	jobSize int
	results
}

// missing says what a work needs and lacks. Its rows are skipped.
type missing string

func (m missing) Error() string { return string(m) }

func (b *bench) measure(w work) error {
	err := w.run(b)
	if reason, ok := errors.AsType[missing](err); ok {
		b.notes = append(b.notes, fmt.Sprintf("Skipped %s: %s.", w.name, reason))
	} else if err != nil {
		return fmt.Errorf("%s: %w", w.name, err)
	}
	return nil
}

func moduleRoot() (string, error) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/sennit/sennit").Output()
	if err != nil {
		return "", fmt.Errorf("cannot find Sennit's source; run this inside the repository: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// build compiles a package of the repository, once, and returns the program's path.
func (b *bench) build(pkg, tags string) (string, error) {
	program := filepath.Join(b.scratch, filepath.Base(pkg)+tags)
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	if out, err := exec.Command("go", "build", "-C", b.root, "-tags", tags, "-o", program,
		pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	return program, nil
}

func (b *bench) sennit() (string, error) { return b.build("./cmd/repl", "") }

func (b *bench) kernels(tags string) (string, error) {
	return b.build("./internal/benchmark/embedded", tags)
}

func (b *bench) script(name string) string {
	return filepath.Join(b.root, "internal", "benchmark", "scripts", name)
}

func (b *bench) peer(name string) (string, error) {
	path, err := filepath.Abs(filepath.Join(b.peers, name))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); b.peers == "" || err != nil {
		return "", missing("no `" + name + "`; run `internal/benchmark/peers/setup DIR` and pass `-peers DIR`")
	}
	return path, nil
}

func (b *bench) corpusFiles(folder, suffix string) ([]string, error) {
	var paths []string
	entries, err := os.ReadDir(filepath.Join(b.corpus, folder))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(b.corpus, folder, entry.Name()))
		}
	}
	if b.corpus == "" || err != nil || len(paths) == 0 {
		return nil, missing("no `" + folder + "/*" + suffix + "`; pass `-corpus DIR`")
	}
	return paths, nil
}

func installed(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", missing("`" + program + "` is not installed")
	}
	return path, nil
}
