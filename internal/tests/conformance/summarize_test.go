package conformance

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

// describeGroups gives each group as "key count field", or else the error's code and line.
var describeGroups = both(`
	function groups(path, options, field)
		local ok, result = pcall(files.summarize, path, options)
		if not ok then return result.code .. " " .. (result.line or 0) end
		local described = {table.concat(result.names, ",")}
		for _, g in ipairs(result.groups) do
			local shown = field == "sparklines" and table.concat(g.sparklines, "|") or floats.format(g[field])
			described[#described + 1] = table.concat(g.key, "/") .. " " .. g.count .. " " .. shown
		end
		return table.concat(described, "; ")
	end
	function by_second(path) return groups(path, {by = {2}}, "sum") end`, `
	globalThis.groups = (path, options, field) => {
		try {
			const result = files.summarize(path, options);
			const show = (g) => (field === "sparklines" ? g.sparklines.join("|") : floats.format(g[field]));
			return [result.names.join(), ...result.groups.map((g) => [g.key.join("/"), g.count, show(g)].join(" "))].join("; ");
		} catch ({code, line}) {
			return code + " " + (line ?? 0);
		}
	};
	globalThis.by_second = (path) => groups(path, {by: [1]}, "sum"); null`)

func saveTable(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSummarize(t *testing.T) {
	const head, body = "kind,zip,x,y\n", "b,007,1,\na,7,2,4\nb,007,3,8\n"
	long := head + strings.Repeat(body, 10_000)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write([]byte(long)); err != nil || packer.Close() != nil {
		t.Fatal(err)
	}
	small, byZip := saveTable(t, head+body), Fields{"by": "zip"}
	run(t, Case{Source: describeGroups},
		gives("zip,x,y;  3 21 6 12", "groups", small, Fields{}, "sum"),
		gives("x,y;  3 1 2.8284271247461903", "groups", small, Fields{"text": list("zip")}, "std"),
		gives("x,y; 007 2 2 8; 7 1 2 4", "groups", small, byZip, "mean"),
		gives("x,y; 007 2 1 8; 7 1 2 4", "groups", small, Fields{"by": "zip", "bits": 32}, "min"),
		gives("x,y; 007 2 3 8; 7 1 2 4", "groups", small, byZip, "max"),
		gives("x,y; 007/b 2 0 1; 7/a 1 0 0", "groups", small, Fields{"by": list("zip", "kind")}, "missing"),
		gives("x,y; 007 2 █       █|█; 7 1 █|█", "groups", small, Fields{"by": "zip", "sparklines": true}, "sparklines"),
		gives("x,y; 007 20000 40000 80000; 7 10000 20000 40000", "groups", saveTable(t, packed.String()), byZip, "sum"),
		gives("x,y;  0 0 0", "groups", saveTable(t, "x,y\n"), Fields{}, "sum"),
		gives("; 007 2 4 8; 7 1 2 4", "by_second", saveTable(t, body)),
		gives("argument 0", "by_second", small),
		gives("argument 0", "by_second", saveTable(t, "x,2,y\n1,2,3\n")),
		gives("format 30002", "groups", saveTable(t, long+"a,7,1\n"), byZip, "sum"),
	)
}

func TestTooManyGroupsIsALimit(t *testing.T) {
	table := "id,x\n"
	for letter := 'a'; letter <= 'z'; letter++ {
		table += string(letter) + ",1\n"
	}
	scripttest.Run(t, slices.Concat(everyEngine, workers),
		script.Config{Modules: std.Modules(std.AllFiles()), MaxBytes: 16 << 10},
		Case{Source: describeGroups}, gives("limit 9", "groups", saveTable(t, table), Fields{"by": "id"}, "sum"))
}
