const util = require("util");
const show = f => { try { console.log(f()); } catch (e) { console.log(e.name, e.code, e.message); } };
console.log(util.format("%s %d %i %f %j %O %% %c", "a", "1.5", 2.5, "3x", { a: 1 }, [1], "css", "more", { b: 2 }), util.format());
console.log(util.formatWithOptions({ colors: true, depth: 0 }, "%O", { a: { b: 1 } }, 5));
const cycle = { z: 1 };
cycle.self = cycle;
const samples = [
  { b: [1, 2, { c: new Map([["k", { d: 1 }]]) }], a: "text", "x-y": null, [Symbol("s")]: undefined, f() {} },
  Array.from({ length: 30 }, (_, i) => i * 1234), new Set(["b", "a", true]), cycle, [new Date(0), /a/g, 12345n, 1234.56789],
  { get g() { return 1; }, get h() { return { i: 2 }; }, set h(_) {} }, new Proxy({ a: 1 }, {}),
  { long: "word ".repeat(20), inner: { longer: "line\n".repeat(20), n: 1 } },
  { [util.inspect.custom]: (depth, options, inspect) => options.stylize(`<${depth} ${options.depth} ${options.colors}>`, "special") + inspect([[1]], options) },
];
for (const options of [{}, { colors: true }, { depth: 0 }, { compact: false }, { compact: true }, { compact: 1 },
  { breakLength: Infinity }, { breakLength: 30 }, { sorted: true }, { sorted: (a, b) => (a < b ? 1 : -1) }, { getters: true },
  { getters: "set" }, { maxArrayLength: 2 }, { maxArrayLength: 0 }, { maxStringLength: 3 }, { numericSeparator: true },
  { showProxy: true }, { customInspect: false }]) {
  for (const sample of samples) console.log(JSON.stringify(util.inspect(sample, options)));
}
console.log(util.inspect({ a: { b: 1 } }, false, 0), util.inspect.colors.bgRedBright, util.inspect.defaultOptions.depth);
util.inspect.defaultOptions.depth = null;
console.log({ a: { b: { c: { d: {} } } } });

const values = [1, null, {}, [], new Map(), new Set(), new WeakMap(), new WeakSet(), new Date(), /a/, new TypeError(),
  Promise.resolve(), new Proxy({}, {}), new ArrayBuffer(1), new DataView(new ArrayBuffer(1)), new Uint8Array(1),
  new Float64Array(1), Object(1), Object(""), Object(true), Object(1n), Object(Symbol()), async () => {}, function* () {},
  (function* () {})(), new Map().keys(), new Set().values(), Object.create(Date.prototype)];
const tests = Object.keys(require("util/types")).filter(name => name !== "isModuleNamespaceObject").sort();
for (const value of values) console.log(tests.filter(name => util.types[name](value)).join());

const options = { all: { type: "boolean", short: "a" }, name: { type: "string", short: "n", default: "none" },
  tag: { type: "string", short: "t", multiple: true } };
for (const line of ["-a --name=x=y", "-an x y", "-atone -t two -- -a", "--name", "--name -a", "-n -a", "--all=1", "-z", "- --no-all"]) {
  for (const config of [{}, { allowPositionals: true, allowNegative: true, tokens: true }, { strict: false }]) {
    show(() => JSON.stringify(util.parseArgs({ args: line.split(" "), options, ...config })));
  }
}
show(() => util.styleText(["bold", "red"], "x", { validateStream: false }));
show(() => util.styleText("red", "x"));
show(() => util.stripVTControlCharacters("\x1b[1;31mred\x1b[0m \x1b]8;;http://a.b\x07link\x1b]8;;\x07\x1b[2K"));
show(() => util.promisify(1));
function Base() {}
function Child() {}
util.inherits(Child, Base);
console.log(new Child() instanceof Base, Child.super_, util.TextDecoder === TextDecoder, util.debuglog("off").enabled);
process.noDeprecation = true;
console.log(util.deprecate((a, b) => a + b, "old")(1, 2), require("tty").isatty(1), require("tty").isatty(-1));
(async () => {
  console.log(await util.promisify(function (a, done) { done(null, this.n + a); }).call({ n: 1 }, 2));
  await util.promisify(done => done("failed"))().catch(console.log);
  console.log(await util.promisify(setTimeout)(1, "slept"));
  util.callbackify(async a => a * 2)(2, console.log);
  util.callbackify(() => Promise.reject(null))(error => console.log(error.code, error.reason));
})();
console.log(util.toUSVString("a\ud800"), util.isString(""), util.isObject(null), util.isBuffer(Buffer.alloc(1)));
