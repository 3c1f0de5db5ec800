const { Buffer } = require("buffer");
const { invalidArgType } = require("internal/errors");
const { requireEncoding } = require("internal/encodings");

/**
 * Counts the bytes at the end that begin a character, or a group of base64, and do not finish it.
 * @param {Uint8Array} bytes
 * @param {ByteEncoding} encoding
 */
function unfinished(bytes, encoding) {
  const { length } = bytes;
  if (encoding === "base64" || encoding === "base64url") return length % 3;
  if (encoding === "utf16le") {
    const odd = length % 2;
    return (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  }
  for (let count = 1; encoding === "utf8" && count <= Math.min(3, length); count++) {
    const leadingOnes = Math.clz32(~bytes[length - count] << 24);
    if (leadingOnes !== 1) return count < leadingOnes && leadingOnes <= 4 ? count : 0;
  }
  return 0;
}

/**
 * This is a function and not a class, because packages inherit from it with StringDecoder.call(this).
 * @constructor
 * @param {string} [encoding]
 */
function StringDecoder(encoding) {
  this.encoding = requireEncoding(encoding || undefined);
  this.pending = Buffer.alloc(0);
}

/** @param {string | ArrayBufferView} chunk */
StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === "string") return chunk;
  if (!ArrayBuffer.isView(chunk)) throw invalidArgType("buf", "an instance of Buffer, TypedArray, or DataView", chunk);
  let bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  if (this.pending.length > 0) bytes = Buffer.concat([this.pending, bytes]);
  const end = bytes.length - unfinished(bytes, this.encoding);
  this.pending = Buffer.from(bytes.subarray(end));
  return bytes.toString(this.encoding, 0, end);
};

/** @param {string | ArrayBufferView} [chunk] */
StringDecoder.prototype.end = function (chunk) {
  const text = (chunk === undefined ? "" : this.write(chunk)) + this.pending.toString(this.encoding);
  this.pending = Buffer.alloc(0);
  return text;
};

module.exports = { StringDecoder };
