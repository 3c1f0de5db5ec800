package jsvm_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// Package node compares the flags d and v with Node. These are the cases in which Node 20 differs from ECMA-262.
func TestTheFlagVFollowsTheSpecification(t *testing.T) {
	vm := start(t, script.Config{})
	run(t, vm, `class Sub extends RegExp {}`)
	for source, want := range map[string]string{
		// An empty match steps over a whole code point.
		`[RegExp, Sub].map(R => "😀a".replace(new R("", "gv"), "-")).join()`:                       "-😀-a-,-😀-a-",
		`[RegExp, Sub].map(R => "😀a".match(new R("", "gv")).length).join()`:                       "3,3",
		`[RegExp, Sub].map(R => "😀a".split(new R("", "v")).join("|")).join()`:                     "😀|a,😀|a",
		`[RegExp, Sub].flatMap(R => [..."😀".matchAll(new R("", "gv"))].map(m => m.index)).join()`: "0,2,0,2",
		// Case is folded before a complement, a difference or an intersection.
		`"aA1".match(/\P{Ll}/giv).join()`:                       "1",
		`"aA1".match(/[^\P{Ll}]/giv).join()`:                    "a,A",
		`"aAkK\u212a".match(/[\p{L}--k]/giv).join()`:            "a,A",
		`"aAbB".match(/[[a-b]&&A]/giv).join()`:                  "a,A",
		`"ab AB cd".match(/[\q{aB|Cd}--\q{cD}]/giv).join()`:     "ab,AB",
		`"ſK-".match(/[\W]/giv).join()`:                         "-",
		`"aA1".match(/(?i:\P{Ll})/gv).join()`:                   "1",
		`"aA1".match(/(?-i:\P{Ll})/giv).join()`:                 "A,1",
		`"abc".match(/[[a-c]--\q{c|a}]/gv).join()`:              "b",
		`/^(?:[^x].){2}$/v.test("abcd")`:                        "true",
		`/(?<n>a)|(?<n>b)/dv.exec("b").indices.groups.n.join()`: "0,1",
	} {
		evaluates(t, vm, source, want)
	}
}

func TestTheFlagsAreStillMissingFromGoja(t *testing.T) {
	for _, source := range []string{"/a/d", "/a/v"} {
		evaluates(t, start(t, script.Config{}), "String("+source+")", source)
		if _, err := goja.New().RunString(source); err == nil {
			t.Errorf("goja now accepts %s", source)
		}
	}
}

func TestAnInvalidLiteralIsReportedAsItWasWritten(t *testing.T) {
	vm := start(t, script.Config{})
	fails(t, vm, "\nif (0) /[a-]/v", script.Syntax,
		":2:8: SyntaxError: Invalid regular expression: /[a-]/v: Invalid character in character class")
	fails(t, vm, `/\p{Leter}/v`, script.Syntax, "Invalid property name Leter")
	fails(t, vm, `/(a/d`, script.Syntax, ": (a (")
}

func TestATranslatedPatternKeepsToTheLimits(t *testing.T) {
	vm := start(t, script.Config{})
	for _, source := range []string{
		`RegExp("[".repeat(1e5) + "]".repeat(1e5), "v")`, `RegExp("[^".repeat(4e3) + "]".repeat(4e3), "v")`,
		`RegExp("\\p{RGI_Emoji}".repeat(1e4), "v")`, `RegExp("[" + "\\p{RGI_Emoji}--".repeat(1e4) + "a]", "v")`,
		`RegExp("[a--b]".repeat(1e5), "v")`, `RegExp("a?".repeat(2e5), "d")`,
		`RegExp({toString: () => "a".repeat(2e6)})`, `eval("/" + "[".repeat(6e3) + "]".repeat(6e3) + "/v")`,
	} {
		throwsLimit(t, vm, source)
	}
	fails(t, vm, `RegExp("[".repeat(6e3), "v")`, fault.Limit, "nested more than 5000 deep")
	stops(t, vm, `/^[\q{a|aa}]+$/dv.test("a".repeat(80) + "!")`)
}

func TestTheParametersOfFunctionAreCheckedAndRepaired(t *testing.T) {
	vm := start(t, script.Config{})
	evaluates(t, vm, `Function("a = /a/d", "b = /[b--c]/v", "return [a, b, /c/d].join()")()`, "/a/d,/[b--c]/v,/c/d")
	evaluates(t, vm, `Function("a = /a/d", "return a.flags")()`, "d")
	throwsLimit(t, vm, `Function("a = /" + "(".repeat(6e3) + ")".repeat(6e3) + "/", "")`)
	throwsLimit(t, vm, `Function("a = 1" + "+1".repeat(1e4), "")`)
}

func TestARepairedSourceKeepsItsLoneSurrogates(t *testing.T) {
	vm := start(t, script.Config{})
	evaluates(t, vm, `escape(eval("/a/d, '\ud800😀\udc00'"))`, "%uD800%uD83D%uDE00%uDC00")
	evaluates(t, vm, `["d", "v"].map(flag => Function("return /\ud800/" + flag)().test("\ufffd")).join()`, "false,false")
}
