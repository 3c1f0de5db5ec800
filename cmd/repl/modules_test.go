package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// program is a folder of files, whose entry is the one named main, and what comes of running it.
type program struct {
	name  string
	files map[string]string
	// stderr is a part of the error, with which the status is 1.
	stdout, stderr string
	// beyondNode says that Node's own result differs or does not exist.
	beyondNode bool
}

func hasNode20() bool {
	version, err := exec.Command("node", "--version").Output()
	return err == nil && strings.HasPrefix(string(version), "v20.")
}

// checkPrograms also holds the expected results against Node, if it is installed.
func checkPrograms(t *testing.T, programs ...program) {
	withNode := !testing.Short() && hasNode20()
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			writeScripts(t, p.files)
			want := invocation{stdout: p.stdout, stderr: p.stderr}
			if p.stderr != "" {
				want.status = 1
			}
			for name := range p.files {
				if strings.HasPrefix(name, "main.") {
					want.args = words(name)
				}
			}
			check(t, want)
			if !withNode || p.beyondNode {
				return
			}
			node := exec.Command("node", want.args...)
			if got, _ := node.Output(); string(got) != want.stdout || node.ProcessState.ExitCode() != want.status {
				t.Errorf("Node prints %q, with status %d", got, node.ProcessState.ExitCode())
			}
		})
	}
}

type tree = map[string]string

func TestMainGuard(t *testing.T) {
	writeScripts(t, tree{
		"app/guard.mjs": `import {fileURLToPath, pathToFileURL} from "node:url"; import {realpathSync} from "node:fs"
			const self = fileURLToPath(import.meta.url), named = process.argv[1]
			console.log(named === self, import.meta.url === pathToFileURL(named).href, realpathSync(named) === self,
				process.argv.slice(2).join())`,
		"app/guard.cjs": `console.log(require.main === module, require("fs").realpathSync(process.argv[1]) === __filename,
			require("./part.cjs"))`,
		"app/part.cjs": `module.exports = require.main === module`,
		"app/name.lua": `print(arg[0])`,
	})
	for link, target := range map[string]string{
		"link.mjs": "app/guard.mjs", "app/beside.mjs": "guard.mjs", "link.cjs": "app/guard.cjs", "folder": "app",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for _, flags := range [][]string{nil, {"--timeout", "1m"}, {"--sandbox", "."}} {
		check(t,
			invocation{args: append(flags, "./app/../app/guard.mjs", "a"), stdout: "true true true a\n"},
			// Node does not follow the link in argv either.
			invocation{args: append(flags, "link.mjs"), stdout: "false false true \n"},
			invocation{args: append(flags, "app/beside.mjs"), stdout: "false false true \n"},
			invocation{args: append(flags, "app/guard.cjs"), stdout: "true true false\n"},
			invocation{args: append(flags, "link.cjs"), stdout: "true true false\n"},
			invocation{args: append(flags, "app/name.lua"), stdout: "app/name.lua\n"},
		)
	}
	t.Chdir("folder") // this also sets PWD to a path through the link
	check(t, invocation{args: words("guard.mjs"), stdout: "true true true \n"})
}

func TestMissingImports(t *testing.T) {
	const config, noisy = `console.log("config"); export const dryRun = true`, `console.log("ran")`
	missing := func(name, main, stderr string) program {
		return program{name: name, stderr: stderr, files: tree{
			"main.mjs": main, "config.mjs": config, "noisy.mjs": noisy, "star.mjs": `export * from "./config.mjs"`,
			"passes.mjs": `export {wet as dry} from "./config.mjs"`, "quiet.cjs": `exports.dryRun = true`,
			"other.mjs": `export const dryRun = 1`, "both.mjs": `export * from "./config.mjs"; export * from "./other.mjs"`,
			"old.mjs": `export * from "./quiet.cjs"`, "loop.mjs": `export {x} from "./loop.mjs"`,
			"function.cjs": `module.exports = function f() {}`,
		}}
	}
	ours := func(p program) program {
		p.beyondNode = true
		return p
	}
	checkPrograms(t,
		missing("used", "import './noisy.mjs'\nimport { DRY_RUN } from './config.mjs'\nconsole.log(DRY_RUN)",
			`main.mjs:2:10: SyntaxError: the module "./config.mjs" has no export named "DRY_RUN"; did you mean "dryRun"?`),
		missing("unused", `import {dryRun, /* é */ x as y} from './config.mjs'`, "main.mjs:1:25: SyntaxError"),
		missing("with await", `import {x} from './config.mjs'; await 0`, "main.mjs:1:9: SyntaxError"),
		missing("minified", `console.log(1);import{"a b"as c}from"./config.mjs"`, `has no export named "a b"`),
		missing("default", `import config from './config.mjs'`, `main.mjs:1:8: SyntaxError`),
		missing("default of nothing", `import x from './noisy.mjs'`, `has no export named "default"`),
		missing("default through a star", `import x, * as all from './star.mjs'`, `has no export named "default"`),
		missing("through a star", `import {x} from './star.mjs'`, `has no export named "x"`),
		missing("re-export", `import './passes.mjs'`, `passes.mjs:1:9: SyntaxError`),
		missing("circular re-export", `import './loop.mjs'`, `loop.mjs:1:9: SyntaxError`),
		missing("ambiguous", `import {dryRun} from './both.mjs'`, `from more than one "export *"`),
		missing("CommonJS", `import {DRY_RUN} from './quiet.cjs'; console.log(1)`, `did you mean "dryRun"?`),
		missing("CommonJS through a star", `import {x} from './old.mjs'; console.log(1)`, `has no export named "x"`),
		missing("what all functions have", `import {name} from './function.cjs'`, `has no export named "name"`),
		missing("Node's module", `import './noisy.mjs'; import {readFileSyn} from 'node:fs'`, `did you mean "readFileSync"?`),
		missing("a missing file", `import './noisy.mjs'; import './none.mjs'`, `main.mjs:1:30`),
		ours(missing("our module", `import './noisy.mjs'; import {trimm} from 'sennit/text'`, `did you mean "trim"?`)),
		ours(missing("our root", `import {nothing} from 'sennit'`, `has no export named "nothing"`)),
		program{name: "caught", stdout: "SyntaxError true\nSyntaxError true\nconfig\ntrue\n", files: tree{
			"main.mjs": `for (const _ of [1, 2])
					await import("./bad.mjs").catch(e => console.log(e.name, e instanceof SyntaxError))
				console.log((await import("./config.mjs")).dryRun)`,
			"bad.mjs": `import {x} from "./config.mjs"`, "config.mjs": config,
		}},
		program{name: "CommonJS behind a cycle", stderr: `b.mjs:1:9: SyntaxError`, files: tree{
			"main.mjs": `import "./a.mjs"; console.log("went on")`, "c.cjs": `exports.y = 1`,
			"a.mjs": `import "./b.mjs"; export * from "./c.cjs"`, "b.mjs": `import {x} from "./a.mjs"`,
		}},
		program{name: "names that Node allows", stdout: "undefined undefined 1 1\n", files: tree{
			"main.mjs": `import {later, none} from "./a.cjs"; import {Dir, createReadStream} from "fs"
				import {é, "a b" as c} from "./b.mjs"; console.log(later, none, é, c)`,
			"a.cjs": `if (false) exports.later = 1; exports.none = undefined`,
			"b.mjs": `export const é = 1; export {é as "a b"}`,
		}},
	)
}

func TestTypeScriptImports(t *testing.T) {
	with := func(main string) tree {
		return tree{
			"main.ts":  main,
			"types.ts": `export interface T {}; export type U = 1; export default interface D {}`,
			"value.ts": `export const v = 1; export type V = 1`,
			"index.ts": `export {T, default} from "./types"; export type {U} from "./types"; export * from "./value"
				import {V} from "./value"; export {V as W}; export {Stats as S, NoSuchType} from "fs"`,
			"passes.ts": `import {T} from "./types"; export default T`,
			"old.ts":    `import path = require("path"); import {v} from "./value"; export = {sep: path.sep.length, v}`,
		}
	}
	checkPrograms(t,
		program{name: "types", beyondNode: true, stdout: "1 S,v 1 1 1\n", files: with(`
			import D, {T, type U, v, W} from "./index"; import * as all from "./index"; import "./passes"
			import old, {sep} from "./old"
			const t: T | U | W | D | import("./types").T = v, same = <X>(x: X) => x
			import("./value").then(m => console.log(t, Object.keys(all).filter(k => k < "N" || k > "O").join(), old.v, sep,
				same<import("./types").U>(m.v)))`)},
		program{name: "a misspelt value", beyondNode: true, files: with(`import {T, w} from "./index"; console.log(w as T)`),
			stderr: `main.ts:1:12: SyntaxError: the module "./index" has no export named "w"`},
		program{name: "a type as a value", beyondNode: true, files: with(`import {T} from "./index"; console.log(T)`),
			stderr: `has no export named "T"`},
		program{name: "a re-export from Node", beyondNode: true, stderr: `has no export named "NoSuchType"`,
			files: with(`import {NoSuchType} from "./index"; console.log(NoSuchType)`)},
	)
}

func TestModuleCycles(t *testing.T) {
	barrel := func(name, label, stdout string) program {
		return program{name: name, stdout: stdout, files: tree{
			"main.mjs":  `import {label} from "./index.mjs"; console.log(label("ok"))`,
			"index.mjs": `export * from "./label.mjs"; export * from "./upper.mjs"; export * from "./old.cjs"`,
			"label.mjs": label, "old.cjs": `exports.mark = "!"`,
			"upper.mjs": `import {sep} from "node:path"
				export function upper(s) { const f = () => s.toUpperCase(); return f().repeat(sep.length) }
				export const late = 1`,
		}}
	}
	checkPrograms(t,
		barrel("namespace", `import * as lib from "./index.mjs"; export const label = s => lib.upper(s) + lib.mark`, "OK!\n"),
		barrel("named", `import {upper, mark} from "./index.mjs"; export const label = s => upper(s) + mark`, "OK!\n"),
		barrel("hoisted", `import {upper} from "./index.mjs"; const a = upper("a"); export const label = s => a + s`,
			"Aok\n"),
		barrel("too early", `import {late} from "./index.mjs"; try { late } catch (e) { console.log(e.name) }
			export const label = () => late`, "ReferenceError\n1\n"),
		program{name: "default too early", stdout: "ReferenceError\n", files: tree{
			"main.mjs": `import "./a.mjs"; export default 1 + 1`,
			"a.mjs":    `import d from "./main.mjs"; try { console.log(d) } catch (e) { console.log(e.name) }`,
		}},
		program{name: "order", stdout: "c\nb\nd\nmain undefined\n", files: tree{
			"main.mjs": `console.log("main", this); import "./b.mjs"; import "./d.cjs"; import "./c.mjs"`,
			"b.mjs":    `console.log("b"); import "./c.mjs"`, "c.mjs": `import "./b.mjs"; console.log("c")`,
			"d.cjs": `console.log("d")`,
		}},
		program{name: "stars in a ring", stdout: "a,b,c,same a,b,c,same c 0\n", files: tree{
			"main.mjs": `import * as a from "./a.mjs"; import * as c from "./c.mjs"; import * as d from "./d.mjs"
				console.log(Object.keys(a).join(), Object.keys(c).join(), c.c, "c" in d ? 1 : d.same)`,
			"a.mjs": `export * from "./b.mjs"; export const a = 1, same = 0`,
			"b.mjs": `export * from "./c.mjs"; export const b = 1; export default 1`,
			"c.mjs": `export * from "./a.mjs"; export const c = "c"`,
			"d.mjs": `export * from "./a.mjs"; export * from "./e.mjs"`,
			"e.mjs": `export {same} from "./a.mjs"; export const c = 2`,
		}},
		program{name: "one namespace by two ways", stdout: "default\n", files: tree{
			"main.mjs": `import {c} from "./both.mjs"; console.log(c.default.name)`,
			"both.mjs": `export * from "./a.mjs"; export * from "./b.mjs"`,
			"a.mjs":    `export * as c from "./c.mjs"`, "b.mjs": `export * from "./a.mjs"`,
			"c.mjs": `export default function () {}`,
		}},
		program{name: "a failure fails the whole cycle", stdout: "b\na\na\n", files: tree{
			"main.mjs": `for (const name of ["./a.mjs", "./b.mjs"]) await import(name).catch(e => console.log(e.message))`,
			"a.mjs":    `import "./b.mjs"; throw new Error("a")`, "b.mjs": `import "./a.mjs"; console.log("b")`,
		}},
	)
}

func TestModuleIdentity(t *testing.T) {
	with := func(name, main, stdout string) program {
		return program{name: name, stdout: stdout, files: tree{
			"main.mjs": main, "data.json": `{"k": 1}`, "a b.mjs": `export default "space"`,
			"count.mjs":  `export const n = globalThis.runs = (globalThis.runs ?? 0) + 1, url = import.meta.url`,
			"count.cjs":  `exports.n = globalThis.runs = (globalThis.runs ?? 0) + 1; exports.bump = 1`,
			"throws.mjs": `console.log("runs"); throw new Error("x")`, "throws.cjs": `console.log("runs"); throw new Error("x")`,
			"chosen.mjs": `const f = 5; export {f as "module.exports"}`,
		}}
	}
	checkPrograms(t,
		with("query", `import {n} from "./count.mjs?v=1"
			const get = async s => (await import(s)).n, url = new URL("count.mjs?u", import.meta.url)
			console.log(n, await get("./count.mjs?v=2"), await get("./count.mjs?v=1"), await get("./count.mjs"),
				await get("./count.mjs#f"), (await import(url)).url === url.href, await get("./count.cjs?a"),
				await get("./count.cjs?b"), (await import("./a%20b.mjs")).default)`, "1 2 1 3 4 true 6 6 space\n"),
		with("one namespace", `import * as a from "./count.mjs"; import * as b from "./count.mjs"
			import * as c from "./count.cjs"; import * as fs from "fs"; import {createRequire} from "module"
			const require = createRequire(import.meta.url)
			console.log(a === b, a === await import("./count.mjs"), c === await import("./count.cjs"),
				fs === await import("node:fs"), a === require("./count.mjs"), require("./chosen.mjs"))
			console.log(Object.keys(c).join(), Object.getPrototypeOf(a), a[Symbol.toStringTag], Object.isExtensible(a))
			console.log(await import("./a b.mjs"))`, "true true true true true 5\nbump,default,n null Module false\n"+
			"[Module: null prototype] { default: 'space' }\n"),
		with("a failure is kept", `for (const name of ["./throws.mjs", "./throws.cjs"]) {
				const get = () => import(name).catch(e => e)
				console.log(await get() === await get())
			}`, "runs\ntrue\nruns\ntrue\n"),
		with("attributes", `const get = (name, attributes) => import(name, {with: attributes}).then(Object.keys, e => e.code)
			console.log(await get("./throws.mjs", {type: "json"}), await get("./throws.cjs", {type: "json"}))
			console.log(await get("./data.json", {type: "css"}), await get("./data.json", {type: "json"}))
			console.log(await get("./data.json?v", {type: "json", a: "b"}))`,
			"ERR_IMPORT_ASSERTION_TYPE_FAILED ERR_IMPORT_ASSERTION_TYPE_FAILED\n"+
				"ERR_IMPORT_ASSERTION_TYPE_UNSUPPORTED [ 'default' ]\nERR_IMPORT_ATTRIBUTE_UNSUPPORTED\n"),
		program{name: "a bundle", stdout: "1 2\n", files: tree{
			"main.mjs": `import {a} from "./a.cjs"; import {b} from "./b.mjs"; console.log(a, b)`,
			"a.cjs": `var __export = (to, all) => { for (const k in all) to[k] = all[k]() }, __toCommonJS = m => m
				var main_exports = {}; __export(main_exports, {a() { return 1 }}); module.exports = __toCommonJS(main_exports)
				0 && (module.exports = {a}); async function* g() {}`,
			"b.mjs": `var __export = (to, all) => Object.assign(to, all)
				var main_exports = {}; __export(main_exports, {b: 2}); export const {b} = main_exports`,
		}},
		program{name: "lowered syntax", beyondNode: true, stdout: "1 2 3 2\n", files: tree{
			"main.mjs": `import {g, C, use, call} from "./a.ts"
				console.log((await g().next()).value, new C().x, use(), call())`,
			"a.ts": `const same = (c: any) => c; @same export class C { accessor x = 2 }
				export async function* g() { yield await 1; yield* [] }
				export function use() { using r = null; return 3 }
				export const call = () => Object.keys({a: 1, ...{b: require("fs")}}).length; import("fs")`,
		}},
		with("the specifier is read at once", `let name = "./a b.mjs"
			const early = import(name), o = {import(x) { return x + "import(" }}; name = "./none.mjs"
			console.log((await early).default, (await import /* c */ (await "./count.mjs")).n, o.import(1), /import(s)/.source)`,
			"space 1 1import( import(s)\n"),
		program{name: "code as JSON", stderr: `main.mjs:2:15: TypeError: the module "./a.mjs" is not of type "json"`,
			files: tree{
				"main.mjs": "\nimport a from './a.mjs' with {type: 'json'}", "a.mjs": `console.log("runs"); export default 1`,
			}},
	)
}

func TestResolutionOrder(t *testing.T) {
	files := tree{
		"main.cjs": `for (const name of ["./c", "./d", "./e", "./m", "p", "p/", "q", "s"])
				console.log(require("./in/ask")(name))
			Promise.all(["p", "s"].map(name => import(name))).then(all => console.log(all.map(m => m.default).join()))`,
		"in/ask.js": `module.exports = require`,
		"in/c.json": `"c.json"`, "in/m/package.json": `{"main": "lib"}`,
		"node_modules/s/package.json": `{"exports": {"module-sync": "./sync.mjs", "default": "./other.js"}}`,
		"node_modules/s/sync.mjs":     `const name = "sync"; export {name as default, name as "module.exports"}`,
	}
	for _, name := range strings.Fields(`in/c.cjs in/d.ts in/d/index.js in/e/index.cjs in/m/lib.ts in/m/index.js
		node_modules/p.js node_modules/p/index.js in/node_modules/q.cjs node_modules/q/index.js node_modules/s/other.js`) {
		files[name] = `module.exports = "` + name + `"`
	}
	files["in/e/index.json"] = `"e/index.json"`
	checkPrograms(t,
		program{name: "Node's first", files: files, stdout: "c.json\nin/d/index.js\ne/index.json\nin/m/index.js\n" +
			"node_modules/p.js\nnode_modules/p/index.js\nnode_modules/q/index.js\nsync\nnode_modules/p/index.js,sync\n"},
		program{name: "then ours", beyondNode: true, stdout: "cjs ts ts ?\n", files: tree{
			"main.ts": `import c from "./c"; import d from "./d"; import q from "./what?.mjs"
				console.log(require("./only"), c, d, q)`,
			"only.cjs": `module.exports = "cjs"`, "what?.mjs": `export default "?"`,
			"c.ts": `export default "ts"`, "c.json": `1`, "d.ts": `export default "ts"`, "d/index.js": ``,
		}},
	)
}

func TestTopLevelUsingKeepsDeclarations(t *testing.T) {
	const body = `const tell = f => { try { console.log(f()) } catch (e) { console.log(e.name) } }
		function early() { return c }
		tell(early); tell(() => l); tell(() => K); tell(() => r); tell(() => v)
		using r = {[Symbol.dispose]() { console.log("freed") }}
		const c = 1; let l; class K {}; var v
		tell(early); tell(() => eval("c = 2"))`
	const want = "ReferenceError\nReferenceError\nReferenceError\nReferenceError\nundefined\n1\nTypeError\nfreed\n"
	checkPrograms(t,
		program{name: "CommonJS", beyondNode: true, stdout: want, files: tree{"main.js": body}},
		program{name: "with await", beyondNode: true, stdout: want, files: tree{
			"main.ts": strings.Replace(body, "using", "const enum E {a}; await using", 1)}},
		program{name: "imported", beyondNode: true, stdout: "ReferenceError\n" + want + "2 3\n", files: tree{
			"main.mjs": `import d, {e} from "./a.mjs"; console.log(e, d)`,
			"a.mjs":    `export const e = 2; import "./b.mjs"; export default 3;` + body,
			"b.mjs":    `import {e} from "./a.mjs"; try { console.log(e) } catch (e) { console.log(e.name) }`,
		}},
	)
}

func TestMissingSyntaxIsNamed(t *testing.T) {
	checkPrograms(t,
		program{name: "super", beyondNode: true, stderr: "super in an async generator", files: tree{
			"main.js": `class A { f() { return 1 } }; class B extends A { async *g() { yield super.f() } }
				new B().g().next().then(r => console.log(r.value))`}},
	)
}

func TestEnvironment(t *testing.T) {
	t.Setenv("TZ", "UTC")
	checkPrograms(t,
		program{name: "strings", stdout: "[\"8080\",\"undefined\",\"null\",\"1,2\",\"true\"] false\nTypeError\n" +
			"8080 1,2 false\n8080 2 undefined\n8080 8080\n", files: tree{"main.js": `
			const {env} = process
			env.A = 8080; env.B = undefined; env.C = null; Object.assign(env, {D: [1, 2]}); env.GONE = 1; delete env.GONE
			Object.defineProperty(env, "E", {value: true, writable: true, enumerable: true, configurable: true})
			console.log(JSON.stringify([env.A, env.B, env.C, env.D, env.E]), "GONE" in env)
			try { env.F = Symbol() } catch (e) { console.log(e.name) }
			const child = (code, options) => process.stdout.write(require("child_process").execFileSync(process.execPath,
				[...process.release.name === "node" ? [] : ["--js"], "-p", code], options))
			child("[process.env.A, process.env.D, 'GONE' in process.env].join(' ')")
			const heir = Object.create(env); heir.G = 2
			console.log(heir.A, heir.G, env.G)
			console.log(structuredClone(env).A, {...env}.A)`}},
		program{name: "plain data", beyondNode: true, stdout: "1\n", files: tree{"main.js": `
			process.env.A = 1; console.log(JSON.parse(require("sennit/json").encode(process.env)).A)`}},
		program{name: "the same zone", stdout: "5\n", files: tree{"main.js": `
			for (process.env.TZ of ["UTC", "Etc/UTC"]);
			console.log(new Date("2024-03-05T02:00:00Z").getDate())`}},
		program{name: "another zone", beyondNode: true, stderr: "set TZ before the program starts",
			files: tree{"main.js": `process.env.TZ = "America/New_York"; console.log("went on")`}},
	)
}
