package main

import (
	"os"
	"testing"
)

func TestAPluginRunsAloneWithAStore(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, source := range map[string]string{
		"init.lua": `local store = require("sennit.store"); store.add("n", 1); print(store.add("n", 2))`,
		"index.js": `const store = require("sennit/store"); store.add("n", 1); console.log(store.add("n", 2))`,
	} {
		if err := os.WriteFile(name, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		check(t,
			invocation{args: words(name), stdout: "3\n"},
			invocation{args: words("--sandbox", ".", name), stdout: "3\n"},
		)
	}
}
