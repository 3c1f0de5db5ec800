package main

import "testing"

func TestImportedModulesMayAwait(t *testing.T) {
	const (
		slow = `console.log("slow"); export const n = await new Promise(r => setTimeout(r, 5, 1)); console.log("done")`
		user = `import {n} from "./slow.mjs"; console.log("user"); export const twice = 2 * n`
		bad  = `await 0; throw new Error("late failure")`
	)
	with := func(files tree) tree {
		files["slow.mjs"], files["user.mjs"], files["bad.mjs"] = slow, user, bad
		return files
	}
	checkPrograms(t,
		program{name: "order", stdout: "slow\nplain\njob\ndone\nuser\n2 1\n", files: with(tree{
			"main.mjs": `import "./job.mjs"; import {twice} from "./user.mjs"; import "./plain.mjs"
				import {n} from "./star.mjs"; console.log(twice, n)`,
			"job.mjs":   `Promise.resolve().then(() => console.log("job"))`,
			"plain.mjs": `console.log("plain")`, "star.mjs": `export * from "./slow.mjs"`,
		})},
		program{name: "chain", stdout: "slow\ndone\nuser\n3\n", files: with(tree{
			"main.mjs": `import sum from "./sum.mjs"; console.log(await sum)`,
			"sum.mjs": `import {twice} from "./user.mjs"; let sum = 0
				for await (const n of [1, twice]) sum += n
				export default sum`,
		})},
		program{name: "dynamic", stdout: "slow\ndone\nuser\n2 1 true\n", files: with(tree{
			"main.cjs": `Promise.all([import("./user.mjs"), import("./slow.mjs"), import("./user.mjs")])
				.then(([a, b, c]) => console.log(a.twice, b.n, a === c))`,
		})},
		program{name: "cycle", stdout: "b f\na 1\nmain\n", files: tree{
			"main.mjs": `import "./a.mjs"; console.log("main")`,
			"a.mjs":    `import {b} from "./b.mjs"; export function f() { return "f" }; await 0; console.log("a", b)`,
			"b.mjs":    `import {f} from "./a.mjs"; export const b = await 1; console.log("b", f())`,
		}},
		program{name: "siblings", stdout: "slow\ndone\nuser\ndeep\nbeside\nmain\njob\n", files: with(tree{
			"main.mjs":   `import "./deep.mjs"; import "./beside.mjs"; console.log("main")`,
			"deep.mjs":   `import "./user.mjs"; console.log("deep"); Promise.resolve("job").then(console.log)`,
			"beside.mjs": `import "./slow.mjs"; console.log("beside")`,
		})},
		program{name: "whole cycle", stdout: "b\na\noutside\n", files: tree{
			"main.mjs":    `import "./a.mjs"; import "./outside.mjs"`,
			"a.mjs":       `import "./b.mjs"; await new Promise(r => setTimeout(r, 1)); console.log("a")`,
			"b.mjs":       `import "./a.mjs"; await 0; console.log("b")`,
			"outside.mjs": `import "./b.mjs"; console.log("outside")`,
		}},
		program{name: "failed cycle", stdout: "a fails\na fails\n", files: tree{
			"main.mjs": `for (const name of "ab") await import("./" + name + ".mjs").catch(e => console.log(e.message))`,
			"a.mjs":    `import "./b.mjs"; await 0; throw new Error("a fails")`, "b.mjs": `import "./a.mjs"`,
		}},
		program{name: "failure", stderr: "late failure", files: with(tree{
			"main.mjs": `import "./bad.mjs"; console.log("main")`,
		})},
		program{name: "caught", stdout: "late failure\nlate failure\nlate failure\nearly\nERR_MODULE_NOT_FOUND\n",
			files: with(tree{
				"main.mjs": `for (const name of ["above", "bad", "above", "early", "lost"]) {
					await import("./" + name + ".mjs").catch(e => console.log(e.code ?? e.message)) }`,
				"above.mjs": `import "./bad.mjs"; console.log("above")`,
				"early.mjs": `throw new Error("early"); await 0`, "lost.mjs": `import "none"; await 0`,
			})},
		program{name: "require", stdout: "ERR_REQUIRE_ASYNC_MODULE\nslow\ndone\nuser\n", files: with(tree{
			"main.cjs": `try { require("./user.mjs") } catch (e) { console.log(e.code) }; import("./user.mjs")`,
		})},
		program{name: "never", beyondNode: true, stderr: "can never settle", files: tree{
			"main.mjs": `import "./a.mjs"; console.log("main")`, "a.mjs": `await new Promise(() => {})`,
		}},
	)
}

func TestATimeoutStraightAfterTheImportsHasALine(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "main.mjs", "\nimport 'sennit/files'; for (;;);")
	check(t, invocation{args: words("--timeout", "300ms", "main.mjs"), stderr: "main.mjs:2:", status: statusLimit})
}
