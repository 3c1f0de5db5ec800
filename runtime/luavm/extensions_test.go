package luavm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

// extensionSuites names the files of cases in testdata/extensions. A line of one is an expression, an arrow and the
// outcome. The arrow is "-->" if the original gives the same outcome, and "~~>" if it does not.
var extensionSuites = []struct {
	name, original, prelude string
	random                  func(*rand.Rand) string
}{
	{"luajit", "luajit", "", randomBitCall},
	{"utf8", "lua5.3", "", randomUTF8Call},
	{"cjson", "lua5.1", `cjson, safe = require("cjson").new(), require("cjson.safe").new()`, randomCJSONCall},
}

var (
	extensionCase = regexp.MustCompile(`(?m)^(.*?) (-->|~~>) ?(.*)$`)
	// The originals name a function by how it was reached, and each in its own way.
	argumentName = regexp.MustCompile(`(bad argument #\d+) to '.*?'`)
)

// outcomesProgram prints one line for each expression. The prelude runs before each.
func outcomesProgram(t *testing.T, prelude string, expressions []string) string {
	return read(t, "testdata/extensions/outcomes.lua") + "\noutcomes([=[" + prelude + "]=], [==[\n" +
		strings.Join(expressions, "\n") + "]==])"
}

func compareOutcomes(t *testing.T, expressions []string, got, want string) {
	t.Helper()
	gots := strings.Split(argumentName.ReplaceAllString(got, "$1"), "\n")
	wants := strings.Split(argumentName.ReplaceAllString(want, "$1"), "\n")
	if len(expressions) == 0 || len(gots) != len(expressions)+1 || len(wants) != len(gots) {
		t.Fatalf("%d expressions gave %d lines, want %d", len(expressions), len(gots)-1, len(wants)-1)
	}
	wrong := 0
	for i, expression := range expressions {
		if gots[i] != wants[i] {
			t.Errorf("%s\n got %s\nwant %s", expression, gots[i], wants[i])
			if wrong++; wrong == 20 {
				t.FailNow()
			}
		}
	}
}

func TestExtensions(t *testing.T) {
	for _, suite := range extensionSuites {
		var all, shared []string
		var want strings.Builder
		for _, c := range extensionCase.FindAllStringSubmatch(read(t, "testdata/extensions/"+suite.name+".txt"), -1) {
			all = append(all, c[1])
			want.WriteString(c[3] + "\n")
			if c[2] == "-->" {
				shared = append(shared, c[1])
			}
		}
		untrusted := script.Config{Modules: std.Modules(), MaxBytes: 1 << 20}
		t.Run(suite.name, func(t *testing.T) {
			for _, engine := range []script.Engine{Engine(), Engine(WithSetup(func(*lua.LState) error { return nil }))} {
				got := printedWith(t, engine, untrusted, outcomesProgram(t, suite.prelude, all))
				compareOutcomes(t, all, got, want.String())
			}
		})
		t.Run(suite.name+" beside the original", func(t *testing.T) {
			if exec.Command(suite.original, "-e", " "+suite.prelude).Run() != nil {
				t.Skipf("this needs %s, and lua-cjson for cjson", suite.original)
			}
			for random := rand.New(rand.NewPCG(5, 3)); len(shared) < 4000; {
				shared = append(shared, suite.random(random))
			}
			source := outcomesProgram(t, suite.prelude, shared)
			command := exec.Command(suite.original, "-")
			command.Stdin = strings.NewReader(source)
			printed, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %.2000s", err, printed)
			}
			compareOutcomes(t, shared, printedWith(t, Engine(), untrusted, source), string(printed))
		})
	}
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomBitCall(random *rand.Rand) string {
	operand := func() string {
		switch random.IntN(8) {
		case 0:
			return oneOf(random, "0", "-1", "2^31", "-2^31", "2^32", "2^51+1", "2^53", "1/0", "0/0", `"0x1f"`, `" 2.5 "`, "{}")
		case 1, 2:
			return strconv.FormatFloat(random.NormFloat64()*math.Pow(2, float64(random.IntN(70))), 'e', -1, 64)
		case 3, 4:
			return fmt.Sprint(float64(random.IntN(200)-100) / 2)
		}
		return fmt.Sprint(random.Uint32())
	}
	name := oneOf(random, strings.Fields("tobit bnot bswap band bor bxor lshift rshift arshift rol ror tohex")...)
	if name == "tohex" {
		return fmt.Sprintf("bit.tohex(%s, %d)", operand(), random.IntN(41)-20)
	}
	return fmt.Sprintf("bit.%s(%s, %s, %d)", name, operand(), operand(), random.Int32())
}

func randomUTF8Call(random *rand.Rand) string {
	text := `""`
	for range random.IntN(5) {
		piece := oneOf(random, `a`, `\0`, `é`, `€`, `😀`, `\239\191\189`, `\237\160\128`, `\244\143\191\191`)
		if random.IntN(6) == 0 {
			piece = oneOf(random, `\128`, `\195`, `\192\128`, `\224\128\128`, `\237\160`, `\244\144\128\128`, `\255`)
		}
		text += `.."` + piece + `"`
	}
	positions := ""
	for range random.IntN(3) {
		positions += fmt.Sprintf(", %d", random.IntN(17)-8)
	}
	switch name := oneOf(random, "char", "codepoint", "codes", "len", "offset"); name {
	case "char":
		return fmt.Sprintf("utf8.char(%d, %d)", random.IntN(1<<random.IntN(22)), 0xD700+random.IntN(0xA00))
	case "codes":
		return "each(utf8.codes(" + text + "))"
	default:
		return "utf8." + name + "(" + text + positions + ")"
	}
}

func randomCJSONCall(random *rand.Rand) string {
	var value func(depth int) string
	value = func(depth int) string {
		switch kind := random.IntN(8); {
		case depth == 0 || kind < 2:
			return oneOf(random, "1", "-2.5", "true", "false", `"a/\"\\\n\1\127é"`, "cjson.null", "{}", "{}", "1e100")
		case kind < 4: // a single key, since CJSON's order of keys is that of Lua's hashes
			return fmt.Sprintf("{[%s] = %s}", oneOf(random, `"a"`, `""`, "0", "1.5", "2", "10", "11"), value(depth-1))
		}
		return fmt.Sprintf("{%s, %s, %s}", value(depth-1), oneOf(random, "nil", value(depth-1)), value(depth-1))
	}
	setting := oneOf(random, "encode_sparse_array(true)", "encode_sparse_array(false, 0)", "encode_max_depth(3)",
		"encode_sparse_array(false, 2, 1)", "encode_number_precision(3)")
	encoded := "cjson.encode(" + value(4) + ")"
	return "cjson." + setting + " ~= nil, " + oneOf(random, encoded, "cjson.encode(cjson.decode("+encoded+"))")
}

func TestAnotherModuleWinsOverAnExtension(t *testing.T) {
	for _, name := range []string{"bit", "utf8", "cjson"} {
		own := fstest.MapFS{name + ".lua": {Data: []byte(`return "own"`)}}
		config := script.Config{Imports: own, Modules: std.Modules()}
		if got := printedWith(t, Engine(), config, `print(require "`+name+`")`); got != "own\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCJSONNeedsTheJSONModule(t *testing.T) {
	for _, name := range []string{"cjson", "cjson.safe"} {
		got := printedWith(t, Engine(), script.Config{Trusted: true}, `print(pcall(require, "`+name+`"))`)
		if !strings.Contains(got, "module '"+name+"' not found") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCJSONWritesARowThatWasNeverRead(t *testing.T) {
	t.Chdir(t.TempDir())
	got := printedWith(t, Engine(), script.Config{Modules: std.Modules(std.AllFiles())}, `
		local files = require "sennit.files"
		files.write("t.csv", "name,city\nAda,London\n")
		for row in files.records("t.csv") do print(require("cjson").encode{row}) end`)
	if want := `[{"name":"Ada","city":"London"}]` + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExecuteGivesTheSystemsStatus(t *testing.T) {
	source, want := `print(os.execute("exit 0"), os.execute("exit 3"))`, "0\t3\n"
	if runtime.GOOS != "windows" {
		source += `print(os.execute("kill -9 $$"), os.execute("no_such_program 2>/dev/null"))`
		want = "0\t768\n9\t32512\n"
	}
	if got := printedWith(t, Engine(), script.Config{Trusted: true}, source); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
