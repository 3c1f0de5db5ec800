const c = require("node:crypto");
function show(f) {
  try {
    console.log(JSON.stringify(f()));
  } catch (e) {
    console.log(String(f), e.name, e.code);
  }
}
const names = ["md5", "sha1", "SHA-256", "RSA-SHA256", "sha224", "sha384", "sha512", "sha512-256", "sha3-256"];
for (const name of [...names, "crc32", "nope", 1]) {
  show(() => c.createHash(name).update("é").update("ff", "hex").copy().update(Uint16Array.of(258)).digest("base64url"));
  show(() => c.createHmac(name, "kéy").update("é", "latin1").digest());
  show(() => c.hash(name, "abc"));
}
const finished = h => (h.digest(), h);
[
  () => c.getHashes().filter(name => /^(sha256|md5|crc32)$/.test(name)),
  () => c.createHmac("md5", "").digest("hex"), () => c.createHmac("md5", 1), () => c.hash("md5", "", "buffer"),
  () => finished(c.createHash("md5")).digest(), () => finished(c.createHash("md5")).update("a"),
  () => finished(c.createHmac("md5", "k")).digest("hex"), () => c.createHash("md5").update(1),
  () => [c.randomBytes(9).length, c.randomBytes(16).equals(c.randomBytes(16))], () => c.randomBytes(-1),
  () => /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/.test(crypto.randomUUID()),
  () => [...new Set(Array.from({ length: 300 }, () => c.randomInt(-1, 3)))].sort(),
  () => c.randomInt(1), () => c.randomInt(0), () => c.randomInt(1.5), () => c.randomInt(2 ** 48),
  () => Array.from(c.randomFillSync(new BigUint64Array(4), 1, 2), Boolean),
  () => c.randomFillSync(Buffer.alloc(4), 3, 2),
  () => Array.from(crypto.getRandomValues(new BigInt64Array(2)), Boolean),
  () => crypto.getRandomValues(new Float32Array(1)), () => crypto.getRandomValues(new Uint8Array(65537)),
  () => [c.timingSafeEqual(Buffer.of(1), Buffer.of(1)), c.timingSafeEqual(Buffer.of(1), Buffer.of(2))],
  () => c.timingSafeEqual(Buffer.of(1), Buffer.of()), () => c.timingSafeEqual("a", "a"), () => crypto === c.webcrypto,
].forEach(show);
c.randomBytes(3, async (error, bytes) => {
  console.log(error, bytes.length, Buffer.from(await crypto.subtle.digest("SHA-1", Buffer.of(1))).toString("hex"));
});
console.log("before the callback");
