package conformance

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

const fileCases = "core/lines/testdata/files/"

// collect reads an iterator to its end, and gives the items and the error's fields.
var collect = both(`
	function collect(call, path, options)
		local items = {}
		local ok, err = pcall(function()
			for item in files[call](path, options) do
				items[#items + 1] = call == "rows" and {item.label or json.null, item.values} or item
			end
		end)
		return {items = items, failure = not ok and {code = err.code, line = err.line, offset = err.offset, path = err.path} or nil}
	end`, `
	globalThis.collect = (call, path, options) => {
		const items = [];
		try {
			for (const item of files[call](path, options)) items.push(call === "rows" ? [item.label, Array.from(item.values)] : item);
		} catch ({code, line, offset, path}) {
			return {items, failure: {code, line, offset, path}};
		}
		return {items};
	}; null`)

func TestFileCases(t *testing.T) {
	cases := []Case{{Source: collect}}
	for _, c := range readCases[struct {
		File, Call string
		Options    Fields
		Want       []any
		ThenError  map[string]any `json:"then_error"`
	}](t, fileCases+"cases.jsonl") {
		path := "../../../" + fileCases + c.File
		cases = append(cases, gives(c.Want, "items", c.Call, path, c.Options))
		for field, want := range c.ThenError {
			cases = append(cases, gives(want, "failure", field, c.Call, path, c.Options))
		}
		if c.ThenError == nil {
			cases = append(cases, gives(nil, "failure", "code", c.Call, path, c.Options))
		} else {
			cases = append(cases, gives(path, "failure", "path", c.Call, path, c.Options))
		}
	}
	run(t, append([]Case{{Source: both(
		`function items(...) return collect(...).items end function failure(field, ...) return (collect(...).failure or {})[field] end`,
		`function items(...a) { return collect(...a).items } function failure(field, ...a) { return collect(...a).failure?.[field] }`)},
	}, cases...)...)
}

func TestRowsAreOrdinaryRecords(t *testing.T) {
	t.Chdir(t.TempDir())
	cases := []Case{
		gives(nil, "files.write", "t", "a 1 2\nb 3 4\n"),
		{Source: both(`function row() return files.rows("t")() end`,
			`function row() { return files.rows("t").next().value }`)},
		gives(Fields{"label": "a", "labels": list("a"), "values": list(1, 2), "line": 1}, "row"),
	}
	for _, pair := range [][2]string{
		{`local n = 0 for _ in pairs(row()) do n = n + 1 end return n == 4`, `Object.keys(row()).length === 4`},
		{`local r = row() return r.values == r.values and r.nope == nil`,
			`{ const r = row(); r.values === r.values && r.nope === undefined };`},
		{`local r = row() r.label, r.x = nil, 1 return r.label == nil and r.x == 1 and r.line == 1`,
			`{ const r = row(); delete r.label; r.x = 1; !("label" in r) && r.x === 1 && r.line === 1 };`},
		{`local r = row() local v = r.values for _ = 1, 20 do assert(r.values == v) end return true`,
			`({...row()}).labels[0] === "a"`},
		{`type(row()) == "table" and getmetatable(row()) == nil and rawget(row(), "line") == 1 and next(row()) ~= nil`, ""},
		{`setmetatable(row(), {}).line == 1 and setmetatable({}, {__index = row()}).label == "a" and #json.encode(row()) > 40`, `json.encode(row()).length > 40`},
	} {
		cases = append(cases, Case{Source: both(pair[0], pair[1]), Want: true})
	}
	run(t, cases...)
}

func TestWholeFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	run(t,
		gives(nil, "files.write", "a.txt", "é\r\n", Fields{"encoding": "utf-16be", "bom": true}),
		gives("\xfe\xff\x00\xe9\x00\r\x00\n", "files.read_bytes", "a.txt"),
		gives("é\r\n", "files.read", "a.txt"),
		gives(nil, "files.write", "b.gz", []byte("\xff\n")),
		gives("\xff\n", "files.read", "b.gz", Fields{"encoding": "binary"}),
		fails(fault.Encoding, "b.gz: line 1, column 1, offset 0", "files.read", "b.gz"),
		fails(fault.Encoding, "", "files.write", "a.txt", "€", Fields{"encoding": "latin1"}),
		gives("é\r\n", "files.read", "a.txt"),
		fails(fault.IO, "none.txt", "files.lines", "none.txt"),
		Case{Want: true, Source: both(
			`local lines = files.lines("a.txt"); lines:close(); lines:close(); return lines() == nil`,
			`const lines = files.lines("a.txt"); for (const _ of lines) break; lines.close(); lines.next().done`)},
		Case{Want: "got io", Source: both(
			`local _, err = pcall(files.read, "none"); assert(("" .. err):find("none") and err:find("none") and tostring(err) == err.message); return "got " .. err.code`,
			`try { files.read("none") } catch (err) { err instanceof Error && "got " + err.code }`)},
	)
}

func TestNoFilesUnlessGranted(t *testing.T) {
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules()},
		fails(fault.Denied, "", "files.read", "doc.go"),
		fails(fault.Denied, "", "files.lines", "-"),
		fails(fault.Denied, "", "files.write", "x", ""),
	)
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true})
		if _, err := vm.Eval(t.Context(), `files.read("none")`); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	})
}

func TestCorpusEmbeddings(t *testing.T) {
	corpus := os.Getenv("SENNIT_CORPUS")
	if corpus == "" {
		t.Skip("SENNIT_CORPUS is not set")
	}
	path := func(name string) string { return filepath.Join(corpus, "embeddings", name) }
	rowsIn := func(name string, header int) int {
		data, err := os.ReadFile(path(name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Count(string(data), "\n") - header
	}
	const legacy = "pang_lee_polarity_fasttext.vec"
	run(t,
		Case{Source: both(
			`function count(...) local s = floats.stats(); for row in files.rows(...) do s:add(row.values) end; return s:count() end`,
			`function count(...a) { const s = floats.stats(); for (const row of files.rows(...a)) s.add(row.values); return s.count() }`)},
		gives(rowsIn("test_glove.txt", 0), "count", path("test_glove.txt")),
		gives(rowsIn("lee_fasttext.vec", 1), "count", path("lee_fasttext.vec")),
		fails(fault.Encoding, "line 150", "count", path(legacy)),
		gives(rowsIn(legacy, 1), "count", path(legacy), Fields{"encoding": "windows-1252"}),
	)
}
