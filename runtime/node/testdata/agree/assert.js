const assert = require("assert");
const show = f => {
  try { console.log("passed", f()); } catch (e) { console.log(e.name, e.code, e.operator, e.generatedMessage, JSON.stringify(e.message)); }
};
const passes = (check, a, b) => { try { check(a, b); return 1; } catch (e) { return e.code === "ERR_ASSERTION" ? 0 : e; } };
const cyclic = () => { const a = { list: [] }; a.list.push(a); return a; };
const symbol = Symbol("s");
const samples = () => [0, -0, "0", NaN, null, undefined, [], [0], ["0"], new Array(1), [undefined], {}, { 0: 0 }, { a: undefined },
  Object.create(null), new (class A {})(), { [symbol]: 1 }, new Date(0), new Date(1), /a/, /a/g, new Error("a"), new Error("b"),
  new TypeError("a"), new Error("a", { cause: 1 }), Object(1), Object(2), new Set([1, {}]), new Set([{}, "1"]), new Set([{}, {}]),
  new Map([[{}, 1]]), new Map([[{}, 2]]), new Map([[1, [1]]]), new Uint8Array([1]), new Int8Array([1]), new Float64Array([0]),
  new Float64Array([-0]), new ArrayBuffer(1), new ArrayBuffer(2), cyclic()];
for (const check of [assert.deepEqual, assert.deepStrictEqual]) {
  for (const a of samples()) console.log(samples().map(b => passes(check, a, b)).join(""));
}
for (const name of ["equal", "notEqual", "strictEqual", "notStrictEqual", "deepEqual", "deepStrictEqual", "notDeepStrictEqual"]) {
  for (const [a, b] of [[1, 2], [1, 1], [{ a: 1, b: 2, c: 3 }, { a: 1, b: 5, c: 3 }], [[1], [1]], [[1, 2, 3], [1, 2]]]) {
    show(() => assert[name](a, b));
  }
}
const thrower = () => { throw Object.assign(new RangeError("bad"), { code: "X" }); };
for (const expected of [undefined, RangeError, TypeError, /bad/, /good/, { code: "X", message: /b/ }, () => true, () => 1, "bad", 5]) {
  show(() => assert.throws(thrower, expected));
}
console.log(passes(assert.throws, thrower, { code: "Y" }), passes(assert.throws, thrower, { other: undefined }), passes(assert, 0));
show(() => assert.throws(() => {}, TypeError, "why"));
show(() => assert.doesNotThrow(thrower));
show(() => assert.doesNotThrow(thrower, TypeError));
show(() => assert(0, "own"));
show(() => assert.equal(1, 2, new SyntaxError("own")));
show(() => assert.equal(1));
show(() => assert.fail());
show(() => assert.ifError(new Error("x")));
show(() => assert.match("a", /b/));
show(() => assert.doesNotMatch("a", /a/));
show(() => require("assert/strict").equal(1, "1"));
(async () => {
  console.log(await assert.rejects(async () => thrower(), RangeError));
  await assert.rejects(Promise.resolve()).catch(e => console.log(e.message));
  await assert.rejects(() => 1).catch(e => console.log(e.code));
  await assert.doesNotReject(async () => thrower()).catch(e => console.log(e.message));
})();
