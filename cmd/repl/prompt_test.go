//go:build unix

package main

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

const up, ctrlC, ctrlD, ctrlR = "\x1b[A", "\x03", "\x04", "\x12"

// screen is sennit on a terminal of 80 columns.
type screen struct {
	*testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	terminal vt10x.Terminal
}

func openPrompt(t *testing.T, state string, args ...string) *screen {
	s := &screen{T: t, cmd: command(t, args...), terminal: vt10x.New(vt10x.WithSize(80, 200))}
	s.cmd.Env = append(s.cmd.Env, "XDG_STATE_HOME="+state, "TERM="+cmp.Or(os.Getenv("PROMPT_TERM"), "xterm"), "INPUTRC="+
		os.DevNull)
	var err error
	if s.keyboard, err = pty.StartWithSize(s.cmd, &pty.Winsize{Cols: 80, Rows: 200}); err != nil {
		t.Fatal(err)
	}
	go func() {
		for output := bufio.NewReader(s.keyboard); s.terminal.Parse(output) == nil; {
		}
	}()
	t.Cleanup(func() { _, _, _ = s.cmd.Process.Kill(), s.cmd.Wait(), s.keyboard.Close() })
	s.endsWith(">")
	return s
}

func (s *screen) text() string {
	lines := strings.Split(s.terminal.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (s *screen) until(what string, holds func(text string) bool) {
	s.Helper()
	for start := time.Now(); !holds(s.text()); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			s.Fatalf("%q never appeared on:\n%s", what, s.text())
		}
	}
}

func (s *screen) endsWith(want string) {
	s.Helper()
	s.until(want, func(text string) bool { return strings.HasSuffix(text, want) })
}

func (s *screen) shows(want string) {
	s.Helper()
	s.until(want, func(text string) bool { return strings.Contains(text, want) })
}

func (s *screen) press(keys string) {
	if _, err := s.keyboard.WriteString(keys); err != nil {
		s.Fatal(err)
	}
}

// enter runs each entry, and checks that what it printed contains the text after it.
func (s *screen) enter(entriesAndWants ...string) {
	s.Helper()
	for i := 0; i < len(entriesAndWants); i += 2 {
		before := strings.Count(s.text(), "\n")
		s.press(entriesAndWants[i] + "\r")
		s.until(entriesAndWants[i+1], func(text string) bool {
			lines := strings.Split(text, "\n")
			last := lines[len(lines)-1]
			return len(lines) > before+1 && (last == "lua>" || last == "js>") &&
				strings.Contains("\n"+strings.Join(lines[before+1:], "\n"), entriesAndWants[i+1])
		})
	}
}

// cancel drops the input, and any menu over it.
func (s *screen) cancel() {
	s.until("a fresh prompt", func(text string) bool {
		if strings.HasSuffix(text, "\nlua>") || strings.HasSuffix(text, "\njs>") {
			return true
		}
		s.press(ctrlC)
		time.Sleep(100 * time.Millisecond)
		return false
	})
}

func TestPromptShowsValues(t *testing.T) {
	openPrompt(t, t.TempDir()).enter(
		"1+1", "\n2\n",
		"=_", "\n2\n",
		"_ * 3", "\n6\n",
		`t = {1, {a = "é\27"}}; t.t = t`, "",
		"t", `{1, {a = "é\027"}, t = <cycle>}`,
		`floats.parse("1 2")`, "vector(2) [1, 2]",
		`"\255\0"`, "<2 bytes: ff 00>",
		`floats.parse(("1 "):rep(500))`, "... 400 more",
		`utf.length("é世😀")`, "\n3\n",
		`io.write("partial") and nil`, "partial",
		`do io.write("kept") end`, "\nkept\nlua>",
		".js", "js>",
		`const o = {a: [1, {b: "\u200b"}]}; o.o = o`, `\u200B`,
		"_.o", "[Circular *1]",
		`utf.encode("é", "utf-8")`, "c3 a9",
	)
}

func TestPromptKeepsVariables(t *testing.T) {
	openPrompt(t, t.TempDir()).enter(
		"local n = 1", "",
		"local function get() return n end", "",
		"n = n + 1", "",
		"local n = 10; error('late')", "late",
		"n, get(), _G.n", "10      2       nil",
		".js", "",
		"const k = 1", "",
		"const k = await new Promise(done => setTimeout(done, 1, 2))", "",
		"let z = nope()", "nope is not defined",
		"let z = k + 1; z", "\n3\n",
		".lua", "",
		"n", "\n10\n",
	)
}

func TestPromptTakesBlocksAndRemembersThem(t *testing.T) {
	state := t.TempDir()
	s := openPrompt(t, state)
	s.enter("for i = 1, 2 do\rprint(i * 7)\rend", "\n7\n14\n")
	s.enter("\x1b[200~local a = 20\rreturn a + 1\r\x1b[201~", "\n21\n")
	s.press(ctrlD)
	if err := s.cmd.Wait(); err != nil {
		t.Error(err)
	}
	path := filepath.Join(state, "sennit", "history.jsonl")
	const stored = `{"language":"lua","source":"for i = 1, 2 do\nprint(i * 7)\nend"}` + "\n"
	data, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || !strings.HasPrefix(string(data), stored) {
		t.Errorf("the history is %q, %v", data, err)
	}
	writeFile(t, path, string(data)+`{"torn`)

	s = openPrompt(t, state)
	s.press(up)
	s.shows("return a + 1")
	s.enter("0", "\n30\n")
	s.press(ctrlR + "print(.\x7fi *")
	s.shows("for i = 1, 2 do")
	s.press("\r")
	s.endsWith("\n7\n14\nlua>")

	writeFile(t, filepath.Join(state, "file"), "")
	openPrompt(t, filepath.Join(state, "file", "nowhere"), "--js").enter("function f() {\rreturn 5\r}", "", "f()", "\n5\n")
}

func TestPromptCompletes(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "data/words.txt", "ok")
	s := openPrompt(t, t.TempDir())
	s.enter(`local stats = floats.stats(); trap = setmetatable({}, {__index = function() ran = true; return _G end})`, "")
	s.enter("tostr\t(stats:cou\t())", `"0"`)
	s.enter("files.read_b\t(\"da\tw\t\")", `"ok"`)
	s.enter("type(http.req\t)", `"function"`)
	s.press("text.\t")
	s.shows("(s: string, delim: string): string[]")
	s.cancel()
	s.press(`floats.dot({1}, `)
	s.shows("floats.dot(a: Vector|number[]")
	s.cancel()
	s.enter("\"\" or trap.x.pri\t", "", "ran", "nil", ".js", "")
	s.enter(`let ran = 0; const o = {get trap() { ran++; return Math }, plain: {value: 4}}, p = new Proxy({}, {ownKeys() { ran++; return [] }})`, "")
	s.enter("o.pl\t.va\t", "\n4\n", "0 && o.trap.ab\t + p.a\t", "", "ran", "\n0\n")
}

func TestPromptHighlights(t *testing.T) {
	for noColour, want := range map[string]vt10x.Color{"": vt10x.Magenta, "1": vt10x.DefaultFG} {
		t.Setenv("NO_COLOR", noColour)
		s := openPrompt(t, t.TempDir())
		s.press("local x = #y")
		s.endsWith("lua> local x = #y")
		s.terminal.Lock()
		if got := s.terminal.Cell(len("lua> "), s.terminal.Cursor().Y).FG; got != want {
			t.Errorf("NO_COLOR=%s: colour %v", noColour, got)
		}
		if got := s.terminal.Cell(len("lua> local x = #"), s.terminal.Cursor().Y).FG; got != vt10x.DefaultFG {
			t.Errorf("NO_COLOR=%s: # starts a comment, of colour %v", noColour, got)
		}
		s.terminal.Unlock()
	}
}

func TestCtrlCKeepsTheSession(t *testing.T) {
	s := openPrompt(t, t.TempDir())
	s.enter("kept = 5", "")
	s.press("if kept then\rkept = 6")
	s.shows("kept = 6")
	s.cancel()
	s.press("print(('go'):rep(2)) while true do pcall(function() while true do end end) end\r")
	s.shows("gogo")
	s.press(ctrlC)
	s.endsWith("interrupted\nlua>")
	s.enter("kept", "\n5\n", ".js", "")
	s.press(`console.log("on".repeat(2)); /(a+)+$/.test("a".repeat(99) + "!")` + "\r")
	s.shows("onon")
	s.press(ctrlC)
	s.endsWith("interrupted\njs>")
	s.press(`console.log("up".repeat(2)); Iterator.from({next: Object}).some(Boolean)` + "\r")
	s.shows("upup")
	s.press(ctrlC)
	s.shows("restarted")
	s.endsWith("js>")
	s.enter("1 + 1", "\n2\n", ".lua", "", "kept", "\n5\n")
}

func TestCtrlCEndsAWaitForInput(t *testing.T) {
	for _, read := range []string{"io.read()", `files.lines("-")()`} {
		s := openPrompt(t, t.TempDir())
		s.enter("kept = 5", "")
		s.press("print(6 * 7) for i = 1, 2 do print(" + read + ":upper()) end\r")
		s.shows("\n42")
		s.press("typed\n")
		s.shows("TYPED")
		s.press(ctrlC)
		s.endsWith("interrupted\nlua>")
		s.enter("kept", "\n5\n")
	}
}

func TestCtrlCDropsABlockWithoutTheEditor(t *testing.T) {
	t.Setenv("PROMPT_TERM", "dumb")
	s := openPrompt(t, t.TempDir())
	s.press("if true then\r")
	s.endsWith("...")
	s.press(ctrlC)
	s.endsWith("\nlua>")
	s.enter("1 + 1", "\n2\n")
}

func TestPromptCommandsAndSuggestions(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "lib.js", "const twice = x => 2 * x")
	s := openPrompt(t, t.TempDir())
	s.enter(
		`text.tirm("")`, "did you mean text.trim?",
		"prnt(1)", "did you mean print?",
		".hlep", "did you mean .help?",
		".help", ".load FILE",
		".help split", "text.split(s: string, delim: string): string[]\n  Cuts s at each delim. Empty pieces are "+
			"kept.\n\nExample:\n  text.split(",
		".time 1 + 1", "\n2\ntook ",
		"local w = 4", "",
		"print(w + 1)", "\n5\n",
		".save saved.lua", "saved 3 entries",
		".load lib.js", "js>",
		"twcie(4)", "did you mean twice?",
		"twice(4)", "\n8\n",
		"const again = 1", "",
		"const again = 2", "",
		"console.log(twice(again))", "\n4\n",
		".save saved.js", "saved",
	)
	s.press(".exit\r")
	if err := s.cmd.Wait(); err != nil {
		t.Error(err)
	}
	check(t, invocation{args: words("saved.lua"), stdout: "5\n"}, invocation{args: words("saved.js"), stdout: "4\n"})
}
