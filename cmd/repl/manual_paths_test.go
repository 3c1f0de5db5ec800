package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var temporaryFolder = regexp.MustCompile(`[^\s"']*sennit-[A-Z2-7]{26}`)

// hideMachinePaths gives the working folder and temporary folders the same names in every run.
func hideMachinePaths(t *testing.T, shown string) string {
	current, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := filepath.EvalSymlinks(current)
	if err != nil {
		t.Fatal(err)
	}
	shown = strings.NewReplacer(resolved, "/home/me", current, "/home/me").Replace(shown)
	return temporaryFolder.ReplaceAllString(shown, "/tmp/sennit-RANDOM")
}
