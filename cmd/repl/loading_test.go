package main

import (
	"os"
	"testing"
)

func TestScriptThroughLink(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "box/app/src/tool.lua", `print(require "sibling", require "near")`)
	writeFile(t, "box/app/src/sibling.lua", `return "sibling"`)
	writeFile(t, "box/app/src/near.lua", `return "hidden"`)
	writeFile(t, "box/bin/near.lua", `return "near"`)
	writeFile(t, "box/app/src/tool.js", `console.log(require("./sibling"), require("../up"))`)
	writeFile(t, "box/app/src/sibling.js", `module.exports = "sibling"`)
	writeFile(t, "box/app/up.js", `module.exports = "up"`)
	writeFile(t, "box/app/src/near.js", `console.log(require("./only"))`)
	writeFile(t, "box/bin/only.js", `module.exports = "only"`)
	for link, target := range map[string]string{
		"box/bin/a.lua": "../app/src/tool.lua", "box/bin/a.js": "../app/src/tool.js",
		"box/bin/b.js": "../app/src/near.js", "outside": "box/bin/a.js",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for _, flags := range [][]string{nil, {"--timeout", "1m"}, {"--sandbox", "box"}} {
		check(t,
			invocation{args: append(flags, "box/bin/a.lua"), stdout: "sibling\tnear\n"},
			invocation{args: append(flags, "box/bin/a.js"), stdout: "sibling up\n"},
			invocation{args: append(flags, "outside"), stdout: "sibling up\n"},
		)
	}
	check(t, invocation{args: words("--sandbox", "box", "box/bin/b.js"), stdout: "only\n"})
}

func TestScriptIsNotItsOwnModule(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "bin/tool.lua", "#!/bin/sennit\nprint((require 'tool'))")
	writeFile(t, "tool/init.lua", `return "library"`)
	writeFile(t, "alone.lua", `require "alone"`)
	writeFile(t, "both.lua", `if ... then return "shared" end print((require "user"))`)
	writeFile(t, "user.lua", `return (require "both")`)
	check(t,
		invocation{args: words("bin/tool.lua"), stdout: "library\n"},
		invocation{args: words("--sandbox", ".", "bin/tool.lua"), stdout: "library\n"},
		invocation{args: words("alone.lua"), stderr: "is the running script", status: statusFailed},
		invocation{args: words("both.lua"), stdout: "shared\n"},
	)
}

func TestFirstLineWithHash(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "m.lua", "\ufeff#[[ note\r\nreturn debug.getinfo(1, 'l').currentline")
	writeFile(t, "main.lua", "# note\nprint(require 'm', dofile 'm.lua', loadfile 'm.lua'(), (loadstring '# note'))")
	check(t,
		invocation{args: words("main.lua"), stdout: "2\t2\t2\tnil\n"},
		invocation{args: words("-e", "#arg"), stderr: "unexpected symbol near '#'", status: statusFailed},
	)
}

func TestBareErrorPrintsNothing(t *testing.T) {
	for _, args := range [][]string{{"-e", "error()"}, {"--timeout", "1m", "-e", "error(nil)"}} {
		cmd := command(t, args...)
		if printed, _ := cmd.CombinedOutput(); len(printed) > 0 || cmd.ProcessState.ExitCode() != statusFailed {
			t.Errorf("sennit %q printed %q, and gave %v", args, printed, cmd.ProcessState)
		}
	}
	check(t, invocation{args: words("-e", "error(false)"), stderr: "raised false", status: statusFailed})
}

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
