package main

import "testing"

func writeScripts(t *testing.T, scripts map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range scripts {
		writeFile(t, name, text)
	}
}

func TestJavaScriptModules(t *testing.T) {
	writeScripts(t, map[string]string{
		"cycle.js": "\ufeff#!/usr/bin/env sennit\r\nexports.a = 1\r\nconsole.log(require('./lib/back'), " +
			"require.main === module)\r\nreturn",
		"lib/back.cjs": `module.exports = [require("../cycle").a, require.main === module]`,
		"lib/index.ts": `export enum E { A = 4 }; export let n = 0; export function bump(): void { n++ }; export default "d"`,
		"data.json":    `{"k": 1}`,
		"plain.mjs": `import d, {E} from "./lib/index.js"; import {text} from "sennit"; import data from "./data.json" with {type: "json"}
			const __dirname = import.meta.dirname; console.log(d, E.A, text.trim(" x"), data.k, import.meta.main, (function () { return this })())`,
		"waits.mjs": `import d, {n, bump} from "./lib"; import * as text from "sennit/text"
			export const late = await new Promise(resolve => setTimeout(resolve, 1, "late")); bump()
			async function* two() { yield 1; yield 2 }
			for await (const i of two()) console.log(i)
			{ using held = {[Symbol.dispose]() { console.log("freed") }} }
			console.log(d, n, late, text.trim(" x"), (await import("./lib")).E.A, require("./data.json").k, import.meta.main)`,
		"imports.mjs": `import "./waits.mjs"`,
	})
	check(t,
		invocation{args: words("cycle.js"), stdout: "[ 1, false ] true\n"},
		invocation{args: words("plain.mjs"), stdout: "d 4 x 1 true undefined\n"},
		invocation{args: words("waits.mjs"), stdout: "1\n2\nfreed\nd 1 late x 4 1 true\n"},
		invocation{args: words("imports.mjs"), stdout: "1\n2\nfreed\nd 1 late x 4 1 false\n"},
		invocation{args: words("--js", "-p", `await (Promise.resolve(2))`), stdout: "2\n"},
		invocation{args: words("--js", "-p", `const a = await 1; a`), stdout: "1\n"},
		invocation{args: words("--js", "-p", `require("./data").k`), stdout: "1\n"},
		invocation{args: words("--js", "-e", `import {E} from "./lib"; console.log(await E.A)`), stdout: "4\n"},
	)
}

func TestJavaScriptErrorPositions(t *testing.T) {
	writeScripts(t, map[string]string{
		"first.js": `const é = 1; throw new Error("boom")`,
		"typed.ts": "interface A {\r\n  a: number\r\n}\r\nexport function f(a: A) {\r\n  /* 🪢 */ throw new " +
			"Error('boom')\r\n}\r\n",
		"calls.mjs":   "import {f} from './typed.ts'\nawait 1\nf(\n  1)",
		"stack.ts":    "type A = 1\n\ntry { throw new Error() } catch (e) { console.log(e.stack.includes('stack.ts:3:13')) }",
		"broken.ts":   "let a: number = ;",
		"missing.mjs": "\nimport './nowhere'",
	})
	check(t,
		invocation{args: words("first.js"), stderr: "first.js:1:20: Error: boom\n    1 | const é", status: 1},
		invocation{args: words("--js", "-e", `require("./first")`), stderr: "first.js:1:20: Error: boom", status: 1},
		invocation{args: words("calls.mjs"), stderr: "typed.ts:5:17: Error: boom\n    5 |   /* 🪢 */ throw", status: 1},
		invocation{args: words("calls.mjs"), stderr: "at f (typed.ts:5:17)\n    at calls.mjs:3:", status: 1},
		invocation{args: words("stack.ts"), stdout: "true\n"},
		invocation{args: words("--js", "-e", `require("./broken")`), stderr: "broken.ts:1:17: SyntaxError", status: 1},
		invocation{args: words("missing.mjs"), stderr: "missing.mjs:2:", status: 1},
	)
}

func TestAModuleKeepsTheNamesThatItShadows(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "a.mjs", `class Foo {}; function inner() { class Foo {}; return Foo.name }; console.log(inner())`)
	check(t, invocation{args: words("a.mjs"), stdout: "Foo\n"})
}

func TestJavaScriptEventLoop(t *testing.T) {
	js := func(code string) []string { return words("--js", "-e", code) }
	check(t,
		invocation{args: js(`const say = process.stdout.write
			const twice = (n = 0) => { const every = setInterval(() => { say("5"); if (++n == 2) clearInterval(every) }, 1) }
			clearTimeout(setTimeout(say, 1, "never")); setTimeout(say, 1e6, "never").unref()
			setImmediate(say, "4"); setImmediate(twice); Promise.resolve("2").then(say); queueMicrotask(() => say("3")); process.nextTick(say, "1")`), stdout: "123455"},
		invocation{args: js(`Promise.reject(new Error("lost"))`), stderr: "-e:1:16: Error: lost", status: 1},
		invocation{args: js(`setTimeout(() => { throw new Error("late") }); setTimeout(console.log, 99)`), stderr: "late",
			status: 1},
		invocation{args: js(`await new Promise(() => {})`), stderr: "never settle", status: 1},
		invocation{args: js(`process.exitCode = 4; setTimeout(console.log, 1, "ran")`), stdout: "ran\n", status: 4},
		invocation{args: js(`setTimeout(console.log, 99); await 1; try { process.exit(5) } finally { console.log(1) }`),
			status: 5},
	)
}
