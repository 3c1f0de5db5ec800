const buffer = require("node:buffer");
function show(f) {
  try {
    console.log(JSON.stringify(f(), (_, v) => (typeof v === "bigint" ? `${v}n` : v)));
  } catch (e) {
    console.log(String(f), e.name, e.code);
  }
}
let seed = 1;
const pick = list => list[(seed = seed * 48271 % 2147483647) % list.length];
const some = list => Array.from({ length: pick([0, 1, 2, 3, 5, 9]) }, () => pick(list));
const encodings = ["utf8", "UTF-16LE", "binary", "ascii", "hex", "base64", "base64url"];
for (let i = 0; i < 60; i++) {
  const text = some([..."aF09+/-_= é€😀\n", "\ud800"]).join("");
  const bytes = Buffer.from(some([0, 65, 0x80, 0xbf, 0xc3, 0xe2, 0xed, 0xa0, 0xf0, 0x9f, 0xff]));
  for (const e of encodings) {
    show(() => [text, e, Buffer.from(text, e), Buffer.byteLength(text, e), bytes.toString(e)]);
  }
  const target = Buffer.alloc(5);
  show(() => [target.write(text, 1, pick(["utf8", "ucs2", "latin1"])), target, buffer.isUtf8(bytes)]);
  show(() => atob(text));
  show(() => btoa(text));
}
const b = Buffer.from("abcabcé");
const places = [undefined, -20, -2, 0, 1.5, 3, 8, 20, NaN];
for (const at of places) {
  for (const v of ["bc", "", 99, 355, Buffer.from("é")]) show(() => [b.indexOf(v, at), b.lastIndexOf(v, at)]);
  for (const end of places) {
    show(() => [b.slice(at, end), b.toString("hex", at, end)]);
    show(() => b.copy(Buffer.alloc(4), 1, at, end));
    show(() => Buffer.alloc(8).fill("xyz", at ?? 0, end));
    show(() => b.compare(b, at, end));
  }
}
for (const name of Object.keys(Buffer.prototype).filter(n => /^write[A-Z]/.test(n)).sort()) {
  for (const value of [0, 100, -100, 70000, 2 ** 40]) {
    const target = Buffer.alloc(9), read = name.replace("write", "read");
    show(() => [name, target[name](/Big/.test(name) ? BigInt(value) : value, 1, 6), target, target[read](1, 6)]);
  }
}
[
  () => [b instanceof Uint8Array, b instanceof Buffer, Buffer.isBuffer(new Uint8Array(1)), b.constructor.name],
  () => [buffer.Buffer === Buffer, Buffer.isBuffer(b.map(x => x)), Buffer.isEncoding("Hex"), `${b}`],
  () => [Buffer.concat([b, new Uint8Array(2)]), Buffer.concat([b, b], 9), Buffer.concat([b], 10), Buffer.of(1)],
  () => [Buffer.from(b.toJSON()), Buffer.from(new String("x")), Buffer.from(new Uint16Array([258]))],
  () => [Buffer.copyBytesFrom(new Uint16Array([1, 258]), 1), Buffer.from("abcdefgh").swap32(), b.latin1Slice(1, 3)],
  () => { const memory = new ArrayBuffer(4); Buffer.from(memory, 1, 2).slice(1)[0] = 7; return Buffer.from(memory); },
  () => [Buffer.alloc(60, "ab", "hex").inspect(), Buffer.alloc(0).inspect(), b.equals(Buffer.from(b))],
  () => [Buffer.from("YQ==YQ==", "base64"), Buffer.from("\0a\0a\0", "latin1").indexOf("a", 0, "ucs2")],
  () => Buffer.from(1), () => Buffer.from("a", "x"), () => Buffer.alloc(-1), () => Buffer.alloc("1"),
  () => Buffer.concat(["a"]), () => b.readUInt32LE(6), () => Buffer.alloc(1).readInt16BE(), () => b.equals("a"),
  () => Buffer.alloc(3).swap16(), () => Buffer.alloc(2, "zz", "hex"), () => Buffer.from(new ArrayBuffer(1), 2),
].forEach(show);
