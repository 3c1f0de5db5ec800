package conformance

import (
	"math"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func fails(code fault.Code, message, call string, args ...any) Case {
	return Case{Call: call, Args: args, Code: code, Message: message}
}

func TestUTF(t *testing.T) {
	run(t,
		gives("é", "utf.decode", []byte("\xff\xfe\xe9\x00")),
		gives("\ufeffa", "utf.decode", "\ufeffa", nil, Fields{"keep_bom": true}),
		gives("a\ufffd", "utf.decode", []byte("a\xff"), "UTF8", Fields{"errors": "replace"}),
		fails(fault.Encoding, "offset 1", "utf.decode", []byte("a\xff")),
		fails(fault.Argument, "utf-16", "utf.decode", "a", "utf-61"),
		gives("\xfe\xff\x00a", "utf.encode", "a", "utf-16be", Fields{"bom": true}),
		gives("\xff\xfea\x00", "utf.encode", "\ufeffa", "utf-16le"),
		gives("\x80", "utf.convert", []byte("\xac\x20"), "utf-16le", "cp1252"),
		gives(false, "utf.valid", []byte("\xed\xa0\x80")),
		gives(3, "utf.length", "aé😀"),
		gives(list(0xFEFF, 0xD83D, 0xDE00), "utf.utf8_to_utf16", "\ufeff😀"),
		gives(list(0x1F600), "utf.utf8_to_utf32", "😀"),
		gives("é", "utf.utf16_to_utf8", list(0xE9)),
		gives(list(0x1F600), "utf.utf16_to_utf32", list(0xD83D, 0xDE00)),
		gives("", "utf.utf32_to_utf8", list()),
		gives(list(0xD83D, 0xDE00), "utf.utf32_to_utf16", list(0x1F600)),
		fails(fault.Encoding, "offset 2", "utf.utf16_to_utf8", list(65, 0xD800)),
		fails(fault.Argument, "0 to 65535", "utf.utf16_to_utf8", list(65536)),
		Case{Source: both(`utf.length("a\255")`, `utf.length("a\ud800")`), Code: fault.Encoding, Message: "offset 1"},
		Case{Source: both(`utf.encode("\255", "utf-8", {errors = "replace"})`,
			`utf.encode("\ud800", "utf-8", {errors: "replace"})`), Want: "\ufffd"},
		Case{Source: both("", `utf.decode(new DataView(new Uint8Array([97, 98, 99]).buffer, 1))`), Want: "bc"},
		Case{Source: both("", `utf.decode(new Uint16Array([97, 98]).subarray(1), "utf-16le") + utf.decode(new Uint8Array([99]).buffer)`), Want: "bc"},
		Case{Source: both("", `utf.utf8ToUtf16("") instanceof Uint16Array && utf.encode("", "utf-8").length`), Want: 0},
	)
}

func TestText(t *testing.T) {
	run(t,
		gives("a \x00 b\u0085", "text.trim", " a \x00 b\u0085\n"),
		gives("ab", "text.erase_spaces", " a\tb"),
		gives(list("a", "b\u00a0c"), "text.fields", " a  b\u00a0c"),
		gives(2, "text.count_spaces", "  a "),
		Case{Source: both(`text.count_nonspaces("é😀 a") - 6`, `text.countNonspaces("é😀 a") - 3`), Want: 0},
		gives(list("a", "b", ""), "text.split", "a::b::", "::"),
		gives(list(""), "text.split", "", ","),
		fails(fault.Argument, "empty", "text.split", "a", ""),
		gives("a,,b", "text.join", list("a", "", "b"), ","),
		gives(3, "text.count", "aaaa", "aa"),
		gives(2, "text.count", "aaaa", "aa", Fields{"overlap": false}),
		gives("1", "text.to_string", true),
		gives("boom [-9223372036854775808]", "text.graph_error", "boom", int64(math.MinInt64)),
		gives(10, "text.byte_length", list("alpha"), "utf-16"),
		Case{Source: both(`text.unpack(text.pack({"é", ""}, "utf-32"), 2, "utf-32")`,
			`text.unpack(text.pack(["é", ""], "utf-32"), 2, "utf-32")`), Want: list("é", "")},
		fails(fault.Argument, "", "text.pack", list("a"), "gbk"),
		Case{Source: both("", `[" a", "b "].map(text.trim)`), Want: list("a", "b")},
	)
}

func TestFloats(t *testing.T) {
	run(t,
		gives(list(1.5, 250), "floats.parse", "1,5; 2,5D+02", Fields{"sep": ";", "decimal": ","}),
		fails(fault.Number, "offset 2", "floats.parse", "1 2x"),
		gives(Fields{"values": list(2020, -1, -31), "consumed": 10}, "floats.scan", "2020-01-31 x"),
		gives("0.1;1e+21", "floats.format", list(0.1, 1e21), Fields{"sep": ";"}),
		gives(list(float32(0.1)), "floats.vector", list(0.1), Fields{"bits": 32}),
		gives(11, "floats.dot", list(1, 2), list(3, 4)),
		gives(5, "floats.norm", list(3, 4)),
		gives(0, "floats.sum", list()),
		gives(list(4, 6), "floats.add", list(1, 2), list(3, 4)),
		gives(list(2), "floats.scale", list(1), 2),
		fails(fault.Mismatch, "", "floats.add", list(1), list(1, 2)),
		Case{Want: list(2, list(2, 5), list(0, 1)), Source: both(
			`local s = floats.stats(); s:add({1, 0/0}); s:add(floats.parse("3 5")); return {s:count(), s:mean(), s:missing()}`,
			`const s = floats.stats(); s.add([1, NaN]); s.add(floats.parse("3 5")); [s.count(), s.mean(), s.missing()]`)},
		Case{Want: list(2, 7, "[1, 7]", list(1, 7), true), Source: both(
			`local v = floats.parse("1 2"); v[2] = 7; return {#v, v[2], tostring(v), v:totable(), v[3] == nil}`, "")},
		Case{Source: both(`floats.parse("1")[2] = 1`, ""), Code: fault.Argument, Message: "cannot grow"},
		Case{Source: both(`floats.stats().add({1})`, `(0, floats.stats().add)([1])`), Code: fault.Argument,
			Message: "is a method"},
	)
}

func TestDims(t *testing.T) {
	run(t,
		Case{Source: both(`dims.unify(json.null, "N")`, `dims.unify(null, "N")`), Want: "N"},
		fails(fault.Argument, "argument 2", "dims.unify", "N"),
		Case{Source: both(`dims.parse("conv1")`, ""), Code: fault.Name, Message: "dims.allow_digits"},
		Case{Source: both("", `dims.parse("conv1")`), Code: fault.Name, Message: "dims.allowDigits"},
		gives(nil, "dims.allow_digits"),
		gives(true, "dims.valid", "conv1"),
	)
	run(t, gives(false, "dims.valid", "conv1"))
}

func TestJSON(t *testing.T) {
	const document = `{"z":[1,null,{},[]],"a":"<é\n","__proto__":{"k_k":1e+300}}`
	run(t,
		Case{Source: both("json.encode(json.decode([=["+document+"]=]))", "json.encode(json.decode(String.raw`"+document+
			"`))"), Want: document},
		gives("[\n  1,\n  []\n]", "json.encode", list(1, list()), Fields{"indent": 2}),
		gives("😀\\ud800", "json.decode", "\ufeff"+`"\ud83d\ude00\\ud800"`),
		gives(int64(1<<53), "json.decode", "9007199254740992"),
		Case{Source: both(`json.decode("null") == json.null`, `json.decode("null") === json.null`), Want: true},
		Case{Source: both(`json.encode(floats.parse("1 2"))`, `json.encode(floats.parse("1 2"))`), Want: "[1,2]"},
		fails(fault.Number, "line 2, column 1, offset 2", "json.decode", "[\n9007199254740993]"),
		fails(fault.Format, "offset 3", "json.decode", "[1,]"),
		fails(fault.Format, "", "json.decode", ""),
		fails(fault.Format, "", "json.decode", "1 2"),
		fails(fault.Encoding, "offset 1", "json.decode", `"\ud800"`),
		fails(fault.Encoding, "offset 1", "json.decode", []byte("\"\xff\"")),
		fails(fault.Number, "NaN", "json.encode", math.NaN()),
		Case{Source: both(`json.encode("\255")`, `json.encode({"\ud800": 1})`), Code: fault.Encoding},
		Case{Source: both(`local t = {}; t.t = t; json.encode(t)`, `const t = {}; t.t = t; json.encode(t)`),
			Code: fault.Argument, Message: "cycle"},
		Case{Source: both(`json.encode({1, a = 2})`, `json.encode(new Map([[1, 2]]))`), Code: fault.Argument},
		Case{Source: both("", `json.encode(2n ** 53n + 1n)`), Want: "9007199254740993"},
	)
}

func TestArgumentsAreNeverCoerced(t *testing.T) {
	run(t,
		fails(fault.Argument, "`text.trim`: argument 1 (`s`): expected a string, got a number", "text.trim", 1),
		fails(fault.Argument, "expected a number, got a string", "floats.scale", list(1), "2"),
		fails(fault.Argument, "expected an integer, got 1.5", "text.graph_error", "a", 1.5),
		fails(fault.Argument, "expected an integer, got a string", "text.graph_error", "a", "1"),
		fails(fault.Argument, "may have been rounded", "text.graph_error", "a", 1e17),
		fails(fault.Argument, "got 2 arguments", "text.trim", "a", "b"),
		fails(fault.Argument, `unknown option "bitz"; did you mean "bits"?`, "floats.parse", "1", Fields{"bitz": 32}),
		Case{Source: both(`text.join({"a", 1}, "")`, `text.join(["a", "b", 1], "")`), Code: fault.Argument,
			Message: "item 2: expected a string"},
		Case{Source: both(`files.lines("x", {maxLine = 1})`, `files.lines("x", {max_line: 1})`), Code: fault.Argument,
			Message: "did you mean"},
	)
}

func TestATableKeyedByIDsIsNoList(t *testing.T) {
	run(t,
		raises(fault.Argument, "tostring", `json.encode({[1001] = "a", [1002] = "b"})`, ``),
		evaluates("[1,null,3]", `json.encode({1, nil, 3})`, `json.encode([1, null, 3])`),
	)
}
