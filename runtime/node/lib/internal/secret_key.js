// The keys of crypto. Only secret ones exist, since HMAC is all that takes a key.

const native = require("native/crypto");
const { Buffer } = require("buffer");
const { invalidArgType, invalidArgValue, optionsOf } = require("internal/errors");

/** @type {WeakMap<object, Uint8Array>} */
const secrets = new WeakMap();

/** @param {unknown} key */
const secretOf = key => secrets.get(Object(key));

/** @type {(name: string, key: unknown) => Uint8Array} */
function needSecret(name, key) {
  const secret = secretOf(key);
  if (!secret) throw invalidArgType(name, "an instance of KeyObject", key);
  return secret;
}

class KeyObject {
  get type() { return "secret"; }
  get symmetricKeySize() { return needSecret("this", this).length; }
  get [Symbol.toStringTag]() { return "KeyObject"; }

  /** @param {{format?: string}} [options] */
  export(options) {
    const { format = "buffer" } = optionsOf(options), copy = Buffer.from(needSecret("this", this));
    if (format === "jwk") return { kty: "oct", k: copy.toString("base64url") };
    if (format === "buffer") return copy;
    throw invalidArgValue("options.format", format, "must be one of: undefined, 'buffer', 'jwk'");
  }

  /** @param {unknown} other */
  equals(other) { return native.equal(needSecret("this", this), needSecret("otherKeyObject", other)); }
}

/** @param {Uint8Array} bytes */
function newSecretKey(bytes) {
  const key = new KeyObject();
  secrets.set(key, new Uint8Array(bytes));
  return key;
}

module.exports = { KeyObject, newSecretKey, secretOf };
