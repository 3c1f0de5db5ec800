package node_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestEveryExportOfNodeCanBeImported keeps a package loading that imports what we lack and never calls it.
func TestEveryExportOfNodeCanBeImported(t *testing.T) {
	if version, err := exec.Command("node", "--version").Output(); err != nil ||
		!strings.HasPrefix(string(version), "v20.20.") {
		t.Skip("Node 20.20 is not installed")
	}
	top, _ := fs.Glob(os.DirFS("lib"), "*.js")
	below, _ := fs.Glob(os.DirFS("lib"), "*/*.js")
	arguments := []string{"-p", `JSON.stringify(Object.fromEntries(process.argv.slice(1)
		.filter(require("module").isBuiltin).map(name => [name, Object.keys(require(name))])))`}
	for _, file := range append(top, below...) {
		arguments = append(arguments, strings.TrimSuffix(file, ".js"))
	}
	printed, err := exec.Command("node", arguments...).Output()
	var exports map[string][]string
	if err != nil || json.Unmarshal(printed, &exports) != nil || len(exports["fs"]) == 0 {
		t.Fatalf("node printed %q, and then %v", printed, err)
	}
	for module, names := range exports {
		source := ""
		for i, name := range names {
			if name != "_eval" && name != "_print_eval" { // these come of the flag -p
				source += fmt.Sprintf("import {%s as n%d} from 'node:%s'\n", name, i, module)
			}
		}
		if got := run(t, engine, "main.mjs", source+"console.log('ran')"); got != "ran\n" {
			t.Errorf("%s: the script printed %q", module, got)
		}
	}
}
