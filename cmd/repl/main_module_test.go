package main

import "testing"

func TestMainGuardInAnyFolder(t *testing.T) {
	const folder = "Bob's app (2)! ~é"
	writeScripts(t, tree{folder + "/guard.mjs": `import {pathToFileURL} from "node:url"
		const self = pathToFileURL(process.argv[1]).href
		console.log(import.meta.url === self, import.meta.resolve("./a (1).js") === new URL("a (1).js", self).href)`})
	check(t,
		invocation{args: []string{folder + "/guard.mjs"}, stdout: "true true\n"},
		invocation{args: []string{"--sandbox", ".", folder + "/guard.mjs"}, stdout: "true true\n"},
	)
}

func TestOlderMainGuards(t *testing.T) {
	const tell = `console.log(process.mainModule === module, module.id === ".", module.path === __dirname);`
	checkPrograms(t, program{name: "CommonJS", stdout: "true true true\nfalse false true\n", files: tree{
		"main.cjs": tell + `require("./part.cjs")`, "part.cjs": tell,
	}})
}

func TestExitCodeStartsUnset(t *testing.T) {
	checkPrograms(t, program{name: "assigned", stdout: "undefined 0 undefined\n", stderr: "failed", files: tree{
		"main.cjs": `const seen = [process.exitCode]
			for (process.exitCode of [0, undefined]) seen.push(process.exitCode)
			console.log(...seen); console.error("failed"); process.exitCode ??= 1`,
	}})
}
