package main

import (
	"strings"
	"testing"
)

func TestAdviceNamesOnlyWhatTheCommandLineHas(t *testing.T) {
	enterSamples(t)
	writeFile(t, "wide.csv", "a,b,c\n1,2,3\n")
	for want, args := range map[string][]string{
		"raise --max-line\n": {"stats", "--max-line", "2", "wide.csv"},
		"sennit convert -l":  {"convert", "--from", "klingon", "wide.csv"},
		"given to --sandbox": {"--sandbox", ".", "--js", "-e", `require("../a.js")`},
	} {
		got, _ := command(t, args...).CombinedOutput()
		if !strings.Contains(string(got), want) || strings.Contains(string(got), "`") {
			t.Errorf("%q: got %s", args, got)
		}
	}
}
