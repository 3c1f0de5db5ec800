const native = require("native/buffer");
const { codedError, invalidArgType, invalidArgValue, outOfRange } = require("internal/errors");
const { findEncoding, requireEncoding } = require("internal/encodings");

const kMaxLength = 2 ** 32, kStringMaxLength = 536870888;

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {asserts value is Uint8Array}
 */
function checkBytes(name, value) {
  if (!(value instanceof Uint8Array)) throw invalidArgType(name, "an instance of Buffer or Uint8Array", value);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function checkOffset(name, value, max = kMaxLength) {
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  if (value < 0 || value > max) throw outOfRange(name, `>= 0 && <= ${max}`, value);
  return value;
}

/** @param {string} name */
const outOfBounds = name =>
  codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", `"${name}" is outside of buffer bounds`);

/** @param {unknown} value */
const toInteger = value => Math.trunc(Number(value)) || 0;

/** @type {(bytes: Uint8Array, start?: number, end?: number) => Bytes} */
const subarray = (bytes, start, end) => {
  const { length } = bytes;
  /** @param {number} index */
  const clamp = index => (index < 0 ? Math.max(index + length, 0) : Math.min(index, length));
  const from = clamp(toInteger(start)), to = end === undefined ? length : clamp(toInteger(end));
  return new Bytes(/** @type {ArrayBuffer} */ (bytes.buffer), bytes.byteOffset + from, Math.max(to - from, 0));
};

/**
 * @param {Uint8Array} bytes
 * @param {unknown} value
 * @param {unknown} offset
 * @param {unknown} encodingName
 * @param {boolean} forward
 */
function search(bytes, value, offset, encodingName, forward) {
  if (typeof offset === "string") return search(bytes, value, undefined, offset, forward);
  let from = Math.trunc(Number(offset));
  if (Number.isNaN(from)) from = forward ? 0 : bytes.length;
  if (from < 0) from += bytes.length;
  let needle;
  if (typeof value === "number") needle = Uint8Array.of(value);
  else if (typeof value === "string") needle = native.encode(value, requireEncoding(encodingName));
  else if (value instanceof Uint8Array) needle = value;
  else throw invalidArgType("value", "one of type number or string or an instance of Buffer or Uint8Array", value);
  if (needle.byteLength === 0) return Math.min(Math.max(from, 0), bytes.length);
  const unit = typeof value !== "number" && findEncoding(encodingName) === "utf16le" ? 2 : 1;
  return native.search(bytes, needle, forward ? Math.max(from, 0) : from, unit, forward);
}

/** @type {(bytes: Bytes, size: number) => Bytes} */
const swap = (bytes, size) => {
  if (bytes.length % size !== 0) {
    throw codedError(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${size * 8}-bits`);
  }
  native.swap(bytes, size);
  return bytes;
};

/** The class of every Buffer. The function Buffer shares its prototype, since old code calls that without new. */
class Bytes extends Uint8Array {
  /** @type {(encoding?: string, start?: number, end?: number) => string} */
  toString(encoding, start, end) {
    const from = toInteger(start), to = end === undefined ? this.length : toInteger(end);
    if (to <= from || from >= this.length) return "";
    return native.decode(this, requireEncoding(encoding), from, to);
  }

  toJSON() { return { type: "Buffer", data: Array.from(this) }; }

  /** @returns {string} */
  inspect() {
    const shown = buffer.INSPECT_MAX_BYTES, more = this.length - shown;
    const digits = native.decode(this, "hex", 0, shown).replace(/(..)(?!$)/g, "$1 ");
    return `<Buffer ${digits}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
  }

  /** @type {(start?: number, end?: number) => Bytes} */
  subarray(start, end) { return subarray(this, start, end); }

  /** @type {(start?: number, end?: number) => Bytes} */
  slice(start, end) { return subarray(this, start, end); }

  /** @param {unknown} other */
  equals(other) {
    checkBytes("otherBuffer", other);
    return native.compare(this, other) === 0;
  }

  /** @type {(target: Uint8Array, targetStart?: number, targetEnd?: number, start?: number, end?: number) => number} */
  compare(target, targetStart = 0, targetEnd = target?.length, start = 0, end = this.length) {
    checkBytes("target", target);
    checkOffset("targetStart", targetStart);
    checkOffset("targetEnd", targetEnd, target.length);
    checkOffset("sourceStart", start);
    checkOffset("sourceEnd", end, this.length);
    return native.compare(subarray(this, start, end), subarray(target, targetStart, targetEnd));
  }

  /** @type {(target: Uint8Array, targetStart?: number, start?: number, end?: number) => number} */
  copy(target, targetStart, start, end = this.length) {
    checkBytes("target", target);
    const at = toInteger(targetStart), from = toInteger(start), to = toInteger(end);
    if (at < 0) throw outOfRange("targetStart", ">= 0", at);
    if (from < 0 || from > this.length) throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, from);
    if (to < 0) throw outOfRange("sourceEnd", ">= 0", to);
    if (at >= target.length) return 0;
    const part = subarray(this, from, Math.min(to, from + target.length - at));
    target.set(part, at);
    return part.length;
  }

  /** @type {(text: string, offset?: number | string, length?: number | string, encoding?: string) => number} */
  write(text, offset = 0, length = this.length, encoding = undefined) {
    if (typeof offset === "string") return this.write(text, 0, this.length, offset);
    if (typeof length === "string") return this.write(text, offset, this.length, length);
    checkOffset("offset", offset, this.length);
    checkOffset("length", length, this.length);
    if (typeof text !== "string") throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    return native.write(subarray(this, offset, offset + length), text, requireEncoding(encoding || undefined));
  }

  /**
   * @param {unknown} value
   * @param {number | string} [offset]
   * @param {number | string} [end]
   * @param {string} [encoding]
   * @returns {this}
   */
  fill(value, offset = 0, end = this.length, encoding = undefined) {
    if (typeof value === "string" && typeof offset === "string") return this.fill(value, 0, this.length, offset);
    if (typeof value === "string" && typeof end === "string") return this.fill(value, offset, this.length, end);
    const target = subarray(this, checkOffset("offset", offset), checkOffset("end", end, this.length));
    let pattern;
    if (typeof value === "string" && value) pattern = native.encode(value, requireEncoding(encoding || undefined));
    else pattern = ArrayBuffer.isView(value) ? value : Uint8Array.of(Number(value));
    if (pattern.byteLength === 0 && target.length > 0) throw invalidArgValue("value", value);
    native.repeat(target, pattern);
    return this;
  }

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => number} */
  indexOf(value, offset, encoding) { return search(this, value, offset, encoding, true); }

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => number} */
  lastIndexOf(value, offset, encoding) { return search(this, value, offset, encoding, false); }

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => boolean} */
  includes(value, offset, encoding) { return search(this, value, offset, encoding, true) >= 0; }

  swap16() { return swap(this, 2); }
  swap32() { return swap(this, 4); }
  swap64() { return swap(this, 8); }

  /** @returns {ArrayBuffer | undefined} */
  get parent() { return this instanceof Bytes ? this.buffer : undefined; }

  /** @returns {number | undefined} */
  get offset() { return this instanceof Bytes ? this.byteOffset : undefined; }
}

/**
 * @param {unknown} size
 * @param {unknown} [fill]
 * @param {string} [encoding]
 */
function alloc(size, fill, encoding) {
  if (typeof size !== "number") throw invalidArgType("size", "number", size);
  if (!(size >= 0 && size <= kMaxLength)) throw outOfRange("size", `>= 0 && <= ${kMaxLength}`, size);
  const bytes = new Bytes(size);
  return fill === undefined || fill === 0 ? bytes : bytes.fill(fill, 0, bytes.length, encoding);
}

/**
 * @param {unknown} value
 * @param {unknown} [encodingOrOffset]
 * @param {number} [length]
 * @returns {Bytes}
 */
function from(value, encodingOrOffset, length) {
  if (typeof value === "string") {
    const named = typeof encodingOrOffset === "string" && encodingOrOffset !== "";
    return new Bytes(native.encode(value, named ? requireEncoding(encodingOrOffset) : "utf8"));
  }
  if (value instanceof ArrayBuffer) {
    const offset = toInteger(encodingOrOffset), room = value.byteLength - offset;
    if (room < 0) throw outOfBounds("offset");
    const size = length === undefined ? room : Math.max(toInteger(length), 0);
    if (size > room) throw outOfBounds("length");
    return new Bytes(value, offset, size);
  }
  if (typeof value === "object" && value !== null) {
    const inner = value.valueOf?.();
    if (inner && inner !== value && (typeof inner === "string" || typeof inner === "object")) {
      return from(inner, encodingOrOffset, length);
    }
    if ("length" in value || ArrayBuffer.isView(value)) {
      const items = /** @type {ArrayLike<number>} */ (value);
      const bytes = new Bytes(typeof items.length === "number" && items.length > 0 ? items.length : 0);
      if (bytes.length > 0) bytes.set(items);
      return bytes;
    }
    if ("type" in value && value.type === "Buffer" && "data" in value && Array.isArray(value.data)) {
      return from(value.data);
    }
    const primitive = /** @type {Partial<Date>} */ (value)[Symbol.toPrimitive]?.("string");
    if (typeof primitive === "string") return from(primitive, encodingOrOffset);
  }
  const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  throw invalidArgType("value", expected, value);
}

/**
 * @param {unknown} value
 * @param {unknown} [encodingOrOffset]
 * @param {number} [length]
 */
function construct(value, encodingOrOffset, length) {
  if (typeof value === "number" && typeof encodingOrOffset === "string") {
    throw invalidArgType("string", "string", value);
  }
  return typeof value === "number" ? alloc(value) : from(value, encodingOrOffset, length);
}

const Buffer = Object.assign(construct, {
  poolSize: 8192,
  from,
  alloc,
  allocUnsafe: (/** @type {number} */ size) => alloc(size),
  allocUnsafeSlow: (/** @type {number} */ size) => alloc(size),
  of: (/** @type {number[]} */ ...items) => from(items),
  /** @type {(value: unknown) => value is Bytes} */
  isBuffer: value => value instanceof Bytes,
  isEncoding: (/** @type {unknown} */ name) => typeof name === "string" && findEncoding(name) !== undefined,

  /** @type {(value: unknown, encoding?: string) => number} */
  byteLength(value, encoding) {
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
    if (typeof value !== "string") {
      throw invalidArgType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
    }
    switch (findEncoding(encoding)) {
      case "latin1": case "ascii": return value.length;
      case "utf16le": return value.length * 2;
      case "hex": return value.length >>> 1;
      case "base64": case "base64url": return Math.floor(value.replace(/==?$/, "").length * 3 / 4);
      default: return native.utf8Length(value);
    }
  },

  /** @type {(first: unknown, second: unknown) => number} */
  compare(first, second) {
    checkBytes("buf1", first);
    checkBytes("buf2", second);
    return native.compare(first, second);
  },

  /** @type {(list: readonly Uint8Array[], length?: number) => Bytes} */
  concat(list, length) {
    if (!Array.isArray(list)) throw invalidArgType("list", "an instance of Array", list);
    if (list.length === 0) return new Bytes(0);
    let total = 0, offset = 0;
    for (let i = 0; i < list.length; i++) {
      if (!(list[i] instanceof Uint8Array)) checkBytes(`list[${i}]`, list[i]);
      total += list[i].length;
    }
    const joined = new Bytes(length === undefined ? total : checkOffset("length", length));
    for (const item of /** @type {Uint8Array[]} */ (list)) {
      const room = joined.length - offset, part = item.length > room ? subarray(item, 0, room) : item;
      joined.set(part, offset);
      offset += part.length;
    }
    return joined;
  },

  /** @type {(view: Uint8Array, offset?: number, length?: number) => Bytes} */
  copyBytesFrom(view, offset = 0, length = view?.length) {
    if (!ArrayBuffer.isView(view) || view instanceof DataView) {
      throw invalidArgType("view", "an instance of TypedArray", view);
    }
    const part = view.subarray(checkOffset("offset", offset), offset + checkOffset("length", length));
    return from(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },
});

Object.defineProperty(Buffer, "name", { value: "Buffer" });
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Object.setPrototypeOf(Buffer, Uint8Array);
Buffer.prototype = Object.assign(Bytes.prototype, require("internal/buffer_numbers"), {
  constructor: Buffer,
  toLocaleString: Bytes.prototype.toString,
  [Symbol.for("nodejs.util.inspect.custom")]: Bytes.prototype.inspect,
});
// Older packages call these, although Node does not document them.
for (const name of ["utf8", "ucs2", "latin1", "ascii", "hex", "base64", "base64url"]) {
  Object.assign(Bytes.prototype, {
    /** @type {(this: Uint8Array, start?: number, end?: number) => string} */
    [`${name}Slice`](start, end) { return subarray(this, start, end).toString(name); },
    /** @type {(this: Uint8Array, text: string, offset?: number, length?: number) => number} */
    [`${name}Write`](text, offset, length) {
      return subarray(subarray(this, offset), 0, length).write(text, name);
    },
  });
}

/** @param {string} message */
const invalidCharacter = message =>
  new (require("internal/dom_exception").DOMException)(message, "InvalidCharacterError");

/** @param {unknown[]} args */
function onlyArgument(args) {
  if (args.length === 0) throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "input" argument must be specified');
  return `${args[0]}`;
}

/** @param {unknown[]} args */
function btoa(...args) {
  const text = onlyArgument(args), bytes = from(text, "latin1");
  if (bytes.toString("latin1") !== text) throw invalidCharacter("Invalid character");
  return bytes.toString("base64");
}

/** @param {unknown[]} args */
function atob(...args) {
  let text = onlyArgument(args).replace(/[\t\n\f\r ]+/g, "");
  if (text.length % 4 === 0 && text.endsWith("=")) text = text.slice(0, text.endsWith("==") ? -2 : -1);
  if (/[^A-Za-z0-9+/]/.test(text)) throw invalidCharacter("Invalid character");
  if (text.length % 4 === 1) throw invalidCharacter("The string to be decoded is not correctly encoded.");
  return from(text, "base64").toString("latin1");
}

/** @param {unknown} input */
function checkInput(input) {
  if (input instanceof ArrayBuffer || ArrayBuffer.isView(input)) return input;
  throw invalidArgType("input", "an instance of ArrayBuffer, Buffer, or TypedArray", input);
}

const buffer = {
  Buffer,
  SlowBuffer: function (/** @type {number} */ size) { return alloc(size); },
  atob,
  btoa,
  isUtf8: (/** @type {unknown} */ input) => native.isUtf8(checkInput(input)),
  isAscii: (/** @type {unknown} */ input) => native.isAscii(checkInput(input)),
  kMaxLength,
  kStringMaxLength,
  constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength },
  INSPECT_MAX_BYTES: 50,
};
for (const name of /** @type {const} */ (["Blob", "File"])) {
  const set = (/** @type {unknown} */ value) => void Object.defineProperty(buffer, name, { value, writable: true });
  const get = () => require("internal/blob")[name];
  Object.defineProperty(buffer, name, { get, set, enumerable: true, configurable: true });
}
module.exports = buffer;
