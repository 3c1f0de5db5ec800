package oddargs

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

// language writes the source of values and calls.
type language struct {
	engine script.Engine
	isLua  bool
	// prelude defines touch, which reads all of a result, since fields may be converted late.
	prelude string
	// misfits are values that are of the wrong type nearly everywhere.
	misfits []string
	// vectors, buffers and wideIntegers are the language's own forms of those types.
	vectors, buffers, wideIntegers []string
}

// thrown is in each error that an odd value raises by itself.
const thrown = "thrown on purpose"

var languages = []language{{
	engine: luavm.Engine(),
	isLua:  true,
	prelude: `
		made, json, floats = {}, require("sennit.json"), require("sennit.floats")
		function throw() error("` + thrown + `") end
		function cycle(key) local t = {}; t[key] = t; return t end
		function nested(depth) local t = {}; for _ = 1, depth do t = {t} end; return t end
		function touch(x) if type(x) == "table" then for _, item in pairs(x) do touch(item) end end return x end`,
	misfits: []string{
		`nil`, `json.null`, `true`, `false`, `0`, `-1`, `0.5`, `0/0`, `1/0`, `2^63`, `""`, `"..."`, `"\255"`, `"1"`,
		`{}`, `{{}}`, `{1, nil, 3}`, `{1, "a", true}`, `{1, a = 2}`, `{[0] = 1}`, `{[true] = 1}`, `{[2^40] = 1}`,
		`{[""] = ""}`, `{json.null}`, `cycle(1)`, `cycle("a")`, `nested(2000)`, `throw`, `coroutine.create(throw)`,
		`setmetatable({}, {__index = throw, __len = throw, __tostring = throw})`, `floats.vector({})`, `floats.stats()`,
	},
	vectors: []string{`floats.vector({})`, `floats.vector({1, 0/0})`, `floats.vector({1, 1e300}, {bits = 32})`},
	buffers: []string{`("\0"):rep(8)`, `("\255"):rep(16)`},
	wideIntegers: []string{
		`"9223372036854775807"`, `"-9223372036854775808"`, `"18446744073709551615"`, `"18446744073709551616"`,
	},
}, {
	engine: jsvm.Engine(),
	prelude: `
		globalThis.made = {};
		function fail() { throw new Error("` + thrown + `") }
		function cycle(x, key) { x[key] = x; return x }
		function nested(depth) { let x = []; while (depth--) x = [x]; return x }
		function touch(x) {
			if (x && typeof x === "object" && !ArrayBuffer.isView(x)) Object.values(x).forEach(touch);
			return x;
		}`,
	misfits: []string{
		`undefined`, `null`, `true`, `false`, `0`, `-1`, `0.5`, `NaN`, `Infinity`, `2 ** 63`, `""`, `"..."`, `"\ud800"`,
		`1n`, `-(2n ** 200n)`, `Symbol()`, `[]`, `[[]]`, `[1, , 3]`, `[1, "a", true]`, `[null]`, `Array(2 ** 32 - 1)`,
		`{}`, `{"": ""}`, `{length: -1}`, `Object.create(null)`, `cycle([], 0)`, `cycle({}, "a")`, `nested(2000)`, `fail`,
		`{get a() { fail() }}`, `new Proxy([1], {get: fail})`, `new Proxy({}, {ownKeys: fail})`, `new Proxy([1], {})`,
		`Object.create(Array.prototype)`, `Object.create(Uint8Array.prototype)`, `new String("a")`, `new Map([[1, 2]])`,
		`new Date(NaN)`, `/a/`, `new ArrayBuffer(3)`, `new DataView(new ArrayBuffer(3))`, `new Int8Array(1)`,
		`new BigInt64Array(1)`, `new Float32Array(0)`, `Promise.resolve()`, `require("sennit/floats").stats()`,
	},
	vectors: []string{
		`new Float64Array(0)`, `Float64Array.of(1, NaN)`, `Float32Array.of(1, 1e300)`, `new Float32Array(9).subarray(9)`,
		`Uint16Array.of(0xd800)`, `Uint32Array.of(0xffffffff, 0xdc00)`, `new Uint16Array(0)`, `new Uint32Array(70)`,
	},
	buffers: []string{
		`new Uint8Array(0)`, `new Uint8Array(8)`, `new Uint8Array(17).fill(255).subarray(1)`, `Uint8Array.of(255, 254, 0)`,
	},
	wideIntegers: []string{`2n ** 63n - 1n`, `-(2n ** 63n)`, `2n ** 64n - 1n`, `2n ** 64n`},
}}

func (l language) pick(lua, js string) string {
	if l.isLua {
		return lua
	}
	return js
}

func (l language) spell(name bridge.Name) string { return l.pick(name.Snake, name.Camel) }

func (l language) null() string { return l.pick("json.null", "null") }

func (l language) number(x float64) string {
	switch {
	case math.IsNaN(x):
		return "0/0"
	case math.IsInf(x, 0):
		return fmt.Sprint(math.Copysign(1, x), "/0")
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// text turns a byte that is not UTF-8 into a lone surrogate for JavaScript, which is its kind of bad text.
func (l language) text(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r >= ' ' && r <= '~' && r != '"' && r != '\\':
			out.WriteRune(r)
		case l.isLua:
			size = 1
			fmt.Fprintf(&out, `\%03d`, s[0])
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\udc%02x`, s[0])
		default:
			fmt.Fprintf(&out, `\u{%x}`, r)
		}
		s = s[size:]
	}
	return `"` + out.String() + `"`
}

func (l language) repeated(s string, count int) string {
	return fmt.Sprintf(l.pick("(%s):rep(%d)", "%s.repeat(%d)"), l.text(s), count)
}

func (l language) list(items []string) string {
	return l.pick("{", "[") + strings.Join(items, ", ") + l.pick("}", "]")
}

func (l language) entry(key, value string) string {
	return "[" + l.text(key) + "]" + l.pick(" = ", ": ") + value
}

func (l language) table(entries []string) string { return "{" + strings.Join(entries, ", ") + "}" }

func (l language) function(result string) string {
	return l.pick("function() return "+result+" end", "() => ("+result+")")
}
