package node_test

import (
	"encoding/json"
	"fmt"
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
	// The names that begin with _ are Node's own parts, which it has deprecated.
	arguments := []string{"-p", `JSON.stringify(Object.fromEntries([...require("module").builtinModules, "sea", "test",
		"test/reporters"].filter(name => name[0] !== "_").map(name => [name, Object.keys(require("node:" + name))])))`}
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

func TestAnAbsentFunctionThrowsByNameWhenItIsUsed(t *testing.T) {
	got := run(t, engine, "main.js", `
		const net = require("net"), { promisify } = require("util");
		class Tunnel extends net.Socket {}
		const uses = [
			() => new Tunnel(), () => require("http").get(), () => new (require("https").Agent)().createConnection(),
			() => promisify(require("dns").lookup)(), () => require("dns").promises.resolve4(), () => require("v8").serialize(),
			() => new (require("console").Console)({ stdout: process.stdout, colorMode: true }), () => require("node:nothing"),
		];
		(async () => { for (const use of uses) try { await use() } catch (error) { console.log(error.message) } })()`)
	compare(t, got, `net.Socket is not available in Sennit
http.get is not available in Sennit
https.Agent.createConnection is not available in Sennit
dns.lookup is not available in Sennit
dns/promises.resolve4 is not available in Sennit
v8.serialize is not available in Sennit
the option colorMode of Console is not available in Sennit
Node has no module "nothing"; the manual lists those that it has
`)
}
