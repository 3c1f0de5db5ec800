package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

// fenced makes a granted folder, and beside it files that hold the word "secret".
func fenced(t *testing.T) (root *os.Root, outside string) {
	t.Helper()
	outside = filepath.ToSlash(t.TempDir())
	if err := os.Mkdir(outside+"/in", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"in/a.txt": "open", "in/helper.lua": `return "open"`, "in/helper.js": `module.exports = "open"`,
		"out.txt": "secret", "out.lua": `return "secret"`, "out.js": `module.exports = "secret"`,
		"out.map": `{"version":3,"sources":["secret"],"names":[],"mappings":"AAAA,CAAC;AACA"}`,
	} {
		if err := os.WriteFile(outside+"/"+name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	root, err := os.OpenRoot(outside + "/in")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return root, outside
}

func TestEachGrantAllowsWhatIsElseDenied(t *testing.T) {
	t.Setenv("SENNIT_GRANT", "open")
	root, outside := fenced(t)
	var printed strings.Builder
	with := func(options ...std.Option) script.Config { return script.Config{Modules: std.Modules(options...)} }
	anywhere := fmt.Sprintf("files.read(%q)", outside+"/in/a.txt")
	for _, grant := range []struct {
		name    string
		config  script.Config
		lua, js string // each gives or prints "open"; js is lua unless set
	}{
		{"ReadFrom", with(std.ReadFrom(root.FS())), `files.read("a.txt")`, ""},
		{"WriteTo", with(std.WriteTo(root)), `files.write("b.txt", "x") return "open"`, `files.write("b.txt", "x"); "open"`},
		{"AllFiles", with(std.AllFiles()), anywhere, ""},
		{"Stdio in", with(std.Stdio(strings.NewReader("open"), nil)), `files.read("-")`, ""},
		{"Stdio out", with(std.Stdio(nil, &printed)), `files.write("-", "open")`, ""},
		{"Imports", script.Config{Imports: root.FS()}, `require("helper")`, `require("./helper")`},
		{"Stdout", script.Config{Stdout: &printed}, `print("open")`, `console.log("open")`},
		{"Env", script.Config{Env: map[string]string{"SENNIT_GRANT": "open"}}, `os.getenv("SENNIT_GRANT")`,
			`process.env.SENNIT_GRANT`},
		{"Args", script.Config{Args: []string{"main", "open"}}, `arg[1]`, `process.argv[2]`},
		{"Exit", script.Config{Exit: true}, `os.exit(7)`, `process.exit(7)`},
		{"Trusted environment", script.Config{Trusted: true}, `os.getenv("SENNIT_GRANT")`, `process.env.SENNIT_GRANT`},
		{"Trusted files", script.Config{Trusted: true}, fmt.Sprintf(`io.open(%q):read("*a")`, outside+"/in/a.txt"),
			fmt.Sprintf(`require(%q)`, outside+"/in/helper.js")},
	} {
		t.Run(grant.name, func(t *testing.T) {
			if grant.js == "" {
				grant.js = grant.lua
			}
			eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
				if grant.name == "Stdio in" {
					grant.config = with(std.Stdio(strings.NewReader("open"), nil))
				}
				works := func(c script.Config) (bool, error) {
					printed.Reset()
					c.ModuleGlobals = true
					got, err := start(t, engine, c).Eval(t.Context(), pick(grant.lua, grant.js))
					exited := err != nil && script.AsError(err).Code == script.Exit && script.AsError(err).Status == 7
					return got == "open" || strings.TrimSpace(printed.String()) == "open" || exited, err
				}
				if ok, err := works(grant.config); !ok {
					t.Errorf("failed with the grant: %v", err)
				}
				if ok, _ := works(with()); ok {
					t.Error("worked without the grant")
				}
			})
		})
	}
}

func TestOneGrantDoesNotBringAnother(t *testing.T) {
	root, _ := fenced(t)
	read := Case{Call: "files.read", Args: list("a.txt"), Code: fault.Denied}
	write := Case{Call: "files.write", Args: list("a.txt", "x"), Code: fault.Denied}
	load := Case{Source: both(`require("helper")`, `require("./helper")`), Code: fault.Denied}
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(std.ReadFrom(root.FS()))}, write, load)
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(std.WriteTo(root))}, read, load)
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(), Imports: root.FS()}, read, write)
	scripttest.Run(t, everyEngine, script.Config{Env: map[string]string{}},
		Case{Source: both(`os.getenv("PATH")`, `process.env.PATH`)})
}

func TestNoWayOutOfARoot(t *testing.T) {
	root, outside := fenced(t)
	ways := []string{"../out", "x/../../out", outside + "/out"}
	if os.Symlink("..", outside+"/in/up") == nil {
		ways = append(ways, "up/out", "link")
		for _, ending := range []string{".txt", ".lua", ".js"} {
			if err := os.Symlink(outside+"/out"+ending, outside+"/in/link"+ending); err != nil {
				t.Fatal(err)
			}
		}
	}
	config := script.Config{Modules: std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root)), Imports: root.FS(),
		ModuleGlobals: true}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		attempts := []string{
			`files.read("@.txt")`, `files.lines("@.txt")`, `files.rows("@.txt")`, `files.write("@.txt", "x")`,
			`files.create("@.txt")`,
			`files.convert("@.txt", "copy.txt")`, `files.convert("a.txt", "@.txt")`,
			pick(`files.read_bytes("@.txt")`, `files.readBytes("@.txt")`), pick(`require("@")`, `require("./@.js")`),
			pick(`dofile("@.lua")`, `require("@.js")`), pick(`assert(loadfile("@.lua"))`, `require.resolve("./@")`),
			pick(`package.path = "@.lua" return require("x")`, `require("./@")`),
			pick(`package.path = "@.lua" return package.loaders[2]("x")()`, `import("./@.js")`),
		}
		for _, way := range ways {
			for _, attempt := range attempts {
				source := strings.ReplaceAll(attempt, "@", way)
				if got, err := start(t, engine, config).Eval(t.Context(), source); err == nil ||
					strings.Contains(err.Error(), "secret") {
					t.Errorf("%s gave %v, %v", source, got, err)
				}
			}
		}
		vm := start(t, engine, config)
		for _, pattern := range []string{"../*", outside + "/*", "up/*", "*/out.txt", "**/out.txt", "*/../../*"} {
			if got, _ := vm.Eval(t.Context(), fmt.Sprintf("files.glob(%q)", pattern)); strings.Contains(fmt.Sprint(got),
				"out.txt") {
				t.Errorf("%s found %v", pattern, got)
			}
		}
	})
	if content, err := os.ReadFile(outside + "/out.txt"); string(content) != "secret" {
		t.Errorf("the file outside holds %q, %v", content, err)
	}
}

func TestSourceMapCommentsAreNotFollowed(t *testing.T) {
	_, outside := fenced(t)
	for _, name := range []string{"out.map", "out.txt"} { // reading the second would be a syntax error
		source := "throw new Error('own')\n//# sourceMappingURL=file://" + outside + "/" + name
		for _, source := range []string{source, fmt.Sprintf("eval(%q)", source), fmt.Sprintf("Function(%q)()", source)} {
			vm := start(t, engines[1], script.Config{})
			_, evaluated := vm.Eval(t.Context(), source)
			for _, err := range []error{evaluated, vm.Run(t.Context(), "main.js", source)} {
				if err == nil || script.AsError(err).Message != "Error: own" ||
					strings.Contains(script.AsError(err).Report(), "secret") {
					t.Errorf("%s: %v", source, err)
				}
			}
		}
	}
}

func TestLuaHidesTheStockLibraries(t *testing.T) {
	const search = `
		local banned = {io=1, debug=1, channel=1, execute=1, exit=1, getenv=1, setenv=1, rename=1, tmpname=1, popen=1, setlocale=1}
		local seen, found = {}, {}
		local function visit(value)
			if type(value) == "function" then value = getfenv(value) end
			if type(value) ~= "table" or seen[value] then return end
			seen[value] = true
			visit(getmetatable(value))
			for key, item in pairs(value) do
				if banned[key] then found[#found + 1] = key end
				visit(item)
			end
		end
		visit(_G) visit(getfenv(0)) visit(getmetatable("")) visit(require("os"))
		for _, name in ipairs{"io", "debug", "channel"} do
			if pcall(require, name) then found[#found + 1] = name end
		end
		package.loaded.os = nil
		visit(select(2, pcall(require, "os")))
		return table.concat(found, " ")`
	for _, trusted := range []bool{false, true} {
		found, err := start(t, engines[0], script.Config{Modules: std.Modules(), Trusted: trusted}).Eval(t.Context(), search)
		if err != nil || (found != "") != trusted {
			t.Errorf("trusted %v: found %q, %v", trusted, found, err)
		}
	}
}

func TestOneVMCannotChangeAnother(t *testing.T) {
	config := script.Config{Modules: std.Modules(), ModuleGlobals: true, Env: map[string]string{"A": "1"},
		Globals: map[string]any{"shared": map[string]int{"n": 1}}}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		earlier := start(t, engine, config)
		// Everything within reach is marked, and then the same walk looks for marks.
		walk := pick(`
			local seen, marks = {}, 0
			local function visit(value)
				if value == nil or value ~= value or seen[value] then return end
				seen[value] = true
				visit(getmetatable(value))
				if type(value) == "function" then
					visit(getfenv(value))
					if MARK then pcall(setfenv, value, setmetatable({marked = true}, {__index = _G})) end
				elseif type(value) == "table" then
					for _, item in pairs(value) do visit(item) end
					if rawget(value, "marked") then marks = marks + 1 end
					if MARK then rawset(value, "marked", true) end
				end
			end
			visit{_G, floats.vector{1}, floats.stats(), select(2, pcall(text.trim))}
			return marks`, `(() => {
			const seen = new Set(); let marks = 0
			const visit = value => {
				if (Object(value) !== value || seen.has(value)) return
				seen.add(value)
				visit(Object.getPrototypeOf(value))
				for (const key of Reflect.ownKeys(value)) visit(Reflect.getOwnPropertyDescriptor(value, key)?.value)
				if (Object.hasOwn(value, "marked")) marks++
				if (MARK) try { value.marked = true } catch {} // a handle refuses new fields
			}
			visit([globalThis, process, console, require, floats.stats()])
			return marks })()`)
		marks := func(vm *script.VM, mark string) any {
			count, err := vm.Eval(t.Context(), strings.ReplaceAll(walk, "MARK", mark))
			if err != nil {
				t.Fatal(err)
			}
			return count
		}
		vandal := start(t, engine, config)
		if marks(vandal, "true"); marks(vandal, "false") == 0.0 {
			t.Error("no mark was made")
		}
		for _, vm := range []*script.VM{earlier, start(t, engine, config)} {
			if count := marks(vm, "false"); count != 0.0 {
				t.Errorf("another VM shows %v marks", count)
			}
		}
	})
}
