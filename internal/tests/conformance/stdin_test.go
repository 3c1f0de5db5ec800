//go:build unix

package conformance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

func readingInput(t *testing.T, engine script.Engine, own, granted io.Reader) *script.VM {
	return start(t, engine, script.Config{
		Modules: std.Modules(std.Stdio(granted, nil)), ModuleGlobals: true, Trusted: true, Stdin: own,
	})
}

func inputFile(t *testing.T, content string) *os.File {
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// Readers are picked at random for each line, and together must give every line once.
func TestReadersOfStandardInputTakeTurns(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		setup := pick(`plain, decoded, values = files.lines("-"), files.lines("-", {encoding = "latin1"}), files.jsonl("-")`,
			`var plain = files.lines("-"), decoded = files.lines("-", {encoding: "latin1"}), values = files.jsonl("-")`)
		readers := strings.Split(pick(
			`plain();decoded();values();files.lines("-")();tonumber(io.read());tonumber(io.lines()())`,
			`plain.next().value;decoded.next().value;values.next().value;(([first]) => first)(files.lines("-"))`), ";")
		for seed, wrap := range []func(string) io.Reader{
			func(text string) io.Reader { return inputFile(t, text) },
			func(text string) io.Reader { return strings.NewReader(text) },
			func(text string) io.Reader { return iotest.OneByteReader(strings.NewReader(text)) },
			func(text string) io.Reader { return iotest.DataErrReader(strings.NewReader(text)) },
		} {
			const lines = 120
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			var text strings.Builder
			for i := range lines {
				fmt.Fprint(&text, i, []string{"\n", "\r\n"}[random.IntN(2)])
			}
			input := wrap(text.String() + "rest")
			c := chore{T: t, vm: readingInput(t, engine, input, input)}
			c.do(setup)
			for i := range lines {
				c.gives(readers[random.IntN(len(readers))], fmt.Sprint(i))
			}
			c.gives(`files.read("-")`, "rest")
		}
	})
}

func TestLuaReadsStandardInputBesideFiles(t *testing.T) {
	const refused = `return select(2, pcall(io.read)):match("keep that reader")`
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	if _, err := io.WriteString(compressor, "a\nb\n"); err != nil || compressor.Close() != nil {
		t.Fatal(err)
	}
	for _, engine := range []script.Engine{engines[0], workers[0]} {
		for _, c := range []struct{ input, source, want string }{
			{"title\n1 2\n3 4\n", `io.read() return files.rows("-")().values[2]`, "2"},
			{"12 rest", `return io.read("*n") .. files.read_bytes("-")`, "12 rest"},
			{"a\nbcd", `files.lines("-")() return io.stdin:seek() .. io.read("*a")`, "2bcd"},
			{"a\nb\n", `files.lines("-")() io.stdin:seek("set") return files.read("-")`, "a\nb\n"},
			{"a\nreturn 7", `io.read() return dofile()`, "7"},
			{"1 2\n3 4\n", `files.rows("-")() ` + refused, "keep that reader"},
			{packed.String(), `files.lines("-")() ` + refused, "keep that reader"},
			{packed.String(), `for _ in files.lines("-") do end return #files.read("-") .. tostring(io.read())`, "0nil"},
			// Without the mark at its start, the rest would pass for UTF-8.
			{"\xff\xfea\x00\n\x00b\x00\n\x00", `files.lines("-")() ` + refused, "keep that reader"},
		} {
			input := inputFile(t, c.input)
			chore{T: t, vm: readingInput(t, engine, input, input)}.gives(c.source, c.want)
		}
		apart := chore{T: t, vm: readingInput(t, engine, strings.NewReader("a\nb\n"), strings.NewReader("1\n2\n"))}
		apart.gives(`io.read() .. files.lines("-")() .. io.read() .. files.read("-")`, "a1b2\n")
	}
}
