// The methods of Buffer that read and write numbers, such as readUInt16LE.
const { codedError, invalidArgType, outOfRange } = require("internal/errors");

/**
 * @param {Uint8Array} bytes
 * @param {unknown} offset
 * @param {number} size
 */
function checkBounds(bytes, offset, size) {
  if (typeof offset !== "number") throw invalidArgType("offset", "number", offset);
  if (Math.floor(offset) !== offset) throw outOfRange("offset", "an integer", offset);
  const last = bytes.length - size;
  if (last < 0) {
    throw codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds");
  }
  if (offset < 0 || offset > last) throw outOfRange("offset", `>= 0 and <= ${last}`, offset);
}

/** @param {unknown} size */
function checkSize(size) {
  if (typeof size !== "number") throw invalidArgType("byteLength", "number", size);
  if (Math.floor(size) !== size) throw outOfRange("byteLength", "an integer", size);
  if (size < 1 || size > 6) throw outOfRange("byteLength", ">= 1 and <= 6", size);
  return size;
}

/**
 * @param {number | bigint} value
 * @param {number} size
 * @param {boolean} signed
 */
function checkValue(value, size, signed) {
  const bits = size * 8 - Number(signed), limit = 2 ** bits, low = signed ? -limit : 0;
  if (!(value < low || (size === 8 ? value >= limit : value > limit - 1))) return;
  const n = size === 8 ? "n" : "", power = `2${n} ** ${bits}${n}`;
  const wide = `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`;
  throw outOfRange("value", size > 4 ? wide : `>= ${low} and <= ${limit - 1}`, value);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} offset
 * @param {number} size
 */
function viewAt(bytes, offset, size) {
  checkBounds(bytes, offset, size);
  return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
}

/** @type {Record<string, (this: Uint8Array, ...args: number[]) => number | bigint>} */
const methods = {};

/**
 * @param {string} order
 * @param {boolean} signed
 */
function addIntegers(order, signed) {
  const little = order === "LE";
  /** @type {(bytes: Uint8Array, offset: number, size: number) => number} */
  const read = (bytes, offset, size) => {
    checkBounds(bytes, offset, size);
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + bytes[offset + (little ? size - 1 - i : i)];
    return signed && value >= 2 ** (size * 8 - 1) ? value - 2 ** (size * 8) : value;
  };
  /** @type {(bytes: Uint8Array, value: number, offset: number, size: number) => number} */
  const write = (bytes, value, offset, size) => {
    checkValue(value, size, signed);
    checkBounds(bytes, offset, size);
    for (let i = 0, rest = Math.trunc(value); i < size; i++, rest = Math.floor(rest / 256)) {
      bytes[offset + (little ? i : size - 1 - i)] = rest;
    }
    return offset + size;
  };
  const kind = signed ? "Int" : "UInt", wide = signed ? "BigInt64" : "BigUint64";
  methods[`read${kind}${order}`] = function (offset, size) { return read(this, offset, checkSize(size)); };
  methods[`write${kind}${order}`] = function (value, offset, size) {
    return write(this, +value, offset, checkSize(size));
  };
  for (const size of [1, 2, 4]) {
    const name = kind + size * 8 + (size > 1 ? order : "");
    methods[`read${name}`] = function (offset = 0) { return read(this, offset, size); };
    methods[`write${name}`] = function (value, offset = 0) { return write(this, +value, offset, size); };
  }
  methods[`readBig${kind}64${order}`] = function (offset = 0) {
    return viewAt(this, offset, 8)[`get${wide}`](0, little);
  };
  methods[`writeBig${kind}64${order}`] = function (/** @type {number | bigint} */ value, offset = 0) {
    checkValue(value, 8, signed);
    viewAt(this, offset, 8)[`set${wide}`](0, /** @type {bigint} */ (value), little);
    return offset + 8;
  };
}

for (const order of ["LE", "BE"]) {
  addIntegers(order, true);
  addIntegers(order, false);
  for (const [name, type, size] of /** @type {const} */ ([["Float", "Float32", 4], ["Double", "Float64", 8]])) {
    methods[`read${name}${order}`] = function (offset = 0) {
      return viewAt(this, offset, size)[`get${type}`](0, order === "LE");
    };
    methods[`write${name}${order}`] = function (value, offset = 0) {
      viewAt(this, offset, size)[`set${type}`](0, value, order === "LE");
      return offset + size;
    };
  }
}
for (const name of Object.keys(methods)) methods[name.replace("UInt", "Uint")] = methods[name];

module.exports = methods;
