// Each documented option or optional argument that no other program here tries.
const assert = require("assert"), crypto = require("crypto"), events = require("events"), os = require("os");
const url = require("url"), util = require("util"), { StringDecoder } = require("string_decoder");
const timers = require("timers/promises");

const thrown = f => { try { f(); } catch (e) { return e; } };
const custom = { [util.inspect.custom]: () => "custom", a: 1 };
const ofError = ({ message, actual, expected, operator, generatedMessage }) =>
  [message, actual, expected, operator, generatedMessage];
const ofEntry = ({ name, startTime, duration, detail }) => [name, startTime, duration, detail];
const restyled = (table, key, value, shown) => {
  const old = table[key];
  table[key] = value;
  const text = util.inspect(shown, { colors: true });
  table[key] = old;
  return JSON.stringify(text);
};
process.noDeprecation = true;

const cases = [
  () => restyled(util.inspect.styles, "number", "red", [1, 1n]),
  () => restyled(util.inspect.styles, "bigint", "bold", [1, 1n]),
  () => restyled(util.inspect.styles, "name", "blue", { a: null }),
  () => restyled(util.inspect.styles, "string", undefined, "s"),
  () => restyled(util.inspect.colors, "yellow", [7, 27], true),
  () => util.inspect({ a: { b: { c: 1 } } }, false, 0, false) + util.inspect([1], true),
  () => util.inspect({ a: { b: 1 } }, { colors: false }, 0),
  () => util.inspect(new (class A { get g() { return 1; } })(), { showHidden: true }),
  () => util.inspect(new (class A { get g() { return 1; } })(), { showHidden: true, getters: true }),
  () => util.inspect(new Set([1, 2, 3]), { maxArrayLength: 1 }),
  () => util.inspect(new Map([[1, 2], [3, 4]]), { maxArrayLength: 1 }),
  () => util.inspect(new Uint8Array(3).buffer, { maxArrayLength: 1 }) + util.inspect(["abc"], { maxStringLength: 1 }),
  () => util.inspect(new Map([[2, 1], [1, 2]]), { sorted: true }),
  () => util.formatWithOptions({ numericSeparator: true, depth: 0 }, "%d %i %s %O", 1e6, 1e6, 1e6, { a: { b: 1 } }),
  () => util.styleText("red", "a", { validateStream: 0 }),
  () => util.styleText("red", "a", { stream: 5 }),
  () => console.dir(custom),
  () => console.dir(custom, { customInspect: true }),
  () => console.dir({ a: { b: 1 } }, { depth: 0, colors: true }),
  () => console.table([{ a: 1, b: 2 }], ["b"]),

  () => ofError(thrown(() => assert.fail(1, 2))),
  () => ofError(thrown(() => assert.fail(1, 2, "why"))),
  () => ofError(thrown(() => assert.fail(1, 2, undefined, ">"))),
  () => thrown(() => assert.fail(1, 2, new RangeError("own"))).name,
  () => {
    const inner = () => new assert.AssertionError({ message: "m", stackStartFn: inner });
    return /\binner\b/.test(inner().stack);
  },
  () => {
    const inner = () => assert.fail(1, 2, "m", "==", inner);
    return /\binner\b/.test(thrown(inner).stack);
  },
  () => assert.doesNotThrow(() => { throw new Error("x"); }, { message: "x" }),

  async () => {
    const log = [];
    const emitter = Object.assign(new events(), { pause: () => log.push("pause"), resume: () => log.push("resume") });
    const values = events.on(emitter, "a", { highWaterMark: 2, lowWaterMark: 2 });
    for (const n of [1, 2, 3, 4]) log.push(emitter.emit("a", n));
    for (let i = 0; i < 4; i++) log.push((await values.next()).value[0]);
    return log.join();
  },
  () => events.on(new events(), "a", { highWaterMark: 0 }),
  () => events.on(new events(), "a", { lowWaterMark: "1" }),

  () => crypto.createHash("md5", { outputLength: 16 }).copy({ outputLength: 16 }).digest("hex"),
  () => crypto.createHash("md5", { outputLength: 8 }),
  () => crypto.createHash("md5", { outputLength: "16" }),
  () => crypto.createHash("md5").copy({ outputLength: 8 }),
  () => crypto.createHmac("md5", "6162", { encoding: "hex" }).digest("hex"),
  () => crypto.randomUUID({ disableEntropyCache: true }).length,
  () => crypto.randomUUID({ disableEntropyCache: 1 }),
  () => crypto.randomUUID(5),

  () => url.fileURLToPath("file:///C:/a%20b/c", { windows: true }),
  () => url.fileURLToPath("file://host/share/a", { windows: true }),
  () => url.fileURLToPath("file:///a", { windows: true }),
  () => url.fileURLToPath("file:///C:/a%5Cb", { windows: true }),
  () => url.fileURLToPath("file:///C:/a", { windows: false }),
  () => url.pathToFileURL("/a\\b", { windows: false }).href,
  () => url.format(new URL("http://u@a/?b#c"), null),
  () => url.format(new URL("http://u@a/?b#c"), { auth: null, search: 0 }),
  () => url.format(new URL("http://a/"), 5),
  () => {
    const params = new URLSearchParams("a=1&a=2"), seen = [];
    params.delete("a", "1");
    params.forEach(function (value) { this.push(value); }, seen);
    return [params.has("a", "1"), params.has("a", "2"), seen];
  },

  () => ofEntry(performance.mark("m", { startTime: 5, detail: { a: 1 } })),
  () => { const detail = {}; return performance.mark("d", { detail }).detail === detail; },
  () => performance.mark("bad", { startTime: -1 }),
  () => performance.mark("bad", { startTime: "1" }),
  () => performance.mark("n", null).detail,
  () => ofEntry(performance.measure("a", { end: 9, duration: 2, detail: [1] })),
  () => ofEntry(performance.measure("b", null, "m")),
  () => performance.measure("c", { start: 1, end: 2, duration: 3 }),
  () => performance.measure("c", { start: 1 }, "m"),
  () => performance.measure("c", { start: -1 }),

  () => process.hrtime([1]),
  () => process.hrtime(5),
  () => ["TMPDIR", "TMP", "TEMP"].map(name => {
    for (const each of ["TMPDIR", "TMP", "TEMP"]) delete process.env[each];
    process.env[name] = "/" + name + "/";
    return os.tmpdir();
  }),

  () => structuredClone(1, 5),
  () => structuredClone(1, { transfer: 5 }),
  () => { const b = new ArrayBuffer(2); return [structuredClone(b, { transfer: [b] }).byteLength, b.byteLength]; },
  () => new StringDecoder("hex").end(Buffer.from("a")),
  () => Buffer.copyBytesFrom(Uint16Array.of(1, 2, 3), 1, 1),
  () => Buffer(5, "utf8"),
  () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.of(0xef, 0xbb, 0xbf)).length,
  () => timers.scheduler.wait(1, { signal: 5 }),
  () => require.resolve("./options.js", { paths: [] }),
  () => require.resolve("fs", { paths: [] }),
  () => require.resolve("./options.js", { paths: [__dirname] }) === __filename,
  () => thrown(() => require.resolve("./options.js", { paths: [os.tmpdir()] })) instanceof Error,
  () => thrown(() => require.resolve("./options.js", { paths: __dirname })) instanceof Error,
];

(async () => {
  for (const [i, attempt] of cases.entries()) {
    try {
      console.log(i, await attempt());
    } catch (error) {
      console.log(i, error.name, /^ERR_(?!OSSL)/.test(error.code) ? error.code : "");
    }
  }
})();
