package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

const arraySamples = "../../../core/tensor/arrayfile/testdata"

// arrayFileCalls gives a tensor as "names; shape; values", or else the error's code.
var arrayFileCalls = Case{Source: both(`
	local function attempt(f, ...)
		local ok, result = pcall(f, ...)
		return ok and result or result.code
	end
	local function show(t)
		return table.concat(t:names(), " ") .. "; " .. table.concat(t:shape(), " ") .. "; " .. floats.format(t:values())
	end
	function opened(call, path, options) return attempt(function() return show(tensor[call](path, options)) end) end
	function converted(from, to, entries)
		return attempt(function()
			local t, map = tensor.read(from), {}
			for _, entry in ipairs(entries) do map[entry] = t end
			tensor.save(to, #entries > 0 and map or t)
			return "saved"
		end)
	end
	function listed(path)
		return attempt(function()
			local all = {}
			for i, e in ipairs(tensor.inspect(path)) do
				all[i] = table.concat({e.entry, e.dtype, table.concat(e.shape, ","), table.concat(e.names, ",")}, " ")
			end
			return table.concat(all, "; ")
		end)
	end
	function relayed(from, to) tensor.save(to, tensor.load(from)) return files.read(to) end`, `
	const attempt = (f) => { try { return f(); } catch ({code}) { return code; } };
	const show = (t) => [t.names().join(" "), t.shape().join(" "), floats.format(t.values())].join("; ");
	globalThis.opened = (call, path, options) => attempt(() => show(tensor[call](path, options)));
	globalThis.converted = (from, to, entries) => attempt(() => {
		const t = tensor.read(from);
		tensor.save(to, entries.length > 0 ? Object.fromEntries(entries.map((entry) => [entry, t])) : t);
		return "saved";
	});
	globalThis.listed = (path) => attempt(() =>
		tensor.inspect(path).map((e) => [e.entry, e.dtype, e.shape, e.names].join(" ")).join("; "));
	globalThis.relayed = (from, to) => { tensor.save(to, tensor.load(from)); return files.read(to); }; null`)}

func TestArraysFromPythonLoad(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(arraySamples, "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	cases := []Case{arrayFileCalls}
	for line := range strings.Lines(string(table)) {
		var c struct {
			File, Entry, Error string
			Shape, Values      []float64
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		want := c.Error
		if want == "" {
			names := strings.TrimSpace(strings.Repeat("* ", len(c.Shape)))
			want = names + "; " + spacedNumbers(c.Shape) + "; " + spacedNumbers(c.Values)
		}
		cases = append(cases, gives(want, "opened", "load", filepath.Join(arraySamples, c.File), Fields{"entry": c.Entry}))
	}
	run(t, cases...)
}

func spacedNumbers(numbers []float64) string { return strings.Trim(fmt.Sprint(numbers), "[]") }

func TestTensorsAreReadAndSaved(t *testing.T) {
	const text = "row,x,y\na,0.5,2\nb,3,-4\n"
	table, dir := saveTable(t, text), t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	run(t, arrayFileCalls,
		gives("row column; 2 2; 0.5 2 3 -4", "opened", "read", table, Fields{}),
		gives("N C; 2 1; 2 -4", "opened", "read", table, Fields{"names": list("N", "C"), "text": list("x"), "bits": 32}),
		gives("mismatch", "opened", "read", table, Fields{"names": list("N")}),
		gives("format", "opened", "load", table, Fields{}),
		gives("io", "opened", "load", at("absent"), Fields{}),

		gives("saved", "converted", table, at("one.safetensors"), list()),
		gives("tensor f64 2,2 row,column", "listed", at("one.safetensors")),
		gives(text, "relayed", at("one.safetensors"), at("back.csv")),
		gives("saved", "converted", table, at("words.bin.gz"), list()),
		gives("2 2\na 0.5 2\nb 3 -4\n", "relayed", at("words.bin.gz"), at("back.vec")),
		gives("saved", "converted", table, at("two.npz"), list("fc_weight", "b")),
		gives("b f64 2,2 *,*; fc_weight f64 2,2 *,*", "listed", at("two.npz")),
		gives("argument", "opened", "load", at("two.npz"), Fields{}),
		gives("N C; 2 2; 0.5 2 3 -4", "opened", "load", at("two.npz"), Fields{"entry": "b", "names": list("N", "C")}),

		// A refused save leaves the old file whole.
		gives("saved", "converted", table, at("kept.npy"), list()),
		gives("argument", "converted", table, at("kept.npy"), list("a")),
		gives(" f64 2,2 *,*", "listed", at("kept.npy")),
	)
}

func TestArrayFilesNeedGrantsAndKeepToTheLimit(t *testing.T) {
	large := saveTable(t, strings.Repeat("1 2 3 4\n", 1000))
	readable := os.DirFS(filepath.Dir(large))
	engines := slices.Concat(everyEngine, workers)
	scripttest.Run(t, engines, script.Config{Modules: std.Modules()}, arrayFileCalls,
		gives("denied", "opened", "read", "table", Fields{}),
		gives("denied", "opened", "load", "table", Fields{}),
		gives("denied", "listed", "table"))
	scripttest.Run(t, engines, script.Config{Modules: std.Modules(std.ReadFrom(readable))}, arrayFileCalls,
		gives("denied", "converted", "table", "out.npy", list()))
	scripttest.Run(t, engines, script.Config{Modules: std.Modules(std.ReadFrom(readable)), MaxBytes: 16 << 10},
		arrayFileCalls, gives("limit", "opened", "read", "table", Fields{}))
}
