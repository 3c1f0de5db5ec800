const native = require("native/crypto");
const { Buffer } = require("buffer");
const {
  absent, codedError, invalidArgType, invalidArgValue, notAvailable, optionsOf, outOfRange,
} = require("internal/errors");
const { findEncoding } = require("internal/encodings");
const { yieldToEvents } = require("internal/event_loop");
const { KeyObject, newSecretKey, secretOf } = require("internal/secret_key");

const maxSize = 2 ** 31 - 1, randomIntRange = 2 ** 48;

/** @type {(name: string, message: string, code: number) => Error} */
const webError = (name, message, code) => Object.assign(new Error(message), { name, code });

/**
 * Gives a view of the same memory.
 * @param {string} name
 * @param {unknown} value
 */
function bytesOf(name, value) {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  throw invalidArgType(name, "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", value);
}

/**
 * @param {string} name
 * @param {unknown} algorithm
 * @param {Uint8Array} [key]
 */
function startHash(name, algorithm, key) {
  if (typeof algorithm !== "string") throw invalidArgType(name, "string", algorithm);
  const usual = algorithm.toLowerCase().replace(/^rsa-|withrsaencryption$/, "").replace("sha2-", "sha");
  const state = native.startHash(usual.replace("/", "-"), key);
  if (state) return state;
  const fix = `use one of: ${native.hashNames().join(", ")}`;
  if (key) throw codedError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${algorithm}; ${fix}`);
  throw new Error(`Digest method not supported: ${algorithm}; ${fix}`);
}

/** @type {(state: HashState, data: unknown, encoding?: string) => void} */
function add(state, data, encodingName) {
  if (typeof data === "string") {
    const encoding = findEncoding(encodingName) ?? "utf8";
    if (encoding === "hex" && data.length % 2 === 1) {
      throw invalidArgValue("encoding", encodingName, `is invalid for data of length ${data.length}`);
    }
    state.addText(data, encoding);
  } else if (ArrayBuffer.isView(data)) {
    state.addBytes(data);
  } else {
    throw invalidArgType("data", "of type string or an instance of Buffer, TypedArray, or DataView", data);
  }
}

/**
 * @param {ArrayBuffer} sum
 * @param {unknown} encodingName
 */
function present(sum, encodingName) {
  const encoding = findEncoding(encodingName), bytes = Buffer.from(sum);
  return encoding ? bytes.toString(encoding) : bytes;
}

/** @param {HashState | undefined} state */
function unfinished(state) {
  if (!state) throw codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
  return state;
}

/** @typedef {{outputLength?: number}} HashOptions */

class Hash {
  /** @type {HashState | undefined} */
  #state;

  /** @param {string | Hash} algorithm @param {HashOptions} [options] */
  constructor(algorithm, options) {
    this.#state = algorithm instanceof Hash ? unfinished(algorithm.#state).copy() : startHash("algorithm", algorithm);
    const length = options?.outputLength, size = this.#state.size();
    if (length === undefined || length === size) return;
    if (typeof length !== "number") throw invalidArgType("options.outputLength", "number", length);
    // Only the SHAKE functions, which are not here, have a length to choose.
    throw codedError(Error, "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH",
      `The option outputLength is ${length}, but this hash always has ${size} bytes; leave it out, and cut the digest`);
  }

  /** @type {(data: unknown, encoding?: string) => Hash} */
  update(data, encoding) {
    add(unfinished(this.#state), data, encoding);
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const sum = unfinished(this.#state).sum();
    this.#state = undefined;
    return present(sum, encoding);
  }

  /** @param {HashOptions} [options] */
  copy(options) { return new Hash(this, options); }
}

/** @type {(key: unknown, encoding?: string) => Uint8Array} */
const keyBytes = (key, encoding) => (typeof key === "string" ? Buffer.from(key, encoding) : bytesOf("key", key));

/**
 * Packages such as jsonwebtoken try createPublicKey first, and take what that refuses for a secret. It refuses all
 * here, so a public key would become an HMAC's secret, with which anyone could sign:
 * https://www.rfc-editor.org/rfc/rfc8725#section-2.1
 * @type {(key: unknown, encoding?: string) => InstanceType<typeof KeyObject>}
 */
function createSecretKey(key, encoding) {
  const bytes = keyBytes(key, encoding);
  if (Buffer.from(bytes).includes("-----BEGIN ")) throw notAvailable("a key in PEM form");
  return newSecretKey(bytes);
}

class Hmac {
  /** @type {HashState | undefined} */
  #state;

  /**
   * @param {string} algorithm
   * @param {unknown} key
   * @param {{encoding?: string}} [options]
   */
  constructor(algorithm, key, options) {
    this.#state = startHash("hmac", algorithm, secretOf(key) ?? keyBytes(key, options?.encoding));
  }

  /** @type {(data: unknown, encoding?: string) => Hmac} */
  update(data, encoding) {
    add(unfinished(this.#state), data, encoding);
    return this;
  }

  /**
   * As in Node, a second digest is empty.
   * @param {string} [encoding]
   */
  digest(encoding) {
    const sum = this.#state?.sum() ?? new ArrayBuffer(0);
    this.#state = undefined;
    return present(sum, encoding);
  }
}
absent(Hash.prototype, "crypto.Hash", ["write", "end", "read", "pipe", "on", "setEncoding"]);
absent(Hmac.prototype, "crypto.Hmac", ["write", "end", "read", "pipe", "on", "setEncoding"]);

/** @type {(algorithm: string, data: unknown, encoding?: string) => string | Uint8Array} */
function hash(algorithm, data, encoding = "hex") {
  if (encoding !== "buffer" && !findEncoding(encoding)) throw invalidArgValue("outputEncoding", encoding);
  const state = startHash("algorithm", algorithm);
  add(state, data);
  return present(state.sum(), encoding);
}

/** @type {(name: string, value: unknown, max: number) => number} */
function checkSize(name, value, max) {
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if (!(value >= 0 && value <= max)) throw outOfRange(name, `>= 0 && <= ${max}`, value);
  return Math.floor(value);
}

/**
 * Gives a result at once, or passes it to a callback later.
 * @template T
 * @param {T} result
 * @param {unknown} callback
 */
function deliver(result, callback) {
  if (callback === undefined) return result;
  if (typeof callback !== "function") throw invalidArgType("callback", "function", callback);
  void yieldToEvents().then(() => callback(null, result));
  return undefined;
}

/** @type {<T extends ByteSource>(target: T, offset?: number, size?: number) => T} */
function randomFillSync(target, offset = 0, size = undefined) {
  const bytes = bytesOf("buf", target), unit = "BYTES_PER_ELEMENT" in target ? Number(target.BYTES_PER_ELEMENT) : 1;
  const start = checkSize("offset", offset, bytes.length / unit) * unit;
  const end = size === undefined ? bytes.length : start + checkSize("size", size, (bytes.length - start) / unit) * unit;
  native.fillRandom(bytes.subarray(start, end));
  return target;
}

/** @type {(target: ByteSource, ...rest: number[]) => void} */
function randomFill(target, ...rest) {
  const callback = rest.pop() ?? null;
  deliver(randomFillSync(target, ...rest), callback);
}

/** @type {(size: number, callback?: unknown) => Uint8Array | undefined} */
function randomBytes(size, callback) {
  const bytes = Buffer.alloc(checkSize("size", size, maxSize));
  native.fillRandom(bytes);
  return deliver(bytes, callback);
}

/** @type {(min: number, max?: unknown, callback?: unknown) => number | undefined} */
function randomInt(min, max, callback) {
  if (max === undefined || typeof max === "function") [min, max, callback] = [0, min, max];
  if (!Number.isSafeInteger(min)) throw invalidArgType("min", "safe integer", min);
  if (typeof max !== "number" || !Number.isSafeInteger(max)) throw invalidArgType("max", "safe integer", max);
  if (max <= min) throw outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= randomIntRange) throw outOfRange("max - min", `<= ${randomIntRange - 1}`, range);
  // A number past the last whole multiple of the range is drawn again, since it would favour the small results.
  const limit = randomIntRange - randomIntRange % range, bytes = Buffer.alloc(6);
  for (;;) {
    native.fillRandom(bytes);
    const drawn = bytes.reduce((sum, byte) => sum * 256 + byte, 0);
    if (drawn < limit) return deliver(min + drawn % range, callback);
  }
}

/** @param {{disableEntropyCache?: boolean}} [options] There is never a cache. */
function randomUUID(options) {
  const { disableEntropyCache: flag = false } = optionsOf(options);
  if (typeof flag !== "boolean") throw invalidArgType("options.disableEntropyCache", "boolean", flag);
  const bytes = Buffer.alloc(16);
  native.fillRandom(bytes);
  bytes[6] = bytes[6] & 0x0f | 0x40;
  bytes[8] = bytes[8] & 0x3f | 0x80;
  const hex = bytes.toString("hex");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** @param {unknown} array */
function getRandomValues(array) {
  if (!ArrayBuffer.isView(array) || /Float|DataView/.test(Object.prototype.toString.call(array))) {
    throw webError("TypeMismatchError", "The data argument must be an integer-type TypedArray", 17);
  }
  if (array.byteLength > 65536) throw webError("QuotaExceededError", "The requested length exceeds 65,536 bytes", 22);
  native.fillRandom(array);
  return array;
}

/** @type {(first: unknown, second: unknown) => boolean} */
function timingSafeEqual(first, second) {
  const a = bytesOf("buf1", first), b = bytesOf("buf2", second);
  if (a.length !== b.length) {
    throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return native.equal(a, b);
}

const subtle = {
  /** @type {(algorithm: string | {name: string}, data: unknown) => Promise<ArrayBuffer>} */
  async digest(algorithm, data) {
    const bytes = bytesOf("data", data), name = typeof algorithm === "string" ? algorithm : algorithm.name;
    if (!/^sha-(1|256|384|512)$/i.test(name)) throw webError("NotSupportedError", "Unrecognized algorithm name", 9);
    const state = startHash("algorithm", name);
    state.addBytes(bytes);
    await yieldToEvents();
    return state.sum();
  },
};
absent(subtle, "crypto.subtle", [
  "decrypt", "deriveBits", "deriveKey", "encrypt", "exportKey", "generateKey", "importKey", "sign", "unwrapKey",
  "verify", "wrapKey",
]);

const crypto = {
  Hash, Hmac, hash, randomBytes, randomFill, randomFillSync, randomInt, randomUUID, getRandomValues, timingSafeEqual,
  /** @type {(algorithm: string, options?: HashOptions) => Hash} */
  createHash: (algorithm, options) => new Hash(algorithm, options),
  /** @type {(algorithm: string, key: unknown, options?: {encoding?: string}) => Hmac} */
  createHmac: (algorithm, key, options) => new Hmac(algorithm, key, options),
  KeyObject, createSecretKey,
  getHashes: () => native.hashNames(),
  pseudoRandomBytes: randomBytes,
  subtle,
  webcrypto: { subtle, getRandomValues, randomUUID: () => randomUUID(), [Symbol.toStringTag]: "Crypto" },
};
module.exports = crypto;
