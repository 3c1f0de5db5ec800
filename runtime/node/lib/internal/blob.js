// https://w3c.github.io/FileAPI/

const { invalidArgType, invalidArgValue, optionsOf } = require("internal/errors");
const { defineInterface, requireArguments } = require("internal/webidl");
const { reserve } = require("native/body");
const native = require("native/buffer");

/** The key of a Blob's bytes, which are never changed. */
const bytes = Symbol("bytes");

/** @param {string} text */
const encode = text => new Uint8Array(native.encode(text, "utf8"));

/**
 * Decodes UTF-8, without its byte order mark.
 * @param {Uint8Array} data
 */
const decode = data =>
  native.decode(data, "utf8", data[0] === 0xef && data[1] === 0xbb && data[2] === 0xbf ? 3 : 0, data.length);

/** @param {unknown} value @returns {Uint8Array | undefined} the memory of a buffer or a view, not a copy */
function viewOf(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

/** @param {Uint8Array[]} pieces */
function join(pieces) {
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  reserve(size);
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

/**
 * Gives a stream of copies, so that its reader cannot change the bytes.
 * @param {Uint8Array} data
 */
function streamOf(data) {
  const chunkBytes = 1 << 20;
  let offset = 0;
  return new (require("internal/web_readable").ReadableStream)({
    type: "bytes",
    pull(controller) {
      if (offset < data.length) controller.enqueue(data.slice(offset, offset += chunkBytes));
      if (offset >= data.length) controller.close();
    },
  });
}

class Blob {
  #type;

  /** @param {Iterable<unknown>} [parts] @param {{type?: string, endings?: string}} [options] */
  constructor(parts = [], options) {
    if (typeof parts !== "object" || !parts?.[Symbol.iterator]) {
      throw invalidArgType("sources", "of type sequence", parts);
    }
    const { type = "", endings = "transparent" } = optionsOf(options);
    if (endings !== "transparent" && endings !== "native") throw invalidArgValue("options.endings", endings);
    /** @param {string} text */
    const ended = text => (endings === "native" ? text.replace(/\r?\n/g, require("os").EOL) : text);
    /** @type {Uint8Array} */
    this[bytes] = join(Array.from(parts, part => Object(part)[bytes] ?? viewOf(part) ?? encode(ended(`${part}`))));
    this.#type = /[^ -~]/.test(type) ? "" : `${type}`.toLowerCase();
  }

  get size() { return this[bytes].length; }
  get type() { return this.#type; }

  /** @param {number} [start] @param {number} [end] @param {string} [type] */
  slice(start, end, type) {
    const part = new Blob([], { type });
    part[bytes] = this[bytes].subarray(start, end);
    return part;
  }

  async text() { return decode(this[bytes]); }
  async bytes() { return this[bytes].slice(); }
  async arrayBuffer() { return this[bytes].slice().buffer; }
  stream() { return streamOf(this[bytes]); }
}
defineInterface(Blob, ["size", "type"]);

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {Iterable<unknown>} parts
   * @param {string} name
   * @param {{type?: string, endings?: string, lastModified?: number}} [options]
   */
  constructor(parts, name, options) {
    requireArguments(arguments.length, "fileBits", "fileName");
    super(parts, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
  }

  get name() { return this.#name; }
  get lastModified() { return this.#lastModified; }
}
defineInterface(File, ["size", "type", "name", "lastModified"]);

module.exports = { Blob, File, bytes, encode, decode, viewOf, join, streamOf };
