package main

import "testing"

func TestImportingAgain(t *testing.T) {
	checkPrograms(t,
		program{name: "a query reads the file anew", stdout: "1\n2\n", files: tree{"main.mjs": `import fs from "fs"
			fs.writeFileSync("a.mjs", "throw 1"); await import("./a.mjs").catch(console.log)
			fs.writeFileSync("a.mjs", "export default 2"); console.log((await import("./a.mjs?v=2")).default)`}},
		program{name: "timers fire meanwhile", stdout: "true\n", files: tree{
			"a.mjs": "",
			"main.mjs": `let fired = false, n = 0; setTimeout(() => fired = true, 1)
				for (const end = Date.now() + 2000; !fired && Date.now() < end; ) await import("./a.mjs?" + n++)
				console.log(fired)`,
		}},
		program{name: "TypeScript heeds the cache", beyondNode: true, stdout: "1 2 3\n4 5 3\n", files: tree{
			"main.js": `require("./a.ts"); for (const name in require.cache) delete require.cache[name]; require("./a.ts")`,
			"a.ts":    `import b from "./b"; import c from "./c"; import d from "./d.mjs"; console.log(b, c, d)`,
			"b.ts":    `export default globalThis.n = (globalThis.n ?? 0) + 1`,
			"c.js":    `module.exports = ++globalThis.n`, "d.mjs": `export default ++globalThis.n`,
		}},
		program{name: "import() in JavaScript does not", stdout: "ran\n", files: tree{
			"main.cjs": `import("./a.cjs").then(() => { delete require.cache[require.resolve("./a.cjs")]; import("./a.cjs") })`,
			"a.cjs":    `console.log("ran")`,
		}},
	)
}

func TestImportsFromCommonJS(t *testing.T) {
	checkPrograms(t,
		program{name: "names that only the text has", stdout: "1 undefined undefined undefined\n", files: tree{
			"main.mjs": `import {a, debug, b} from "./index.cjs"; import {c} from "./star.cjs"; console.log(a, debug, b, c)`,
			"index.cjs": `if (true) module.exports = require("./small.cjs")
				else module.exports = require("./full.cjs")`,
			"small.cjs": `exports.a = 1`, "full.cjs": `exports.debug = 1; module.exports = {a, b: a}`,
			"star.cjs": "const __exportStar = () => {}\n__exportStar(require('./c.cjs'), exports)",
			"c.cjs":    `if (false) exports.c = 1`,
		}},
		program{name: "a name that no text has", stderr: `has no export named "b"`, files: tree{
			"main.mjs": `import {b} from "./a.cjs"`, "a.cjs": `module.exports = require("./b.cjs")`,
			"b.cjs": `const b = 1; module.exports = {a: b, ab: b}; if (false) module.exports = require("./a.cjs")`,
		}},
		program{name: "exports that are replaced later", stdout: "1 1\n", files: tree{
			"main.mjs": `import all, {a, replace} from "./a.cjs"; replace(); console.log(all.a, a)`,
			"a.cjs":    `exports.a = 1; exports.replace = () => { module.exports = {a: 2} }`,
		}},
		program{name: "an instance", beyondNode: true, stdout: "1 1 default,n\n", files: tree{
			"main.ts": `import * as log from "./log"
				import("./promise").then(() => console.log(log.info(), log.level, Object.keys(log).join()))`,
			"log.js":     `module.exports = new class { n = 1; info() { return this.n } get level() { return this.n } }`,
			"promise.js": `module.exports = Promise.resolve()`,
		}},
		program{name: "only types are exported by statements", beyondNode: true, stdout: "1 { a: 1 } 2\n", files: tree{
			"main.ts": `import all, {a} from "./a"; import {b} from "./b"; console.log(a, all, b)`,
			"a.ts":    `export interface T {}; module.exports = {a: 1}`,
			"b.js":    `import "path"; (to => to.b = 2)(exports)`,
		}},
	)
}

func TestImportsRunBeforeEveryVariable(t *testing.T) {
	checkPrograms(t, program{name: "named as the transform's are", stdout: "1\n", files: tree{
		"main.mjs": `import "./fill.mjs"; var __added = Reflect.added; console.log(__added)`, "fill.mjs": `Reflect.added = 1`,
	}})
}
