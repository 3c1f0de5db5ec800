package conformance

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

// A NaN sends encode down its plain path, as a replacer does stringify, and a lone surrogate does parse.
var jsonPathScripts = both(`
	function agrees(text, indent)
		local v, options = json.decode(text, {big_ints = true}), {nan = true, indent = indent}
		return json.encode({v, 0/0}, options):gsub("NaN", "0") == json.encode({v, 0}, options)
	end`, `
	function agrees(text, indent) {
		const v = json.decode(text, {bigInts: true}), options = {nan: true, indent};
		const parsed = JSON.parse(text), plain = JSON.parse('["\\ud800",' + text + "]")[1];
		return json.encode([v, NaN], options).replace("NaN", "0") === json.encode([v, 0], options) &&
			JSON.stringify(parsed, null, indent) === JSON.stringify(plain, (_, x) => x, indent) &&
			json.encode(parsed) === json.encode(plain);
	}`)

func TestFastAndPlainJSONAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	usual := strings.NewReplacer("NaN", "1e21", "Infinity", "1e-7", "toJSON", "t", "\ufffd", "\u2028")
	cases, all := []Case{{Source: jsonPathScripts}}, []string{}
	for i := range 1500 {
		text, _ := randomJSON(random, 0, -1)
		if all = append(all, usual.Replace(text)); i < 60 {
			cases = append(cases, gives(true, "agrees", all[i], i%3))
		}
	}
	whole := "[" + strings.Join(all, ",") + "]"
	run(t, append(cases, gives(true, "agrees", whole, 0), gives(true, "agrees", whole, 2))...)
}

func TestStringifyOfUnusualValues(t *testing.T) {
	var cases []Case
	for source, want := range map[string]string{
		`[undefined, NaN, -0, {a: undefined}, "\u2028"]`:                "[null,null,0,{},\"\u2028\"]",
		`{a: 1, get b() { return ++this.a }, c: [() => 1]}`:             `{"a":1,"b":2,"c":[null]}`,
		`{b: 1, get 1() { return ++this.b }}`:                           `{"1":2,"b":2}`,
		`[Object.defineProperty({}, "toJSON", {value: () => 7})]`:       `[7]`,
		`[new class { toJSON() { return 7 } }]`:                         `[7]`,
		`[new class { a = 1; m() {} }, Object.freeze({b: 2})]`:          `[{"a":1},{"b":2}]`,
		`[Object.assign([1], {toJSON: () => 7})]`:                       `[7]`,
		`[Object.setPrototypeOf([1, , 3], [0, 2])]`:                     `[[1,2,3]]`,
		`[Object.create(new Proxy({}, {get: () => () => 7}))]`:          `[7]`,
		`[new Proxy({a: 1}, {get: () => 7})]`:                           `[{"a":7}]`,
		`[Object(1), JSON.rawJSON("1.0")]`:                              `[1,1.0]`,
		`[JSON.rawJSON("1.0")]`:                                         `[1.0]`,
		`{"\ud800": 1}`:                                                 `{"\ud800":1}`,
		`["\ud800"]`:                                                    `["\ud800"]`,
		`JSON.parse('{"__proto__": [1e400, 9007199254740993]}')`:        `{"__proto__":[null,9007199254740992]}`,
		`Object.defineProperty({a: 1, b: 2}, "a", {enumerable: false})`: `{"b":2}`,
		`Object.defineProperty([1], 0, {get: () => 7})`:                 `[7]`,
		`(Array.prototype.toJSON = () => 7, {a: []})`:                   `{"a":7}`,
		`(Object.prototype.toJSON = () => 7, [])`:                       `7`,
		`(Object.prototype[1] = 7, [1, , 3])`:                           `[1,7,3]`,
	} {
		cases = append(cases, Case{Want: want, Source: both("", `try { JSON.stringify(`+source+`) } finally {
			delete Array.prototype.toJSON; delete Object.prototype.toJSON; delete Object.prototype[1] }`)})
	}
	run(t, append(cases, Case{Code: fault.Argument, Source: both(
		`local t = {}; t[1] = {t}; return json.encode(t)`, `{ const t = []; t.push([t]); json.encode(t) }`)})...)
}
