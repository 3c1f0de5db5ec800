package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestWildcardsExpandAsOnWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("Set[1]", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.csv", "B.CSV", "-c.csv", "d.txt", "Set[1]/e.csv"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for given, want := range map[string]string{
		"*.csv":          "-c.csv B.CSV a.csv",
		"x[1] - ?.txt":   "x[1] - d.txt",
		"set[1]/*.csv":   "Set[1]/e.csv",
		"a.csv *.absent": `no file matches "*.absent"`,
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		if err := flags.Parse(strings.Fields(given)); err != nil {
			t.Fatal(err)
		}
		err := expandFileArguments(flags)
		got := filepath.ToSlash(strings.Join(flags.Args(), " "))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
