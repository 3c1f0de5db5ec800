package conformance

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

var jsonScripts = both(`
	local function decode(text) return json.decode(text, {big_ints = true, nan = true}) end
	local function empty(v, depth)
		if type(v) ~= "table" then return end
		for key, item in pairs(v) do
			if depth == 0 then v[key] = nil else empty(item, depth - 1) end
		end
	end
	function exact(text) return json.encode(decode(text), {nan = true}) end
	function plain(text) return json.encode(json.decode(text)) end
	function emptied(text, depth) local v = decode(text); empty(v, depth); return json.encode(v, {nan = true}) end
	function copied(path)
		for v in files.jsonl(path, {big_ints = true}) do return json.encode(v) end
	end`, `
	const decode = text => json.decode(text, {bigInts: true, nan: true});
	function empty(v, depth) {
		if (typeof v !== "object" || v === null) return;
		if (depth > 0) Object.values(v).forEach(item => empty(item, depth - 1));
		else if (Array.isArray(v)) v.length = 0;
		else Object.keys(v).forEach(key => delete v[key]);
	}
	function exact(text) { return json.encode(decode(text), {nan: true}) }
	function plain(text) { return json.encode(json.decode(text)) }
	function emptied(text, depth) { const v = decode(text); empty(v, depth); return json.encode(v, {nan: true}) }
	function copied(path) {
		for (const v of files.jsonl(path, {bigInts: true})) return json.encode(v);
	}`)

func TestEmptiedObjectStaysAnObject(t *testing.T) {
	var keys []string
	for i := range 100 {
		keys = append(keys, fmt.Sprintf(`"k%d":1`, i))
	}
	run(t,
		Case{Source: jsonScripts},
		gives(`{"labels":{},"tags":[]}`, "emptied", `{"labels":{"tier":"web"},"tags":[1,null]}`, 1),
		gives(`{}`, "emptied", "{"+strings.Join(keys, ",")+"}", 0),
		inLua(`{}`, `local t = json.decode('{"a":1}'); t.a = nil; t[900] = 1; t[900] = nil; return json.encode(t)`),
		inLua(`{"b":2,"c":3}`, `local t = json.decode('{"a":1,"b":2}'); t.a, t.c = nil, 3; return json.encode(t)`),
		inLua(true, `return getmetatable(json.decode('{"a":1}')) == nil and next(json.decode('{"a":1}')) == "a"`),
	)
}

func TestLargeIntegersKeepTheirDigits(t *testing.T) {
	const id = "1234567890123456789"
	same := func(call, text string) Case { return gives(text, call, text) }
	changed := func(want, text, change string) Case {
		return inLua(strings.ReplaceAll(want, "ID", id), strings.ReplaceAll(
			`local t = json.decode('`+text+`', {big_ints = true}); `+change+`; return json.encode(t)`, "ID", id))
	}
	run(t,
		Case{Source: jsonScripts},
		same("plain", `{"ns":1700000000123456768}`),
		same("plain", `[9007199254740992,-9223372036854775808,10000000000000000000,1267650600228229401496703205376]`),
		same("plain", `[6.02214076e+23,1e+300,1.7976931348623157e+308]`),
		same("exact", `{"id":`+id+`,"id_str":"`+id+`","all":[-`+id+`,"`+id+`",`+id+`]}`),
		same("exact", "[-"+strings.Repeat("9", 4300)+"]"),
		fails(fault.Limit, "4300 digits", "exact", strings.Repeat("9", 4301)),
		Case{Source: both("", `json.encode(10n ** 4300n)`), Code: fault.Limit},
		gives(`{"id":`+id+`,"w":1}`, "copied", fileHolding(t, `{"id":`+id+`,"w":1.0}`)),
		changed(`{"id":ID,"kind":"string"}`, `{"id":ID}`, `t.kind = type(t.id)`),
		changed(`{"id":"ID0"}`, `{"id":ID}`, `t.id = t.id .. "0"`),
		changed(`{"id":ID,"text":"ID"}`, `{"id":ID}`, `t.text = t.id`),
		changed(`{"id":"ID"}`, `{"id":ID,"id":"ID"}`, `t.x = nil`),
		changed(`[ID,ID]`, `[ID,1]`, `t[2] = t[1]`),
		changed(`["ID"]`, `[ID,"ID"]`, `table.remove(t, 1)`),
		changed(`[1,ID,"ID"]`, `[ID,"ID"]`, `table.insert(t, 1, 1)`),
		changed(`["12"]`, `[ID]`, `t[1] = t[1]:sub(1, 2)`),
		changed(`["x",2]`, `[ID,2]`, `t[1] = "x"`),
		changed(`[ID,ID1]`, `[1,ID,ID1]`, `table.remove(t, 1)`),
		changed(`[ID,ID1]`, `[ID1,ID]`, `table.sort(t)`),
		changed(`[1,"ID"]`, `[ID,"ID"]`, `t[1] = 1`),
	)
}

// A module that stays in the host must get from a worker what it would get in-process.
func TestLargeIntegersPassThroughAHostsModule(t *testing.T) {
	echo := bindings.Func1("echo", "", bindings.Pure1(func(v any) any { return v }), bindings.Data.Arg("v"), bindings.Data)
	config := script.Config{Modules: append(std.Modules(), bindings.NewModule("host", "", echo))}
	const text = `{"id":1234567890123456789,"2":[-1234567890123456789,"1234567890123456789"]}`
	scripttest.Run(t, everyEngine, config, evaluates(text,
		`json.encode(host.echo(json.decode('`+text+`', {big_ints = true})))`,
		`json.encode(host.echo(json.decode('`+text+`', {bigInts: true})))`))
}

func TestObjectsKeepTheOrderOfKeysThatAreNumbers(t *testing.T) {
	run(t, evaluates(`{"b":1,"2":4,"c":5}`,
		`(function(v) v["10"], v["2"], v.c = nil, 4, 5; return json.encode(v) end)(json.decode('{"b":1,"10":2,"2":3}'))`,
		`(v => (delete v[10], v[2] = 4, v.c = 5, json.encode(v)))(json.decode('{"b":1,"10":2,"2":3}'))`))
}

// randomJSON gives a document as encode spells it, and the same with the containers at one depth emptied.
func randomJSON(random *rand.Rand, depth, emptyAt int) (whole, emptied string) {
	kind := random.IntN(5)
	if depth > 0 && (kind > 1 || depth > 3) {
		whole = randomJSONScalar(random)
		return whole, whole
	}
	keys := []string{"", "0", "1", "2", "10", "-1", "1.5", "01", "4294967295", "__proto__", "__index", "length",
		"toJSON", "constructor", "é", "a", "b", "\ufffd"}
	var items, emptiedItems []string
	for _, key := range random.Perm(len(keys))[:random.IntN(6)] {
		item, emptiedItem := randomJSON(random, depth+1, emptyAt)
		label := []string{"", `"` + keys[key] + `":`}[kind%2]
		items = append(items, label+item)
		if depth != emptyAt {
			emptiedItems = append(emptiedItems, label+emptiedItem)
		}
	}
	brackets := []string{"[%s]", "{%s}"}[kind%2]
	return fmt.Sprintf(brackets, strings.Join(items, ",")), fmt.Sprintf(brackets, strings.Join(emptiedItems, ","))
}

func randomJSONScalar(random *rand.Rand) string {
	switch random.IntN(5) {
	case 0:
		return new(big.Int).Lsh(big.NewInt(int64(random.Uint64())>>random.IntN(64)), random.UintN(70)).String()
	case 1:
		text, _ := json.Marshal(math.Ldexp(random.NormFloat64(), random.IntN(120)-80))
		return string(text)
	case 2:
		return strconv.Quote(strconv.Itoa(random.IntN(3)) + "234567890123456789")
	case 3:
		return strconv.Itoa(1+random.IntN(2)) + "234567890123456789"
	}
	words := []string{"null", "null", "true", "false", "-0", "0", "5e-324", "NaN", "Infinity", "-Infinity", `""`,
		`"\u0000\n\"\\/<é🎉"`}
	return words[random.IntN(len(words))]
}

func TestJSONComesBackAsItWentIn(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	cases := []Case{{Source: jsonScripts}}
	for range 12 {
		var wholes, emptieds, doubles []string
		depth := random.IntN(3)
		for range 40 {
			whole, emptied := randomJSON(random, 0, depth)
			wholes, emptieds = append(wholes, whole), append(emptieds, emptied)
			doubles = append(doubles, big.NewFloat(math.Ldexp(float64(random.Int64()), random.IntN(7))).Text('f', 0))
		}
		inList := func(items []string) string { return "[" + strings.Join(items, ",") + "]" }
		cases = append(cases, gives(inList(wholes), "exact", inList(wholes)),
			gives(inList(emptieds), "emptied", inList(wholes), depth+1), gives(inList(doubles), "plain", inList(doubles)))
	}
	run(t, cases...)
}
