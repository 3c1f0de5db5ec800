// Compressed bytes differ between libraries, so this compares headers, what comes back, and errors.
const zlib = require("zlib"), { promisify } = require("util"), { createHash } = require("crypto");
const { Z_SYNC_FLUSH, Z_HUFFMAN_ONLY } = zlib.constants;
const join = (...parts) => Buffer.concat(parts.map(part => Buffer.from(part)));
const digest = data => createHash("md5").update(data).digest("hex");
const fault = error => `${error.name} ${error.code} ${error.errno} ${error.message}`;
function show(label, work) {
  try { console.log(label, String(work())); } catch (error) { console.log(label, fault(error)); }
}

// These are from Node's zlib.
const gzip = Buffer.from("1f8b0800000000000003cb48cdc9c957c84090008088f9e511000000", "hex");
const deflate = Buffer.from("789ccb48cdc9c957c84090003a2e067d", "hex");
const long = Buffer.from(Array.from({ length: 30000 }, (_, i) => `line ${i * i}\n`).join(""));

for (const [pack, unpack] of [["gzip", "gunzip"], ["deflate", "inflate"], ["deflateRaw", "inflateRaw"], ["gzip", "unzip"]]) {
  for (const input of ["", "é", long, new Uint16Array([1, 2]), new DataView(new ArrayBuffer(3), 1), new ArrayBuffer(2)]) {
    show(unpack, () => digest(zlib[`${unpack}Sync`](zlib[`${pack}Sync`](input))));
  }
}
for (const options of [-1, 0, 1, 2, 5, 6, 7, 9].map(level => ({ level })).concat({ strategy: Z_HUFFMAN_ONLY })) {
  const packed = zlib.gzipSync(long, options), header = zlib.deflateSync("a", options).toString("hex", 0, 2);
  console.log(options, packed.toString("hex", 0, 10), header, packed.length < long.length, zlib.gunzipSync(packed).equals(long));
}
for (const options of [{ strategy: 1 }, { strategy: 3 }, { strategy: 4 }, { memLevel: 1 }, { memLevel: 9 }]) {
  console.log(options, zlib.inflateSync(zlib.deflateSync(long, options)).equals(long));
}

for (const name of ["gunzip", "unzip", "inflate"]) {
  for (const input of ["", "x", [0x1f], "xx", "junk junk junk", gzip, deflate]) show(name, () => zlib[`${name}Sync`](join(input)));
}
for (const tail of ["x", "xx", [0x1f, 0x8b], [0, 1, 2], gzip, join(gzip, [0, 0]), deflate]) {
  show("gzip and more", () => zlib.gunzipSync(join(gzip, tail)) + zlib.unzipSync(join(gzip, tail)));
}
show("zlib and more", () => zlib.inflateSync(join(deflate, "junk")) + zlib.unzipSync(join(deflate, deflate)));
for (let size = 2; size < gzip.length; size += 3) show(size, () => zlib.gunzipSync(gzip.subarray(0, size)));
show("what there is", () => zlib.gunzipSync(gzip.subarray(0, -8), { finishFlush: Z_SYNC_FLUSH }));
show("unfinished", () => zlib.deflateRawSync("abc", { finishFlush: Z_SYNC_FLUSH }).subarray(-4).toString("hex"));
show("sum", () => zlib.gunzipSync(join(gzip.subarray(0, -8), "1234", gzip.subarray(-4))));
show("sum", () => zlib.inflateSync(join(deflate.subarray(0, -4), "1234")));
try { zlib.inflateRawSync(join([0x1f, 0, 0])); } catch (error) { console.log(error.code, error.errno); }

const dictionary = long.subarray(0, 2000), withDictionary = zlib.deflateSync(long.subarray(0, 1000), { dictionary });
console.log(withDictionary.toString("hex", 0, 6), withDictionary.length < 100);
for (const options of [{ dictionary }, {}, { dictionary: gzip }]) show("dictionary", () => digest(zlib.inflateSync(withDictionary, options)));
show("raw", () => digest(zlib.inflateRawSync(zlib.deflateRawSync(long, { dictionary }), { dictionary })));

for (const maxOutputLength of [16, 17]) show("most", () => zlib.gunzipSync(gzip, { maxOutputLength }));
const { buffer, engine } = zlib.inflateSync(join(deflate, "junk"), { info: true });
console.log(String(buffer), engine instanceof zlib.Inflate, engine.bytesWritten);
for (const options of [{ level: 10 }, { level: "1" }, { level: NaN }, { level: Infinity }, { chunkSize: 3 }, { windowBits: 8 },
  { memLevel: 0 }, { strategy: 5 }, { flush: 9 }, { dictionary: "a" }, { maxOutputLength: 0 }, { windowBits: 15, memLevel: 8 }, null]) {
  show("option", () => zlib.gunzipSync(zlib.gzipSync("a", options)));
}
for (const work of [() => zlib.gzipSync(1), () => zlib.gzip("a"), () => zlib.crc32(1), () => zlib.crc32("a", -1)]) show("argument", work);
console.log(zlib.crc32("hello"), zlib.crc32(Buffer.from("lo"), zlib.crc32("hel")), zlib.codes[-3], zlib.Z_FINISH);

zlib.gunzip(gzip, async (error, result) => {
  console.log(error, String(result), digest(await promisify(zlib.unzip)(await promisify(zlib.deflate)(long, { level: 1 }))));
  zlib.inflate(gzip, (failure, nothing) => console.log(fault(failure), nothing));
});
console.log("the callback comes later");
