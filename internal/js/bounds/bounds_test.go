package bounds

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
)

func newRuntime(t testing.TB, maxBytes int) *goja.Runtime {
	vm := goja.New()
	binding, err := adapter.New(vm)
	if err != nil {
		t.Fatal(err)
	}
	Install(vm, binding, maxBytes, 1000)
	return vm
}

func TestWrappersGiveTheStockAnswers(t *testing.T) {
	for _, source := range []string{
		`["ab".repeat(2.9), "".repeat(1e15), "x".padStart(4, "é"), "x".padEnd(1e12, ""), "a".concat(1, null, [2, 3], 4n)]`,
		`"x".repeat(-1)`, `"x".repeat(Infinity)`, `"".repeat.call(null, 1)`, `"".concat(Symbol())`, `[Symbol()].join()`,
		`let n = 0; "x".repeat({valueOf() { return ++n }}) + n`,
		`["a-b-c".replaceAll("-", "$&$'"), "a1".replace(/(?<d>\d)/, (...all) => JSON.stringify(all)), "a".replace("a", 1)]`,
		`"a".replace({[Symbol.replace]: (s, r) => typeof r}, 1)`, `"a".replaceAll(/a/, "")`,
		`"a".replace("a", () => { throw new URIError("x") })`,
		`const p = /a/y; ["a".padEnd(5e5, "b").replace(p, "xyz").length, p.lastIndex]`,
		`["x".repeat(5e5).split(",").length, "x".repeat(5e5).split("", 2)]`,
		`const a = [1.5, , null, "é\ud800", [2, [3]], {}, true]; a.push(a); escape(a.join("") + a + a.join(null) + [].join())`,
		`[[].join.call("abc"), [].join.call({length: 2, 1: "x"}, "-"), new Uint8Array(2).join("-"), String(new Uint8Array(2))]`,
		`[[1, [2, [3]]].flat(), [1, [2, [3]]].flat(Infinity), Array(1e9).slice(-2), Array(1e9).fill(1, 0, 2)[1], Array.from("ab"), Array.from(new Set([1]))]`,
		`class A extends Array {}; [A.from([1]) instanceof A, new A(2).map(x => x) instanceof A, Math.max.apply(null, [1, 2])]`,
		`const a = []; for (let i = 0; i < 1e5; i++) a.push(i); a.indexOf(99999)`,
		`class B extends Uint8Array { get two() { return 2 } }; const b = new B(3); [b.two, b instanceof B, b instanceof Uint8Array, b.slice(1) instanceof B, B.from([1]).two]`,
		`const u = Uint16Array.of(1, 2); [u.constructor === Uint16Array, u.buffer instanceof ArrayBuffer, u instanceof Int8Array, ArrayBuffer.isView(u),
			Uint16Array.BYTES_PER_ELEMENT, Uint16Array.name, typeof Uint16Array, new Uint8Array(u.buffer, 2), u.subarray(1), u.buffer.slice(1).byteLength, new Int8Array]`,
		`Uint8Array(1)`, `new Uint8Array(-1)`,
		`[[].map.name, [].map.length, "".padEnd.length, Object.keys(Array.prototype), Object.keys(Uint8Array.prototype), Object.keys(globalThis)]`,
		`[JSON.stringify({a: [1, undefined, new Date(0), new String("s")], b() {}, c: undefined}, null, 2), JSON.stringify({a: 1, b: 2}, ["b"]),
			JSON.stringify({a: 1}, function (k, v) { return k ? Object.keys(this)[0] : v }), JSON.stringify(), JSON.parse("[1]", (k, v) => k ? 2 : v)]`,
		`JSON.stringify({b: 1, 2: [{1: 0, z: 1}, Object(1), Object("s"), () => {}],
			a: Object.create({b: new Date(0)}), 1: JSON.rawJSON("1e9")},
			["b", 2, Object("a"), "b", 1, null, "none"], 1)`,
		`const o = {}; o.o = o; JSON.stringify(o, ["o"])`, `JSON.stringify([Object(1n)], [])`,
		`JSON.stringify("s", [])`,
		"[String.raw`a\\n${1}b${[2]}`, String.raw({raw: 'xyz'}, 0), String.raw({raw: {length: 2}}, 1, 2)," +
			"String.raw({raw: []}, 1)]",
		`const s = "a😀Σ".repeat(2e4); [s.toUpperCase(), s.toLowerCase(), s.normalize("NFD"), encodeURI(s), escape(s)]`,
		`[encodeURI(), escape(1), "".toUpperCase.call(true), "a".link('"'), RegExp.escape("a.b")]`,
		`encodeURI("\ud800")`, `"".normalize("x")`,
		`const s = "some words ".repeat(1e4), p = /w\w+/g; [s.match(p).length, p.lastIndex,
			s.split(/(o)/y).length, s.split(/(?:)/, 3), s.match(/z/g)]`,
		`[[..."a1b2".matchAll(/\d/g)], "a1".replace(/\d/, [2]), "a".split({[Symbol.split]: () => 1})]`,
		`[[1, 2].flatMap(function (x, i) { return x > 1 ? [this.k, [i]] : x }, {k: 5}),
			Array.from(new Set("ab"), function (x, i) { return x + i + this.k }, {k: 1})]`,
		`Array.from([], 1)`, `[].flatMap()`,
		`[[1, 2].values().map(x => x * 2).toArray(), Array(4e9).keys().take(2).toArray()]`,
		`const [a, b] = Array(4e9).keys(); let n = 0; for (const _ of new Uint8Array(1e5)) n++; [a, b, n,
			new Set(Array(1e5)).size]`,
		`[Object.keys("ab"), Object.entries(Int8Array.of(1)), Object.keys(Array(4e9)), Object.assign({},
			"a", null, [1]), Reflect.ownKeys([])]`,
		`[new Uint8Array(new ArrayBuffer(2).transfer(3)).toHex(), new Float16Array([1].values())[0],
			String(BigInt.asUintN(8, -1n))]`,
		`const o = {}; o.o = o; JSON.stringify(o)`, `JSON.parse(JSON.stringify('\\"['.repeat(2e4))).length`,
	} {
		answer := func(maxBytes int) string {
			vm := newRuntime(t, maxBytes)
			realm.Must(vm.Set("source", source))
			value, err := vm.RunString(`try { JSON.stringify(eval(source)) } catch (e) { e.name + ": " + e.message }`)
			if err != nil {
				t.Fatal(source, err)
			}
			return value.String()
		}
		if got, want := answer(1<<20), answer(unlimited+1); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func BenchmarkWrappers(b *testing.B) {
	for name, maxBytes := range map[string]int{"stock": unlimited + 1, "bounded": 256 << 20} {
		b.Run("start/"+name, func(b *testing.B) {
			for b.Loop() {
				newRuntime(b, maxBytes)
			}
		})
		for work, source := range map[string]string{
			"join": `list.join()`, "stringify": `JSON.stringify(list)`, "indexOf": `list.indexOf("s3")`,
			"typed": `new Uint8Array(8)`,
		} {
			b.Run(work+"/"+name, func(b *testing.B) {
				vm, program := newRuntime(b, maxBytes), goja.MustCompile("", source, false)
				_, err := vm.RunString(`var list = Array.from({length: 100}, (_, i) => i % 2 ? "s" + i : i)`)
				realm.Must(err)
				for b.Loop() {
					_, err = vm.RunProgram(program)
					realm.Must(err)
				}
			})
		}
	}
}
