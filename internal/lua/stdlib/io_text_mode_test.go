package stdlib

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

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
	run(t, L, `assert(os.execute('echo "a b"> "c d"') == 0 and os.execute("exit 3") == 1)
		local f = assert(io.open("c d")) got = f:read("*a"):gsub("%s+$", "") f:close()`)
	want := "a b"
	if runtime.GOOS == "windows" {
		want = `"a b"`
	}
	if got := L.GetGlobal("got").String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
