package stdlib

import (
	"bufio"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/stdio"
)

func open(t *testing.T, input io.Reader, stdout io.Writer) (*lua.LState, func() error) {
	L := lua.NewState()
	closeAll := OpenIO(L, &stdio.Input{Source: input}, stdout, nil, func() string { return "" }).Close
	t.Cleanup(func() {
		if err := closeAll(); err != nil {
			t.Error(err)
		}
		L.Close()
	})
	return L, closeAll
}

func run(t *testing.T, L *lua.LState, source string) {
	t.Helper()
	if err := L.DoString(source); err != nil {
		t.Fatal(err)
	}
}

const prelude = `local function with(text, mode)
	local f = assert(io.open("data", "w")) f:write(text) f:close()
	return assert(io.open("data", mode))
end
local function show(ok, ...)
	if not ok then return io.stdout:write("error") end
	for i = 1, select("#", ...) do io.stdout:write(tostring((select(i, ...))), "|") end
end
`

func TestIOAgainstLua(t *testing.T) {
	path, err := exec.LookPath("lua5.1")
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("this needs lua5.1 on Linux")
	}
	snippets, err := os.ReadFile("testdata/io.txt")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	const input = "42 rest\nsecond"
	for body := range strings.Lines(string(snippets)) {
		source := prelude + "show(pcall(function() " + body + " end))"
		command := exec.Command(path, "-e", source)
		command.Stdin = strings.NewReader(input)
		want, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s%v: %s", body, err, want)
		}
		var got strings.Builder
		L, closeAll := open(t, strings.NewReader(input), &got)
		run(t, L, source)
		if err := closeAll(); err != nil || got.String() != string(want) {
			t.Errorf("%s got %q, %v\nwant %q", body, got.String(), err, want)
		}
	}
}

func TestStockEngineStillCutsLines(t *testing.T) {
	const source = `local f = io.tmpfile() f:write(("x"):rep(10000), "\n") f:seek("set") size = #f:lines()() f:close()`
	stock := lua.NewState()
	defer stock.Close()
	ours, _ := open(t, nil, nil)
	for L, whole := range map[*lua.LState]bool{stock: false, ours: true} {
		run(t, L, source)
		if size := L.GetGlobal("size"); (size == lua.LNumber(10000)) != whole {
			t.Errorf("read %v bytes; expected a whole line: %v", size, whole)
		}
	}
}

func TestWritingAfterReadingKeepsThePosition(t *testing.T) {
	L, _ := open(t, nil, nil)
	run(t, L, `local f = io.tmpfile() f:write("abcdef") f:seek("set")
	f:read(2) f:write("X") assert(f:read(1) == "d") f:seek("set") assert(f:read(2^53) == "abXdef")`)
}

func TestCloseAllKeepsWhatWasWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	L, closeAll := open(t, nil, nil)
	run(t, L, `reader = io.tmpfile() io.open("data", "w"):write("kept")`)
	runtime.GC()
	if err := closeAll(); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("data"); string(got) != "kept" {
		t.Errorf("got %q, %v", got, err)
	}
	run(t, L, `assert(io.type(reader) == "closed file" and io.type(io.stdout) == "file")`)
}

func TestFailedWriteToStdoutRaises(t *testing.T) {
	reader, writer := io.Pipe()
	_ = reader.Close()
	L, _ := open(t, nil, writer)
	if err := L.DoString(`io.write("x")`); err == nil || !strings.Contains(err.Error(), "closed pipe") {
		t.Errorf("got %v", err)
	}
}

// endless stops the script as soon as it is read.
type endless context.CancelFunc

func (cancel endless) Read(buffer []byte) (int, error) {
	cancel()
	return len(buffer), nil
}

func TestEndlessReadsStop(t *testing.T) {
	for _, format := range []string{"*a", "*l"} {
		ctx, cancel := context.WithCancel(t.Context())
		L, _ := open(t, endless(cancel), nil)
		L.SetContext(ctx)
		if err := L.DoString(`io.read("` + format + `")`); err == nil || !strings.Contains(err.Error(), "canceled") {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestEngineScript(t *testing.T) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/gopher-lua").Output()
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("this needs the engine's module folder and a Unix shell")
	}
	L, _ := open(t, nil, nil)
	L.Register("print", func(*lua.LState) int { return 0 })
	if err := L.DoFile(filepath.Join(strings.TrimSpace(string(folder)), "_lua5.1-tests", "files.lua")); err != nil {
		t.Fatal(err)
	}
}

func FuzzReadNumber(f *testing.F) {
	f.Add(-1.5e-7, ",rest")
	f.Fuzz(func(t *testing.T, want float64, tail string) {
		text := strconv.FormatFloat(want, 'g', -1, 64)
		reader := bufio.NewReader(strings.NewReader("\n" + text + " " + tail))
		got, err := readNumber(reader)
		rest, _ := io.ReadAll(reader)
		if err != nil || got.String() != lua.LNumber(want).String() || string(rest) != " "+tail {
			t.Errorf("%s: got %v, %v, leaving %q", text, got, err, rest)
		}
	})
}

func useTextMode(t *testing.T) {
	before := hasTextMode
	hasTextMode = true
	t.Cleanup(func() { hasTextMode = before })
}

func TestTextModeAgreesWithReplacingLineEnds(t *testing.T) {
	useTextMode(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5 {
		text := make([]byte, random.IntN(3*bufferSize))
		for i := range text {
			text[i] = "a\r\n"[random.IntN(3)]
		}
		stored := string(text) + "\r\n"
		for _, loop := range []string{
			`io.write(io.read("*a"))`,
			`for line in io.lines() do io.write(line, "\n") end`,
			`for part in function() return io.read(3) end do io.write(part) end`,
		} {
			var got strings.Builder
			L, _ := open(t, strings.NewReader(stored), &got)
			run(t, L, loop)
			if got.String() != strings.ReplaceAll(stored, "\r\n", "\n") {
				t.Fatalf("%s differs on %.40q", loop, stored)
			}
		}
	}
}

func TestOnlyBinaryModeKeepsLineEnds(t *testing.T) {
	useTextMode(t)
	t.Chdir(t.TempDir())
	L, _ := open(t, nil, nil)
	run(t, L, `local f = io.open("f", "w") f:write("one\ntwo\n") f:close()
		f = io.open("f", "rb") assert(f:read("*a") == "one\r\ntwo\r\n") f:close()
		f = io.open("f") assert(f:read() == "one" and f:seek() == 5) f:close()
		for line in io.lines("f") do assert(line == "one") break end
		assert(os.remove("f"))`)
}

func TestExecuteKeepsQuotes(t *testing.T) {
	t.Chdir(t.TempDir())
	L, _ := open(t, nil, nil)
	run(t, L, `assert(os.execute('echo "a b"> "c d"') == 0 and os.execute("exit 3") > 1)
		local f = assert(io.open("c d")) got = f:read("*a"):gsub("%s+$", "") f:close()`)
	want := "a b"
	if runtime.GOOS == "windows" {
		want = `"a b"`
	}
	if got := L.GetGlobal("got").String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
