package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// luaMessages are sources with what lua5.1 says of them, which TestMessagesAreLuas confirms.
var luaMessages = map[string]string{
	"function f()\n if x then\n g()\nend\n": "5: 'end' expected (to close 'function' at line 1) near '<eof>'",
	"f = function\n()\n":                    "3: 'end' expected (to close 'function' at line 2) near '<eof>'",
	"t = {a = 1\nb = 2}":                    "2: '}' expected (to close '{' at line 1) near 'b'",
	"f(1\r\n\n\r\rg()":                      "4: ')' expected (to close '(' at line 1) near 'g'",
	"repeat\n":                              "2: 'until' expected (to close 'repeat' at line 1) near '<eof>'",
	"if x = 1 then end":                     "1: 'then' expected near '='",
	"a b":                                   "1: '=' expected near 'b'",
	"for x y":                               "1: '=' or 'in' expected near 'y'",
	"local 1":                               "1: '<name>' expected near '1'",
	"function f(a, 1)":                      "1: <name> or '...' expected near '1'",
	"function f(..., a)":                    "1: ')' expected near ','",
	"a:b c":                                 "1: function arguments expected near 'c'",
	"return 1 x":                            "1: '<eof>' expected near 'x'",
	"a, f() = 1":                            "1: syntax error near '='",
	"x = \x01":                              "1: unexpected symbol near 'char(1)'",
	"x = \x00":                              "1: unexpected symbol",
	"\xffa = 1":                             "1: unexpected symbol near '\xff'",
	`x = 1 "a\tb\0c"`:                       "1: unexpected symbol near '\"a\tb'",
	"x = 1 [=[\na\r\nb]=]":                  "3: unexpected symbol near '[=[a\nb]=]'",
	"s = 'a\\tb\nx = 1":                     "1: unfinished string near ''a\tb'",
	"s = 'abc":                              "1: unfinished string near '<eof>'",
	"s = [[\n":                              "2: unfinished long string near '<eof>'",
	"--[=[ ]]":                              "1: unfinished long comment near '<eof>'",
	"s = [==x":                              "1: invalid long string delimiter near '[=='",
	"x = 0x":                                "1: malformed number near '0x'",
	"x = 0x1p":                              "1: malformed number near '0x1p'",
	"x = 3..2":                              "1: malformed number near '3..2'",

	// The engine's parser accepts all of these.
	"x = 1e ":                                "1: malformed number near '1e'",
	"x = .5.5":                               "1: malformed number near '.5.5'",
	"x = 1or 2":                              "1: malformed number near '1or'",
	`s = "a\256"`:                            `1: escape sequence too large near '"a'`,
	"t = {1,,2}":                             "1: unexpected symbol near ','",
	"(f())":                                  "1: syntax error near '<eof>'",
	"local a, b (f())":                       "1: syntax error near '<eof>'",
	"function g() (f()) end":                 "1: syntax error near 'end'",
	"a = f\n(g)()":                           "2: ambiguous syntax (function call x new statement) near '('",
	"if x then break end":                    "1: no loop to break near 'end'",
	"while x do f(function() break end) end": "1: no loop to break near 'end'",
	"while function() do break end end do end": "1: no loop to break near 'end'",
	"function f() return ... end":              "1: cannot use '...' outside a vararg function near '...'",
}

// verdict returns "ok", or the line and message of the error.
func verdict(source string) string {
	if _, failure := Parse(source, "s"); failure != nil {
		return fmt.Sprintf("%d: %s", failure.Line, failure.Message)
	}
	return "ok"
}

func TestMessages(t *testing.T) {
	for source, want := range luaMessages {
		if got := verdict(source); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestMessagesBeyondLua51(t *testing.T) {
	for source, want := range map[string]string{
		`s = "a\u{110000}"`:    `1: invalid escape sequence near '"a'`,
		`s = "\u{d800}"`:       `1: invalid escape sequence near '"'`,
		`s = "\u{}"`:           `1: invalid escape sequence near '"'`,
		`s = "\u{41"`:          `1: invalid escape sequence near '"'`,
		"s = 'a\\z\n\n b' = 1": "3: unexpected symbol near '='",
		"x = 0x.p1":            "1: malformed number near '0x.p1'",
		"::a b":                "1: '::' expected near 'b'",
		"x = 1 '" + strings.Repeat("é", 500) + "'": "1: unexpected symbol near ''" + strings.Repeat("é", 99) + "...'",
	} {
		if got := verdict(source); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestHints(t *testing.T) {
	for source, want := range map[string]string{
		"x = a // b":                      "math.floor(a / b)",
		"x = 1\n  // note":                "'--'",
		"// note":                         "'--'",
		"f(a & b)":                        "bit.band(a, b)",
		"x = a | b":                       "bit.bor(a, b)",
		"if a ~ b then end":               "bit.bxor(a, b)",
		"x = ~a":                          "bit.bnot(a)",
		"x = a << 1":                      "bit.lshift(a, n)",
		"x = {a >> 1}":                    "bit.rshift(a, n)",
		"local x <const> = 1":             "leave out <const>",
		"local a, f < close > = g()":      "leave out <close>",
		"if a != b then end":              "'~='",
		"if !a then end":                  "'not'",
		"x = a && b":                      "'and'",
		"x = a || b":                      "'or'",
		"t[1] += 1":                       "a = a + b",
		"s ..= 'x'":                       "a = a .. b",
		"while x do continue end":         "goto continue",
		"while x do continue\n f() end":   "goto continue",
		"return x += 1":                   "a = a + b",
		"return s ..= 'x'":                "a = a .. b",
		"while x do break f() end":        "do break end",
		"while x do break; ::on:: end":    "do break end",
		"while x do break":                "",
		"while x do break 2 end":          "",
		"do return; f() end":              "",
		"x = a === b":                     "",
		"x = a ~== b":                     "",
		"x = a + = b":                     "",
		"x = a / / b":                     "",
		"x ~= 1":                          "",
		"x = = 1 -- a // b":               "",
		"x = 1 '&'":                       "",
		"continue 1":                      "",
		"f(a, continue\nx = 1":            "",
		"if x then y = t.continue\nuntil": "",
	} {
		got := verdict(source)
		if _, advice, _ := strings.Cut(got, hintLead); got == "ok" || !strings.Contains(advice, want) || want == "" && advice != "" {
			t.Errorf("%q: got %q, want a hint of %q", source, got, want)
		}
	}
}

func TestColumnsAndUnfinishedSources(t *testing.T) {
	for source, want := range map[string]Error{
		"s = 'é' = 1":           {Line: 1, Column: 9},
		"x = 1\r  y = = 2":      {Line: 2, Column: 7},
		`s = "\x41", 0x1p4 end`: {Line: 1, Column: 19},
		"s = 'abc\n":            {Line: 1, Column: 5},
		"x = 1 [[\n]]":          {Line: 2},
		"s = 'abc":              {Line: 1},
		"s = 'a\\z b":           {Line: 1},
		"break":                 {Line: 1},
		"s = 'abc\\":            {Line: 1, Incomplete: true},
		"s = 'abc\\z ":          {Line: 1, Incomplete: true},
		"s = 'abc\\\n":          {Line: 2, Incomplete: true},
		"s = 'a\\\nbc":          {Line: 2},
		"s = [[":                {Line: 1, Incomplete: true},
		"--[[":                  {Line: 1, Incomplete: true},
		"x = 1 +":               {Line: 1, Incomplete: true},
		"if x then\n":           {Line: 2, Incomplete: true},
	} {
		_, got := Parse(source, "s")
		if got == nil {
			t.Fatalf("%q was accepted", source)
		}
		if got.Message = ""; *got != want {
			t.Errorf("%q: got %#v, want %#v", source, *got, want)
		}
	}
}

// Each source must give the tree, lines included, that the engine makes of a plainer one.
func TestRespelling(t *testing.T) {
	for source, plain := range map[string]string{
		`s = "\x41\x0a1\x22\x5c\x0d\xFF"`:        `s = "A\n1\"\\\r\255"`,
		`s = '\u{e9}\u{00000041}\u{10FFFF}"'`:    `s = '\195\169A\244\143\191\191"'`,
		"f('a\\z \r\n\n b\\\nc', x)\ny = 1":      "f('ab\\nc'\n\n\n, x)\ny = 1",
		"s = 'a\\z\n'\ry = 1":                    "s = 'a'\n\ny = 1",
		`s = "\xyz\x4\user\q\\x41"`:              `s = "xyzx4userq\092x41"`,
		`s = [[\x41 0x1p4]] -- "\u{`:             `s = "\\x41 0x1p4"`,
		"x = 0x1p4, 0x.8, 0XA.8P-1, 0x1., 0xe+1": "x = 16, 0.5, 5.25, 1, 0xe + 1",
		"x = 0x1p99999, 0x1p-1074, 0x1p-9999":    "x = 1e999, 5e-324, 0",
		"x = 0x1p4..a, 0xA..b":                   "x = 16 .. a, 0xA .. b",
		"x\f=\v1":                                "x = 1",
		"--[==x\ny = 1 --[=":                     "\ny = 1",
		"s = [[a [[b]];;":                        "s = 'a [[b'",
		"t = {f\n(1)}":                           "t = {f(\n1)}",
		"local a\n(f)()":                         "local a\nf()",
	} {
		got, failure := Parse(source, "s")
		want, err := parse.Parse(strings.NewReader(plain), "s")
		if failure != nil || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v, %v\ngot\n%s\nwant\n%s", source, failure, err, parse.Dump(got), parse.Dump(want))
		}
	}
}

func TestGotoIsAKeywordOnlyBeforeALabel(t *testing.T) {
	const source = `local NAME, t = 1, {NAME = "NAME"}
		t.NAME = NAME
		x = t:NAME(NAME)
		function t.NAME.a:NAME(NAME) for NAME = 1, 2 do end for NAME in NAME do end end
		NAME = 2 NAME() goto NAME y = 1 ::NAME:: goto done ::done::`
	got, failure := Parse(strings.ReplaceAll(source, "NAME", "goto"), "s")
	want, err := parse.Parse(strings.NewReader(source), "s")
	if failure != nil || err != nil {
		t.Fatal(failure, err)
	}
	if got, want := parse.Dump(got), strings.ReplaceAll(parse.Dump(want), "NAME", "goto"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnOrdinarySourceIsNeitherCopiedNorRecognised(t *testing.T) {
	source := strings.Repeat(`local function f(a, ...)
		for i = 1, 1e3 do if (a) then break elseif a[i](0xff) then goto on end ::on:: end
		return g(a)(...), "a\tb\65", {1.5, [[x]]; 2} -- note
	end `, 100)
	spelling, doubtful := skim(source)
	if allocations := testing.AllocsPerRun(5, func() { skim(source) }); doubtful || spelling.done > 0 || allocations > 8 {
		t.Errorf("doubtful: %v, bytes respelled: %d, allocations: %v", doubtful, spelling.done, allocations)
	}
}

func TestDeepNesting(t *testing.T) {
	for _, shape := range []struct{ start, open, middle, close string }{
		{"x = ", "(", "1", ")"}, {"x = ", "{", "", "}"}, {"x = ", "f(", "1", ")"}, {"x = ", "t[", "1", "]"},
		{"", "do ", "", " end"}, {"", "if x then else ", "", " end"}, {"", "repeat ", "", " until x"},
		{"", "return function() ", "", " end"}, {"x = ", "not ", "x", ""},
	} {
		nest := func(depth int) string {
			return shape.start + strings.Repeat(shape.open, depth) + shape.middle + strings.Repeat(shape.close, depth)
		}
		if got := verdict(nest(maxNesting)); got != "ok" {
			t.Errorf("%q at the limit: %s", shape.open, got)
		}
		for _, source := range []string{nest(maxNesting + 1), shape.start + strings.Repeat(shape.open, 200_000)} {
			if _, failure := Parse(source, "s"); failure == nil || !failure.TooDeep || failure.Incomplete {
				t.Errorf("%q past the limit: %v", shape.open, failure)
			}
		}
	}
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

var largeSources = map[string]func(count int) string{
	"data": func(n int) string {
		return "return {" + numbered("{id = %d, name = 'item %[1]d', at = %[1]d.5},\n", n) + "}"
	},
	"concat":  func(n int) string { return "return " + numbered("a%d .. ", n) + "t.goto" },
	"elseif":  func(n int) string { return "if x then " + numbered("elseif x == %d then f()\n", n) + "end" },
	"escapes": func(n int) string { return "return {" + numbered(`"\x41%d", 0x%[1]dp1, `, n) + "}" },
	"closers": func(n int) string { return "return [[" + strings.Repeat("]"+strings.Repeat("=", n), 4) + " ]]" },
}

// Each takes well under a second. Work that was quadratic would take minutes.
func TestLargeSources(t *testing.T) {
	for shape, build := range largeSources {
		source, start := build(100_000), time.Now()
		if got := verdict(source); got != "ok" {
			t.Errorf("%s: %s", shape, got)
		}
		if got := verdict(source + " end"); !strings.HasSuffix(got, "'<eof>' expected near 'end'") {
			t.Errorf("%s with an error: %s", shape, got)
		}
		if taken := time.Since(start); taken > time.Minute {
			t.Errorf("%s took %v", shape, taken)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for shape, build := range largeSources {
		for _, count := range []int{10_000, 100_000} {
			source := build(count)
			for part, run := range map[string]func(){
				"whole": func() { _, _ = Parse(source, "s") },
				"skim":  func() { skim(source) },
			} {
				b.Run(fmt.Sprintf("%s/%d/%s", shape, count, part), func(b *testing.B) {
					b.SetBytes(int64(len(source)))
					for b.Loop() {
						run()
					}
				})
			}
		}
	}
}

// checkAgreement holds that the quick path and the recogniser accept the same sources, and that respelling moves no line.
func checkAgreement(t *testing.T, source string) {
	t.Helper()
	chunk, failure := Parse(source, "s")
	if want := recognise(source); !reflect.DeepEqual(failure, want) {
		t.Fatalf("%q: Parse gives %v, and the recogniser %v", source, failure, want)
	}
	if failure != nil {
		return
	}
	s := scanner{source: source + " \nlast()", line: 1}
	for s.token.kind != endOfSource {
		s.next()
	}
	longer, failure := Parse(s.source, "s")
	if failure != nil || len(longer) != len(chunk)+1 {
		return // nothing can follow a return
	}
	if last, ok := longer[len(chunk)].(*ast.FuncCallStmt); !ok || last.Line() != s.line {
		t.Fatalf("%q: a call on line %d has moved to line %d", source, s.line, longer[len(chunk)].Line())
	}
}

func FuzzParse(f *testing.F) {
	for source := range luaMessages {
		f.Add(source)
	}
	for _, source := range programs {
		f.Add(source)
	}
	f.Add("x = 0x1.8p-1, '\\x41\\z\r\n \\u{e9}' goto a ::a:: t.goto = goto;; local y <const> = 1 // 2")
	f.Fuzz(checkAgreement)
}
