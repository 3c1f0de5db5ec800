const bytes = new Uint8Array([1, 2, 3]), shared = { n: 1n };
const value = { shared, again: shared, list: [1, , -0], map: new Map([[shared, new Set([shared])]]), date: new Date(5), re: /a/gi,
  bytes, tail: bytes.subarray(1), box: Object("s"), made: new (class A { x = 1; })(), get got() { return 2; } };
value.self = value;
const copy = structuredClone(value);
console.log(copy, copy.shared === copy.again, copy.shared === shared, copy.tail.buffer === copy.bytes.buffer);
const error = structuredClone(Object.assign(new RangeError("bad", { cause: [1] }), { extra: 1 }));
console.log(error instanceof RangeError, error.message, error.cause, error.extra);
console.log(Object.keys(structuredClone(JSON.parse('{"__proto__": 1}'))));
for (const bad of [() => 1, Symbol("s"), new WeakMap(), { p: Promise.resolve() }]) {
  try { structuredClone(bad); } catch (e) { console.log(e.name, e.code, e.message); }
}
console.log(structuredClone(bytes.buffer, { transfer: [bytes.buffer] }).byteLength, bytes.buffer.byteLength);
