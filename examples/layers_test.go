package examples_test

import (
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"
)

// documentedLayers gives the row of each folder in the architecture's table. A bare name after the first is its
// sibling.
func documentedLayers(t *testing.T) map[string]int {
	layers := map[string]int{}
	firstCells := regexp.MustCompile("(?m)^\\| `([^|]*)` \\|")
	for row, cell := range firstCells.FindAllStringSubmatch(unindented(t, "../docs/architecture.md"), -1) {
		names := strings.Split(cell[1], "`, `")
		for _, name := range names {
			layers[path.Join(path.Dir(names[0]), path.Base(name))] = row
		}
	}
	return layers
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	const module = "github.com/sennit/sennit/"
	layers := documentedLayers(t)
	layerOf := func(importPath string) int {
		for folder := strings.TrimPrefix(importPath, module); folder != "."; folder = path.Dir(folder) {
			if row, listed := layers[folder]; listed {
				return row
			}
		}
		t.Fatalf("%s is not in the table", importPath)
		return 0
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) > layerOf(names[0]) {
				t.Errorf("%s imports %s, which is below it in the table", names[0], imported)
			}
		}
	}
}
