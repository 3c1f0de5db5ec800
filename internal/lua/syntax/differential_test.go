package syntax

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/gopher-lua/ast"
)

var caseCount = flag.Int("cases", 20000, "how many random sources to compare with lua5.1 and luajit")

// programs use every rule of the grammar between them.
var programs = []string{
	"local a, b = 1, 'two'\nlocal function f(x, ...)\n  return x + #a, ...\nend\nprint(f(a), (f(b)));\n",
	"for i = 1, 10, 2 do\n  if i % 2 == 0 then break elseif not x then y = -i else z() end\nend\n",
	"for k, v in pairs(t) do\n  while k ~= v and v <= 0x1F or v >= 1e-3 do k = k .. \"a\\n\\65\" end\nend",
	"t = {1, a = 2; [3] = {f\n(4)}, g 'x', function() end,\n}\nt.a[1], t.b = t:m{}, t:n[[\nlong]]\n",
	"function a.b:c()\n  repeat local x = .5 ^ 2 / 3 until x > 1\n  do return end\nend -- note\n",
	"--[==[ a\n]] ]==] local s = [=[a]]\r\n]=]\n;(f or g)(nil, true, false)\nreturn function(...) return ... end\n",
}

var (
	pieces     = regexp.MustCompile(`(?s)\w+|[=~<>]=|\.+|.`)
	insertions = append(strings.Fields(`and break do else elseif end for function if in local nil not repeat return then
		until while x 1 1e 0x 3. . .. ... , ; : = == ~ ( ) (f()) [ ] { } [[ ]] [= --[[ --[= -- - # " ' \ \300 // & != <`),
		"\n", "\n", "\r", "\r\n", "\n\r", "\n(", " ", "\f", "\v", "\x00", "\x01", "é")
)

func mutated(random *rand.Rand) string {
	parts := pieces.FindAllString(programs[random.IntN(len(programs))], -1)
	for range 1 + random.IntN(3) {
		at, insertion := random.IntN(len(parts)), insertions[random.IntN(len(insertions))]
		switch random.IntN(9) {
		case 0:
			parts = parts[:at+1]
		case 1, 2:
			parts[at] = ""
		case 3, 4:
			parts[at] = insertion
		case 5, 6:
			parts[at] += " " + insertion + " "
		default:
			parts[at] += insertion
		}
	}
	return strings.Join(parts, "")
}

// ask has another Lua compute answer, a function body that sees source, for each of the sources.
func ask(t *testing.T, program, answer string, sources []string) []string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program + " is not installed")
	}
	var input strings.Builder
	for _, source := range sources {
		fmt.Fprintf(&input, "%d\n%s", len(source), source)
	}
	command := exec.Command(program, "-e", `local function answer(source) `+answer+` end
		for size in io.lines() do io.write(answer(size == "0" and "" or io.read(tonumber(size))), "\0") end`)
	command.Stdin = strings.NewReader(input.String())
	out, err := command.CombinedOutput()
	answers := strings.Split(string(out), "\x00")
	if err != nil || len(answers) != len(sources)+1 {
		t.Fatalf("%s: %v: %s", program, err, answers[len(answers)-1])
	}
	return answers
}

const luaVerdict = `local ok, message = loadstring(source, "=s") return ok and "ok" or message:sub(3)`

func TestMessagesAreLuas(t *testing.T) {
	sources := slices.Collect(maps.Keys(luaMessages))
	answers := ask(t, "lua5.1", luaVerdict, sources)
	for i, source := range sources {
		if answers[i] != luaMessages[source] {
			t.Errorf("%q: lua5.1 says %q", source, answers[i])
		}
	}
}

// readDifferently matches labels, LuaJIT's literals, and a zero byte after a numeral or a point, which Lua 5.1 mistakes
// for a part of that token.
var readDifferently = regexp.MustCompile(`::|[\d.][eE]?\x00|\\(z|u\{|x[[:xdigit:]]{2})|0x\w*(\.|[pP][-+])`)

func TestMutatedProgramsAgainstLua(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sources := make([]string, *caseCount)
	for i := range sources {
		sources[i] = mutated(random)
	}
	answers, compared, valid := ask(t, "lua5.1", luaVerdict, sources), 0, 0
	for i, source := range sources {
		checkAgreement(t, source)
		got, _, _ := strings.Cut(verdict(source), hintLead)
		want := answers[i]
		// We accept empty statements, and [[ inside a long string.
		lenient := strings.HasSuffix(want, "unexpected symbol near ';'") || strings.Contains(want, "nesting of [[")
		if got != want && (lenient || readDifferently.MatchString(source)) {
			continue
		}
		if got != want {
			t.Fatalf("%q: got %q, want %q", source, got, want)
		}
		if compared++; want == "ok" {
			valid++
		}
	}
	if compared < len(sources)*95/100 || valid < len(sources)/20 {
		t.Errorf("of %d sources, only %d were compared and %d were valid", len(sources), compared, valid)
	}
}

func randomLiteral(random *rand.Rand) string {
	some := func(most int, choices ...string) (text string) {
		for range random.IntN(most + 1) {
			text += choices[random.IntN(len(choices))]
		}
		return text
	}
	digits := strings.Split("0001789abcdefF", "")
	switch random.IntN(4) {
	case 0:
		return "0x" + some(20, digits...) + "." + some(20, digits...)
	case 1:
		return fmt.Sprintf("0X%s%s%sp%+d", some(3, digits...), some(1, "."), some(16, digits...), random.IntN(2100)-1000)
	case 2:
		return "[=[" + some(8, "a", "]", "]]", "=", "\n", "\r", `\x41`, "[[") + "]=]"
	}
	return `"` + some(8, "a", "1", "'", " ", "é", `\\`, `\"`, `\n`, `\v`, `\0`, `\25`, "\\\n", "\\\r\n", `\z`, "\\z \r\n\t\n",
		fmt.Sprintf(`\x%02x`, random.IntN(256)), fmt.Sprintf(`\u{%X}`, random.IntN(1<<random.IntN(22)))) + `"`
}

// A value is compared by its bytes or its exact fraction, and with the line that follows it.
func TestLiteralsAgainstLuaJIT(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sources := make([]string, *caseCount/4)
	for i := range sources {
		sources[i] = "return " + randomLiteral(random) + ", function() end"
	}
	answers := ask(t, "luajit", `local chunk = loadstring(source)
		if not chunk then return "error" end
		local value, after = chunk()
		local text = type(value) == "number" and ("%a"):format(value) or "[" .. table.concat({value:byte(1, -1)}, " ") .. "]"
		return debug.getinfo(after).linedefined .. " " .. text`, sources)
	for i, source := range sources {
		chunk, failure := Parse(source, "s")
		if failure != nil || answers[i] == "error" {
			if failure == nil || answers[i] != "error" {
				t.Fatalf("%q: got %v, want %s", source, failure, answers[i])
			}
			continue
		}
		values := chunk[0].(*ast.ReturnStmt).Exprs
		line, want, _ := strings.Cut(answers[i], " ")
		var got string
		switch literal := values[0].(type) {
		case *ast.StringExpr:
			got = fmt.Sprintf("%d", []byte(literal.Value))
		case *ast.NumberExpr:
			got, want = exactly(literal.Value), exactly(want)
		}
		if got != want || strconv.Itoa(values[1].Line()) != line {
			t.Fatalf("%q: got %d %s, want %s %s", source, values[1].Line(), got, line, want)
		}
	}
}

// exactly writes a numeral's value in one way. It returns anything else as it is.
func exactly(numeral string) string {
	value, err := strconv.ParseFloat(numeral, 64)
	if err != nil && numeral != "1e999" {
		return numeral
	}
	return strconv.FormatFloat(value, 'x', -1, 64)
}
