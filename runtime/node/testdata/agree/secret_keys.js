const crypto = require("crypto"), { types } = require("util");

const bytes = Buffer.from("sécret"), key = crypto.createSecretKey(bytes);
bytes.fill(0);
key.export().fill(0);
console.log(key.type, key.symmetricKeySize, key.export(), key.export({ format: "jwk" }));
console.log(String(key), JSON.stringify(key));
console.log(key instanceof crypto.KeyObject, types.isKeyObject(key), types.isKeyObject({}), types.isKeyObject(null));
console.log(crypto.createHmac("sha256", key).update("text").digest("hex"));
for (const other of [["sécret"], ["73c3a963726574", "hex"], ["other"], [new ArrayBuffer(7)]]) {
  console.log(key.equals(crypto.createSecretKey(...other)));
}
for (const call of [() => crypto.createSecretKey(1), () => key.equals("x"), () => key.export({ format: "pem" })]) {
  try { console.log(call()); } catch (error) { console.log(error.code); }
}
