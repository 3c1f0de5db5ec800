package stdlib

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

var randomCases = flag.Int("cases", 8000, "how many random calls to compare with lua5.1")

type callGenerator struct{ *rand.Rand }

func (g callGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g callGenerator) join(most int, choices ...string) (text string) {
	for range g.IntN(most + 1) {
		text += g.pick(choices...)
	}
	return text
}

func literal(text string) string {
	quoted := `"`
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted += fmt.Sprintf(`\%03d`, b)
		} else {
			quoted += string(rune(b))
		}
	}
	return quoted + `"`
}

func (g callGenerator) subject() string {
	anyByte := string([]byte{byte(g.IntN(256))})
	if g.IntN(2) == 0 {
		return literal(g.join(10, "a", "a", "b", "c", " "))
	}
	return literal(g.join(10, "a", "b", "A", "1", " ", "(", ")", "]", "-", "^", "%", "\x00", "\r", "\n", `"`, anyByte))
}

func (g callGenerator) pattern(depth int) (source string) {
	for range g.IntN(4) {
		switch kind := g.IntN(12); {
		case kind < 2 && depth < 2:
			source += "(" + g.pattern(depth+1) + ")"
		case kind < 4:
			source += g.pick("()", "%1", "%2", "%0", "%b()", "%baa", "%f[%w]", "%f[%z]", "%f[^a]", "ab",
				"(", ")", "[", "]", "%", "%b", "%f", "^", "$", "*", "-", "\x00")
		case kind < 6:
			source += "[" + g.join(4, "a", "c", "^", "-", "-", "]", "%", "%a", "%S", "0-9", "\xff") + "]" +
				g.join(1, "*", "+", "-", "?")
		default:
			class := "%" + g.pick(strings.Split("acdlpsuwxzACDLPSUWXZh(.", "")...)
			source += g.pick("a", "b", " ", ".", ".", class, class) + g.join(1, "*", "+", "-", "?")
		}
	}
	return source
}

func (g callGenerator) number() string {
	number := float64(g.IntN(2000)-500) / 8
	switch g.IntN(5) {
	case 0:
		return g.pick("0", "1/0", "-1/0", "0.5", "2.5", "1e-5", "0.0001", "99999.95", "2^53", "2^63", "2^64", `"0x10"`,
			`" 1e2 "`)
	case 1:
		number = g.NormFloat64() * math.Pow(10, float64(g.IntN(40)-15))
	case 2:
		number = math.Float64frombits(g.Uint64() &^ (1 << 52))
	}
	return strconv.FormatFloat(number, 'e', -1, 64)
}

func (g callGenerator) format() string {
	verb := g.pick(strings.Split("diuoxXeEffggGcssq%ylF", "")...)
	template := g.join(1, "a", "%%", "\x00") + "%" + g.join(g.IntN(7), "-", "+", " ", "#", "0") +
		g.join(1, "1", "7", "25", "99", "100") + g.join(1, ".", ".0", ".1", ".3", ".17", ".99", ".100") + verb + g.pick("",
		"", "", "|", "%")
	value := g.number()
	switch {
	case verb == "s" || verb == "q":
		value = g.pick(g.subject(), "("+g.subject()+"):rep(20)", "12.5")
	case runtime.GOARCH != "amd64" && strings.Contains("diuoxXc", verb):
		value = strconv.Itoa(g.IntN(1000)) // C leaves other conversions to the processor
	}
	return "string.format(" + literal(template) + ", " + value + g.join(1, ", 1") + ")"
}

func (g callGenerator) call() string {
	subject, position := "("+g.subject()+")", func() string { return ", " + strconv.Itoa(g.IntN(25)-12) }
	source := literal(g.pick("", "", "", "^") + g.pattern(0) + g.pick("", "", "", "$"))
	switch g.IntN(10) {
	case 0:
		return subject + ":find(" + source + g.join(1, position(), position()+", true") + ")"
	case 1:
		return subject + ":match(" + source + g.join(1, position()) + ")"
	case 2:
		return "drain(" + subject + g.pick(":gmatch(", ":gfind(") + source + "))"
	case 3, 4:
		template := literal(g.join(3, "x", "%0", "%1", "%2", "%%", "%"))
		return subject + ":gsub(" + source + ", " + g.pick(template, template, "replace", "replacements") + g.pick("", "",
			position()) + ")"
	case 5:
		return subject + g.pick(":sub(", ":byte(") + position()[2:] + g.join(1, position()) + ")"
	case 6:
		name := g.pick("byte", "char", "find", "format", "gsub", "len", "lower", "match", "rep", "reverse", "sub", "upper")
		arguments := g.join(4, subject+",", subject+",", "nil,", "true,", "{},", "2,", "-1.5,", "300,", `"2",`, `" 0x3 ",`)
		if name == "rep" { // Lua 5.1 ignores the third argument, which here is the separator
			return subject + ":rep(" + g.pick(position()[2:], "", "nil", "{}", "-1.5", `" 0x3 "`) + ")"
		}
		return g.pick("string.", subject+":") + name + "(" + strings.TrimSuffix(arguments, ",") + ")"
	}
	return g.format()
}

func TestStringAgainstLua(t *testing.T) {
	program, err := exec.LookPath("lua5.1")
	if err != nil {
		t.Skip("lua5.1 is not installed")
	}
	calls := []string{
		`("a"):match(("()"):rep(32))`, `("a"):match(("()"):rep(33))`,
		`select("#", ("a"):rep(7997):byte(1, -1))`, `("a"):rep(7998):byte(1, -1)`,
		`(("a"):rep(65535) .. "bc"):find("abc")`, `("ab"):rep(5000):find(("ab"):rep(4096) .. "?(a)")`,
		`("%#g|%#.3g|%g"):format(99999.95, 99.95, 999999.5)`,
		`("  a b  "):match("^%s*(.-)%s*$")`, `(("a"):rep(9000) .. "b"):find(".-b")`, `("b" .. ("a"):rep(9000)):find(".*b")`,
		`("aB"):rep(99):upper(), ("aB"):rep(99):lower(), ("abc"):rep(99):reverse()`,
	}
	for _, c := range stringFaults {
		calls = append(calls, c.expression)
	}
	for g := (callGenerator{rand.New(rand.NewPCG(5, 1))}); len(calls) < *randomCases; {
		calls = append(calls, g.call())
	}
	const separator = "\n--next--\n"
	command := exec.Command(program, "-e", " "+outcomeScript+
		"for line in io.lines() do io.write(outcome(line), "+literal(separator)+") end")
	command.Stdin = strings.NewReader(strings.Join(calls, "\n"))
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		t.Fatal(err, complaint.String())
	}
	L, wants, wrong := repairedState(t, math.MaxInt32), strings.Split(string(output), separator), 0
	for i, call := range calls {
		if got, want := outcome(L, call), tidy(wants[i]); got != want {
			t.Errorf("%s\n got %q\nwant %q", call, got, want)
			if wrong++; wrong == 12 {
				t.FailNow()
			}
		}
	}
}
