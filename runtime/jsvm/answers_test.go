package jsvm_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/script"
)

func TestDetachingTheResultInsideMapIsSafe(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `const n = 1 << 14, source = new Uint8Array(n)
		let result
		source.constructor = {[Symbol.species]: function (length) { return result = new Uint8Array(length) }}
		source.map((_, i) => { if (i === n - 1) result.buffer.transfer(); return 1 })
		result.length`, "0")
}

func TestAProxyOfAListOfKeysIsObeyed(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `JSON.stringify({user: "ada", password: "secret"}, new Proxy(["user"], {}))`,
		`{"user":"ada"}`)
}

func TestEvaluatedCodeGivesTheStockAnswers(t *testing.T) {
	for _, source := range []string{
		`((x) => eval("var y = x + 1") + ":" + y)(1)`, `eval("'use strict'; var z = 1 + 1; z") + typeof z`,
		`eval("'a'; \"use strict\"; (function () { return this })() + ''")`, `eval("('use strict' + '')")`,
		`eval("#!+\n1 + 1")`, `eval("// +")`, `eval("1 +")`, `eval(1 + 1)`, `eval()`, `eval("'\ud800' + 1").charCodeAt(0)`,
		`(eval => eval("1 + 1"))(String)`, `eval("(function f(a) { return a + 1 })").toString()`,
		`eval("2n ** (1n + 9n) << -(-5000n) >> 5000n")`, `Function("a", "b", "return a ** (b + 1n)")(2n, 70n)`,
		`Function({toString: () => "a"}, ["return a + 1"]).toString()`, `Function("+")`, `Function(Symbol())`,
		`new class extends Function {}("return 1 + 1")()`,
		`Function("p", "with (p) return eval('a + 1')")(new Proxy({a: 1, eval}, {has: () => true}))`,
	} {
		program := `try { String(` + source + `) } catch (e) { String(e) }`
		want, err := goja.New().RunString(program)
		if err != nil {
			t.Fatal(err)
		}
		evaluates(t, start(t, script.Config{}), program, want.String())
	}
}

func TestALoneSurrogateStaysApartFromAnEscapeUnderTheFlagU(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `["\ud83d\\ude00", "\\ud83d\ude00", "[\ud83d\\ude00]", "\\ud83d\\ude00"]
		.map(source => RegExp(source, "u")).map(p => [p.test("😀"), p.test("\ud83d")]).join(" ")`,
		"false,false false,false false,true true,false")
}

func TestAGroupRepeatsOverALongSubject(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `/^"(?:[^"\\]|\\.)*"$/.test('"' + "ab\\n".repeat(1e5) + '"')`, "true")
}

// Each of these takes minutes, and so passes the default deadline, if a failure searches the rest of the subject
// or a match decodes it again.
func TestStickyPatternsTakeLinearTime(t *testing.T) {
	if testing.Short() {
		t.Skip("a subject that is short enough would prove nothing")
	}
	vm := start(t, script.Config{})
	run(t, vm, `function tokens(text, flags, matches) {
		const rules = [/"[^"]*"/, /\s+/, /\w+/, /./].map(rule => RegExp(rule, flags))
		let count = 0
		for (let at = 0; at < text.length; count++)
			at = rules.find(rule => { rule.lastIndex = at; return matches(rule, text) }).lastIndex
		return count
	}`)
	for _, use := range []string{
		`"foo = 12;\n".repeat(2e4), "y", (rule, text) => rule.test(text)`,
		`"foo é 12;\n".repeat(2e4), "y", (rule, text) => rule.exec(text) && /\w/.test("x")`,
		`"foo 😀 12;\n".repeat(2e4), "yu", (rule, text) => text.match(rule)`,
		`"foo é 12;\n".repeat(2e4) + "", "y", (rule, text) => (rule.source.startsWith('"') ?
			text.replace(rule, "").length < text.length : rule.test(text))`,
	} {
		evaluates(t, vm, "tokens("+use+")", "140000")
	}
	evaluates(t, vm, `const long = "é".repeat(2e5); [long.replace(/é*?\d/gy, "").length, long.match(/é*?\d/gy),
		long.search(/é*?\d/y), long.split(new class extends RegExp {}(",")).length].join()`, "200000,,-1,1")
}

func TestASnippetsFunctionIsAGlobalWhileItRuns(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `const n = 1; function two() { return n + 1 } Function("return two()")()`, "2")
}

func TestAReviverMayKeepTheRootsHolder(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `let holder; JSON.parse("2", function () { holder = this })
		JSON.stringify(holder)`, `{"":2}`)
}

func TestATrapMayKeepTheArgumentsOfACall(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `const kept = []
		const spy = new Proxy(function () {}, {apply: (_, __, args) => kept.push(args),
			construct: (_, args) => [kept.push(args)]})
		spy(1, 2); new spy(3, 4); spy(); spy(5, 6); JSON.stringify(kept)`, "[[1,2],[3,4],[],[5,6]]")
}

func TestAReplacedExecIsCalled(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `RegExp.prototype.exec = () => null;
		[/a/.test("a"), "a".match(/a/g), "a".search(/a/), "a".replace(/a/, ""), "bab".split(/a/)].join()`, "false,,-1,a,bab")
}

func TestFindGivesAHoleAsUndefined(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `[[, 1].find(Boolean), [, 1].findIndex(isFinite), [2, ,].findLast(Boolean),
		[1, ,].findLastIndex(isNaN), String([,].find(String)), [,].findIndex(Object.is.bind(null, undefined)),
		[].find.call("abc", function (c, i, list) { return c === this.c && list[i] === c }, {c: "b"})].join()`,
		"1,1,2,1,undefined,0,b")
	defer func() { _ = recover() }()
	_, _ = goja.New().RunString(`[,].find(Boolean)`)
	t.Error("the stock engine no longer needs this repair")
}

func TestAnIndentNeedNotBeASCII(t *testing.T) {
	vm := start(t, script.Config{})
	evaluates(t, vm, `JSON.stringify(["\t", [1]], null, "│$&")`, "[\n│$&\"\\t\",\n│$&[\n│$&│$&1\n│$&]\n]")
	evaluates(t, vm, `JSON.stringify([1], null, "é".repeat(11))`, "[\néééééééééé1\n]")
	evaluates(t, vm, `typeof JSON.stringify(() => {}, null, "é")`, "undefined")
}
