package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

var recordScripts = both(`
	local function all(source)
		local items = {}
		for item in source do items[#items + 1] = item end
		return json.encode(items)
	end
	function records(path, options) return all(files.records(path, options)) end
	function jsonl(path, options) return all(files.jsonl(path, options)) end
	function layout(path) local l = files.records(path):layout(); return {l.sep, l.names, l.skipped, #l.doubts} end
	function secondAsNumber(path) return records(path, {header = false, numbers = {2}}) end
	function lenient(path)
		local lines, reader = {}
		reader = files.records(path, {on_error = function(e)
			lines[#lines + 1] = e.line
			if #lines == 2 then reader:close() end
		end})
		return {all(reader), lines}
	end
	function special(path)
		for v in files.jsonl(path, {big_ints = true, nan = true}) do
			return {type(v[1]) == "string", v[1], v[2], v[3] ~= v[3], v[4] == -math.huge}
		end
	end
	function decoded(text)
		local v = json.decode(text, {big_ints = true, nan = true})
		return {tostring(v[1]), v[2] == math.huge}
	end
	function written(path, columns, rows, options)
		local out = files.create_table(path, columns, options)
		for _, row in ipairs(rows) do out:write(row) end
		out:close()
		return files.read(path)
	end
	function copied(source, target)
		local input = files.records(source)
		local out = files.create_table(target, input:layout().names)
		for record in input do out:write(record) end
		out:close()
		return files.read(target)
	end
	function aborted(path) local out = files.create_table(path, {"a"}); out:write({1}); out:abort() end`, `
	const all = source => json.encode(Array.from(source));
	function records(path, options) { return all(files.records(path, options)) }
	function jsonl(path, options) { return all(files.jsonl(path, options)) }
	function layout(path) {
		const l = files.records(path).layout();
		return [l.sep, l.names, l.skipped, l.doubts.length];
	}
	function secondAsNumber(path) { return records(path, {header: false, numbers: [1]}) }
	function lenient(path) {
		const lines = [], reader = files.records(path, {onError(e) { if (lines.push(e.line) === 2) reader.close() }});
		return [all(reader), lines];
	}
	function special(path) {
		for (const v of files.jsonl(path, {bigInts: true, nan: true})) {
			return [typeof v[0] === "bigint", String(v[0]), v[1], Number.isNaN(v[2]), v[3] === -Infinity];
		}
	}
	function decoded(text) {
		const v = json.decode(text, {bigInts: true, nan: true});
		return [String(v[0]), v[1] === Infinity];
	}
	function written(path, columns, rows, options) {
		const out = files.createTable(path, columns, options);
		for (const row of rows) out.write(row);
		out.close();
		return files.read(path);
	}
	function copied(source, target) {
		const input = files.records(source), out = files.createTable(target, input.layout().names);
		for (const record of input) out.write(record);
		out.close();
		return files.read(target);
	}
	function aborted(path) { const out = files.createTable(path, ["a"]); out.write([1]); out.abort() }`)

func fileHolding(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRecords(t *testing.T) {
	run(t,
		Case{Source: recordScripts},
		gives(`[{"z_id":"007","__proto__":"x\r\ny","":""}]`, "records",
			fileHolding(t, "z_id,__proto__,\"\"\n007,\"x\r\ny\",\n")),
		gives(`[{"a":"é","n":1.5}]`, "records", fileHolding(t, "a;n\n\xe9;1,5"),
			Fields{"numbers": list("n"), "encoding": "latin1"}),
		gives(`[{"a":"1"},{"a":"1","b":"2","":"3"}]`, "records", fileHolding(t, "a,b\n1\n1,2,3\n"),
			Fields{"ragged": true}),
		gives(`[{"a":"3","b":"4"}]`, "records", fileHolding(t, "a,b\n1,2\n3,4\n"), Fields{"start": 5}),
		gives(`[["1",2]]`, "secondAsNumber", fileHolding(t, "1,2\n")),
		gives(list(";", list("a", "a_2"), list(1, 2), 2), "layout", fileHolding(t, "sep=;\nTitle\na;a\nx;y\n")),
		gives(`[{"a":"@x","b":"\"y"}]`, "records", fileHolding(t, "a,b\n'@x,\"y\n"), Fields{"quote": false}),
		gives(`[{"a":"'@x"}]`, "records", fileHolding(t, "a\n'@x\n"), Fields{"raw": true}),
		gives(list(`[{"a":"1","b":"2"},{"a":"4","b":"5"}]`, list(3, 5)), "lenient",
			fileHolding(t, "a,b\n1,2\n3\n4,5\n\xff,6\n7,8\n")),
		gives(`[{"a":"1","b":"2"}]`, "records", fileHolding(t, "a,b\n1,2\n# x\n")),
		fails(fault.Format, "line 3", "records", fileHolding(t, "a,b\n1,2\n# x\n"), Fields{"comment": ""}),
		fails(fault.Format, "line 3, column 2", "records", fileHolding(t, "a,b\n1,2\n3\n")),
		fails(fault.Argument, `no column "zz"`, "records", fileHolding(t, "a,b\n"), Fields{"numbers": list("zz")}),
	)
}

func TestJSONLines(t *testing.T) {
	run(t,
		Case{Source: recordScripts},
		gives(`[{"a":[1]},null,false,"x"]`, "jsonl", fileHolding(t, "\ufeff{\"a\": [1]}\r\n\n \nnull\nfalse\n\"x\"")),
		gives(list(true, "18446744073709551615", 7, true, true), "special",
			fileHolding(t, "[18446744073709551615, 7, NaN, -Infinity]")),
		gives(list("-9007199254740993", true), "decoded", "[-9007199254740993,Infinity]"),
		fails(fault.Format, "not JSON", "decoded", "[1NaN]"),
		fails(fault.Format, "line 2, column 2, offset 3: this is not JSON, which has no -Infinity", "jsonl",
			fileHolding(t, "1\n[-Infinity]")),
		fails(fault.Number, "line 2, column 1", "jsonl", fileHolding(t, "1\n9007199254740993")),
		fails(fault.Format, "json.decode", "jsonl", fileHolding(t, "{\n\"a\": 1\n}")),
	)
}

func TestCreateTable(t *testing.T) {
	dir, columns, old := t.TempDir(), list("a", "name"), fileHolding(t, "old")
	out := filepath.Join(dir, "out.csv")
	const odd = "z,__proto__,\"\"\n\"a,\"\"\",\"\r\n\",\n"
	run(t,
		Case{Source: recordScripts},
		gives("a,name\n-1.5,'=A1\n,true\n-2,\"x,y\"\n", "written", out, columns,
			list(list(-1.5, "=A1"), Fields{"name": true}, list("-2", "x,y"))),
		gives("a;name\r\n=A1;é\r\n", "written", out, columns, list(list("=A1", "é")),
			Fields{"raw": true, "sep": ";", "newline": "crlf", "encoding": "utf-16le", "bom": true}),
		gives("a\tname\n", "written", filepath.Join(dir, "out.tsv.gz"), columns, list()),
		gives("z,__proto__,\"\"\n\"a,\"\"\",\"'\r\n\",\n", "copied", fileHolding(t, odd), out),
		fails(fault.Argument, "which a .parquet file is not", "written", filepath.Join(dir, "no", "x.parquet"), columns,
			list()),
		fails(fault.Argument, `no column "nane"; did you mean "name"`, "written", old, columns,
			list(list(1, 2), Fields{"nane": 1})),
		fails(fault.Mismatch, "has 2 columns", "written", old, columns, list(list(1))),
		fails(fault.Argument, "cannot hold a list", "written", old, columns, list(list(1, list(2)))),
		fails(fault.Argument, "repeated", "written", old, list("a", "a"), list()),
		fails(fault.Encoding, "", "written", old, columns, list(list("a", "語")), Fields{"encoding": "latin1"}),
		Case{Call: "aborted", Args: list(old)},
		gives("old", "files.read", old),
	)
}

func TestTablesNeedGrants(t *testing.T) {
	path := fileHolding(t, "1\n")
	scripttest.Run(t, slices.Concat(everyEngine, workers), script.Config{Modules: std.Modules()},
		Case{Source: recordScripts},
		fails(fault.Denied, "", "records", path),
		fails(fault.Denied, "", "jsonl", path),
		fails(fault.Denied, "", "written", path, list("a"), list()),
	)
}
