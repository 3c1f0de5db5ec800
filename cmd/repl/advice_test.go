package main

import (
	"strings"
	"testing"
)

func TestAdviceNamesOnlyWhatTheCommandLineHas(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "wide.csv", "a,b,c\n1,2,3\n")
	writeFile(t, "short.csv", "a,b\n1,2\n3,4\n5,6\n7,8\n1,2\n3\n1,1\n")
	for want, args := range map[string][]string{
		"raise --max-line\n": {"stats", "--max-line", "2", "wide.csv"},
		"sennit convert -l":  {"convert", "--from", "klingon", "wide.csv"},
		"given to --sandbox": {"--sandbox", ".", "--js", "-e", `require("../a.js")`},
		"mend the line\n":    {"--timeout", "1m", "stats", "short.csv"},
		"sennit: --decimal:": {"--timeout", "1m", "stats", "--decimal", "x", "wide.csv"},
		// These two keep only the text of the module's error.
		"without --sandbox)":  {"--sandbox", ".", "--js", "-e", `require("child_process").execSync("ls")`},
		"without --sandbox\n": {"--sandbox", ".", "-e", `error("no: " .. select(2, pcall(proc.run, {"ls"})))`},
	} {
		got, _ := command(t, args...).CombinedOutput()
		if !strings.Contains(string(got), want) || strings.Contains(string(got), "`") {
			t.Errorf("%q: got %s", args, got)
		}
	}
}
