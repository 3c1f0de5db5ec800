package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

var badLineScripts = both(`
	local files, json = require("sennit.files"), require("sennit.json")
	local actions = {
		note = function(e) return e.code .. " " .. e.line end,
		position = function(e, _, path) return tostring(e.path == path and e:find("not JSON") ~= nil) .. e.column end,
		close = function(_, reader) reader:close(); return "closed" end,
		take = function(_, reader) return "took " .. tostring(reader()) end,
		raise = function(e) error(e) end,
		spin = function() while true do end end,
	}
	local reader, seen
	function open(path, action, limit)
		seen = {}
		reader = files.jsonl(path, {max_line = limit, on_error = function(e)
			local note = actions[action](e, reader, path)
			seen[#seen + 1] = note
			return reader
		end})
	end
	function rest()
		for value in reader do seen[#seen + 1] = json.encode(value) end
		return table.concat(seen, "|")
	end
	function read(...) open(...); return rest() end`, `
	const actions = {
		note: e => e.code + " " + e.line,
		position: (e, _, path) => String(e instanceof Error && e.path === path && e.message.includes("not JSON")) + e.column,
		close(_, reader) { reader.close(); return "closed" },
		take: (_, reader) => "took " + (reader.next().value ?? "nil"),
		raise(e) { throw e },
		spin() { for (;;); },
	};
	let reader, seen;
	function open(path, action, maxLine) {
		seen = [];
		reader = require("sennit/files").jsonl(path, {maxLine, onError(e) {
			seen.push(actions[action](e, reader, path));
			return reader;
		}});
	}
	function rest() {
		for (const value of reader) seen.push(require("sennit/json").encode(value));
		return seen.join("|");
	}
	function read(...args) { open(...args); return rest() }`)

func TestOnErrorIsGivenEachBadLine(t *testing.T) {
	oneBad := fileHolding(t, "1\n[,]\n3\n4\n")
	long, deep := strings.Repeat("1", 50_000), strings.Repeat("[", 1001)+strings.Repeat("]", 1001)
	run(t,
		Case{Source: badLineScripts},
		gives("1|format 2|encoding 3|encoding 4|number 5|limit 6|7|limit 8|format 9", "read",
			fileHolding(t, "1\n{\n\"\xff\xfe\"\n\"\\ud800\"\n9007199254740993\n"+long+"\n7\n"+deep+"\n[1"), "note", 4000),
		gives("1|true2|3|4", "read", oneBad, "position"),
		gives("1|closed", "read", oneBad, "close"),
		gives("1|took 3|4", "read", oneBad, "take"),
		gives("took nil", "read", fileHolding(t, "x\n"), "take"),
		fails(fault.Format, "line 2, column 2", "read", oneBad, "raise"),
		gives("1", "rest"),
		fails(fault.Format, "gzip", "read", fileHolding(t, "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\xff"), "note"),
		Case{Call: "open", Args: list(oneBad, "note")},
		gives("1|format 2|3|4", "rest"),
	)
}

func TestOnErrorRunsInForAwait(t *testing.T) {
	run(t, Case{Source: both("", `async function awaited(path) {
		const seen = [];
		for await (const value of files.jsonl(path, {onError: e => seen.push(e.code)})) seen.push(value);
		return seen.join("|");
	}`)}, Case{Source: both("", fmt.Sprintf("awaited(%q)", fileHolding(t, "1\nx\n2\ny"))), Want: "1|format|2|format"})
}

func TestOnErrorAnswersToTheCallThatReads(t *testing.T) {
	path := fileHolding(t, "x\n")
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		c := chore{T: t, vm: start(t, engine, script.Config{Modules: std.Modules(std.AllFiles())})}
		c.do(badLineScripts[engine.Name()])
		if _, err := script.Call[any](t.Context(), c.vm, "open", path, "spin"); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := script.Call[any](ctx, c.vm, "rest"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestJSONLinesTakeACarriageReturnAsSpace(t *testing.T) {
	run(t,
		Case{Source: recordScripts},
		gives(`[{"a":[1,2]},3]`, "jsonl", fileHolding(t, "\r{\r\"a\"\r:\r[1\r,\r 2]\r}\r\r\n3\r")),
		gives(`[{"a":1},{"a":2},3]`, "jsonl", fileHolding(t, "{\"a\":1}\r{\"a\":2}\r\r3")),
		fails(fault.Format, "line 2, column 4", "jsonl", fileHolding(t, "[1,\r2]\n[\r1x]")),
	)
}

func TestHalfOfASurrogatePairCanBeReplaced(t *testing.T) {
	const halves = `["cut \ud83c", "\udf89\ud83c\ud83c\udf89", {"\ud800": "\\ud800"}]`
	run(t,
		Case{Source: recordScripts},
		gives("[[\"cut \ufffd\",\"\ufffd\ufffd🎉\",{\"\ufffd\":\"\\\\ud800\"}],2]", "jsonl", fileHolding(t, halves+"\n2"),
			Fields{"errors": "replace"}),
		fails(fault.Encoding, "`errors`", "jsonl", fileHolding(t, halves)),
		gives("a\ufffdb\ufffd", "json.decode", []byte("\"a\\ud83cb\xf0\x9f\""), Fields{"errors": "replace"}),
	)
}

// A host's goroutines call into the script, and so take steps of the reader while another step is in on_error.
func TestOnErrorSharesItsReaderWithOtherCallbacks(t *testing.T) {
	const pairs, goroutines = 120, 4
	path := fileHolding(t, strings.Repeat("x\n1\n", pairs))
	together := func(step func() error) error {
		failures := make([]error, goroutines)
		var group sync.WaitGroup
		for i := range failures {
			group.Go(func() {
				for n := 0; n < pairs/goroutines && failures[i] == nil; n++ {
					failures[i] = step()
				}
			})
		}
		group.Wait()
		return errors.Join(failures...)
	}
	config := script.Config{
		Modules: std.Modules(std.AllFiles()), Globals: map[string]any{"together": together, "path": path},
	}
	scripttest.Run(t, everyEngine, config, Case{Want: list(pairs, pairs), Source: both(`
		local bad, good = 0, 0
		local reader = files.jsonl(path, {on_error = function() bad = bad + 1 end})
		together(function() local value = reader(); good = good + value end)
		return {bad, good}`, `
		let bad = 0, good = 0;
		const reader = files.jsonl(path, {onError() { bad++ }});
		together(() => { const {value} = reader.next(); good += value });
		[bad, good]`)})
}

// countedFiles counts the files that are open.
type countedFiles struct {
	std.Files
	open *atomic.Int32
}

type countedFile struct {
	io.ReadCloser
	open *atomic.Int32
}

func (f countedFiles) Open(path string) (io.ReadCloser, error) {
	file, err := f.Files.Open(path)
	f.open.Add(1)
	return countedFile{file, f.open}, err
}

func (f countedFile) Close() error {
	f.open.Add(-1)
	return f.ReadCloser.Close()
}

func TestDroppedReaderIsClosedThoughOnErrorRefersToIt(t *testing.T) {
	const readers = 300
	for _, engine := range engines {
		counted := countedFiles{accessFiles{files.Access{All: true}}, new(atomic.Int32)}
		c := chore{T: t, vm: start(t, engine, script.Config{
			Modules: std.Modules(std.WithFiles(counted)),
			Globals: map[string]any{"path": fileHolding(t, "x\n1\n2\n"), "collect": runtime.GC},
		})}
		c.do(fmt.Sprintf(both(`for i = 1, %d do
			local r; r = require("sennit.files").jsonl(path, {on_error = function() return r end}); r()
			if i %% 50 == 0 then collect() end
		end`, `for (let i = 1; i <= %d; i++) {
			const r = require("sennit/files").jsonl(path, {onError: () => r}); r.next();
			if (i %% 50 === 0) collect();
		}`)[engine.Name()], readers))
		if open := counted.open.Load(); open > readers/2 {
			t.Errorf("%s: %d files are open", engine.Name(), open)
		}
	}
}
