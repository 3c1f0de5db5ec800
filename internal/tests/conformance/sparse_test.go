package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

// sparseScripts give each record as a list, with ids as text once their type is checked.
var sparseScripts = both(`
	local function id(x) assert(type(x) == "string"); return x end
	function libsvm(path, options)
		local all = {}
		for r in files.libsvm(path, options) do
			all[#all + 1] = {r.label, r.qid and id(r.qid) or false, r.indices, r.values:totable(), r.line or false}
		end
		return all
	end
	function slots(path, schema, options)
		local all = {}
		for sample in files.slots(path, schema, options) do
			for _, slot in ipairs(schema) do
				local v = sample[slot.name]
				if slot.type == "float" then v = v:totable() else for _, x in ipairs(v) do id(x) end end
				all[#all + 1] = v
			end
		end
		return all
	end
	function count(path) return #libsvm(path) end`, `
	const id = x => { if (typeof x !== "bigint") throw new Error(typeof x); return String(x) };
	function libsvm(path, options) {
		return Array.from(files.libsvm(path, options), r => [r.label, r.qid !== null && id(r.qid), r.indices, Array.from(r.values), r.line ?? false]);
	}
	function slots(path, schema, options) {
		return Array.from(files.slots(path, schema, options)).flatMap(sample =>
			schema.map(({name, type}) => type === "float" ? Array.from(sample[name]) : sample[name].map(id)));
	}
	function count(path) { return libsvm(path).length }`)

func TestSparseFiles(t *testing.T) {
	dir, made := t.TempDir(), 0
	file := func(content string) string {
		made++
		path := filepath.Join(dir, fmt.Sprint(made))
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	slot := func(name, kind string) Fields { return Fields{"name": name, "type": kind} }
	schema := list(slot("user_id", "uint64"), slot("w", "float"))
	badRow := func(code fault.Code, message, line string) Case {
		return fails(code, message, "libsvm", file("1 1:1\n"+line+"\n"))
	}
	badSample := func(code fault.Code, message, line string) Case {
		return fails(code, message, "slots", file("1 1 1 1\n"+line+"\n"), schema)
	}
	const maxID = "18446744073709551615"
	run(t,
		Case{Source: sparseScripts},
		gives(list(
			list(1, maxID, list(0, 7), list(0.5, -2000), 2),
			list(-1.5, false, list(), list(), 4),
			list(0, "0", list(9, 2, float64(1<<53+2)), list(1, 2, 3), 5),
		), "libsvm", file("# title\n+1\tqid:"+maxID+" 0:.5\t7:-2e3 # 8:1\r\n \n-1.5#\n0 qid:0 9:1 2:2 9007199254740994:3")),
		gives(list(), "libsvm", file("")),
		gives(list(list(0.1, false, list(1), list(float64(float32(0.1))), 1)), "libsvm", file("0.1 1:0.1"),
			Fields{"bits": 32}),
		gives(list(list(2, false, list(), list(), false)), "libsvm", file("1\n2\n3\n"), Fields{"start": 1, "stop": 4}),
		fails(fault.Number, "line 1, column 5, offset 10", "libsvm", file("\xff\xfe1\x00 \x002\x00:\x00x\x00")),
		fails(fault.Number, "too large for 32 bits", "libsvm", file("1 1:1e39"), Fields{"bits": 32}),
		badRow(fault.Format, `line 2, column 7, offset 12: "3" is not a pair`, "1 2:1 3"),
		badRow(fault.Format, `"3:" is not a pair`, "1 3: 4"),
		badRow(fault.Format, `":4" is not a pair`, "1 :4"),
		badRow(fault.Number, `column 5, offset 10: the value "0,5" of index 3`, "1 3:0,5"),
		badRow(fault.Number, `the value "4:5"`, "1 3:4:5"),
		badRow(fault.Number, "too large for 64 bits", "1 3:1e999"),
		badRow(fault.Number, `column 3, offset 8: the index "-3" is negative`, "1 -3:4"),
		badRow(fault.Number, `"1.5" is not a whole number`, "1 1.5:4"),
		badRow(fault.Number, `index "9007199254740993" would be rounded`, "1 9007199254740993:4"),
		badRow(fault.Number, `label "9007199254740993" would be rounded`, "9007199254740993 1:4"),
		badRow(fault.Format, "column 7, offset 12: the index 3 is repeated", "1 3:1 3:2"),
		badRow(fault.Format, "column 17, offset 22: the index 5 is repeated", "1 qid:1 5:1 3:1 5:2 3:1"),
		badRow(fault.Format, `column 1, offset 6: "1,2" looks like several labels`, "1,2 3:4"),
		badRow(fault.Format, "not with a label", " 3:4"),
		badRow(fault.Number, `the label "cat"`, "cat 3:4"),
		badRow(fault.Number, `column 7, offset 12: the qid "18446744073709551616" is out of range`,
			"1 qid:18446744073709551616"),
		badRow(fault.Format, "qid is out of place", "1 3:4 qid:1"),

		gives(list(list("17", maxID), list(0.5), list("0"), list(1, -2)), "slots",
			file("2 17 "+maxID+" 1 0.5 \t\r\n1\t0 2 1 -2"), schema),
		gives(list(list("2"), list(float64(float32(0.1)))), "slots", file("1 1 1 1\n1 2 1 0.1\n"), schema,
			Fields{"bits": 32, "start": 1}),
		gives(list(list("4"), list(5)), "slots", file("1 4 1 5"), list(slot("__proto__", "uint64"), slot("a b", "float"))),
		badSample(fault.Format, `line 2, column 5, offset 12: slot "w" has a count of 3, but the line ends after 2`,
			"1 1 3 1 2"),
		badSample(fault.Format, `line 2, column 4, offset 11: the line ends before slot "w"`, "1 1"),
		badSample(fault.Format, `slot "user_id" has a count of 0`, "0 1 1"),
		badSample(fault.Format, `slot "user_id" has a count of `+maxID, maxID+" 1"),
		badSample(fault.Format, `slot "user_id" begins with "-1"`, "-1 1 1 1"),
		badSample(fault.Format, `slot "w" begins with "0.5"`, "2 1 1 0.5"),
		badSample(fault.Number, `slot "user_id", "18446744073709551616" is out of range`, "1 18446744073709551616 1 1"),
		badSample(fault.Number, `slot "user_id", "-1" is negative`, "1 -1 1 1"),
		badSample(fault.Number, `slot "w", "0,5" is not a number`, "1 1 1 0,5"),
		badSample(fault.Number, `slot "w", "`+maxID+`" would be rounded`, "1 1 1 "+maxID),
		badSample(fault.Format, `line 2, column 1, offset 8: the line is blank where slot "user_id"`, " "),
		badSample(fault.Format, `column 9, offset 16: "1 9" is left over after the last slot, "w"`, "1 1 1 1 1 9"),
		fails(fault.Argument, "the schema is empty", "slots", file(""), list()),
		fails(fault.Argument, `"a" is repeated`, "slots", file(""), list(slot("a", "float"), slot("a", "uint64"))),
		fails(fault.Argument, "uint64", "slots", file(""), list(slot("a", "int"))),
	)
}

func TestCorpusLibsvm(t *testing.T) {
	corpus := os.Getenv("SENNIT_CORPUS")
	if corpus == "" {
		t.Skip("SENNIT_CORPUS is not set")
	}
	path := filepath.Join(corpus, "embeddings", "testcorpus.svmlight")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	run(t, Case{Source: sparseScripts}, gives(strings.Count(string(data), "\n"), "count", path))
}
