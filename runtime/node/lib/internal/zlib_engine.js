// What zlib's streams and its whole-buffer functions share: the options, and a codec with Node's errors.

const native = require("native/zlib");
const { nextTick } = require("native/util").intrinsic("process");
const { Buffer, kMaxLength } = require("buffer");
const { codedError, invalidArgType, notAvailable, outOfRange } = require("internal/errors");
const { yieldToEvents } = require("internal/event_loop");
const { codes, constants } = require("internal/zlib_constants");

const { Z_FINISH, Z_HUFFMAN_ONLY } = constants;

/** @typedef {{compresses: boolean, framing: ZlibFraming}} Kind */
/** @typedef {Record<string, unknown>} Options */

/** @type {Record<string, Kind>} */
const kinds = {
  Deflate: { compresses: true, framing: "zlib" }, Inflate: { compresses: false, framing: "zlib" },
  Gzip: { compresses: true, framing: "gzip" }, Gunzip: { compresses: false, framing: "gzip" },
  DeflateRaw: { compresses: true, framing: "raw" }, InflateRaw: { compresses: false, framing: "raw" },
  Unzip: { compresses: false, framing: "any" },
};

/** Node's is 16 KiB, but each chunk costs far more here. */
const defaultChunkSize = 64 << 10;
const largestChunkSize = 1 << 20;
const byteSources = "an instance of Buffer, TypedArray, DataView, or ArrayBuffer";

/** @type {(value: unknown) => value is ByteSource} */
const isBytes = value => ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

/** @param {unknown} input */
function bytesOf(input) {
  if (typeof input === "string") return Buffer.from(input);
  if (isBytes(input)) return input;
  throw invalidArgType("buffer", `of type string or ${byteSources}`, input);
}

/** @type {(name: string, value: unknown, least: number, most: number, otherwise: number) => number} */
function numberIn(name, value, least, most, otherwise) {
  if (value === undefined || Number.isNaN(value)) return otherwise;
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if (!Number.isFinite(value)) throw outOfRange(name, "a finite number", value);
  if (value >= least && value <= most) return Math.trunc(value);
  throw outOfRange(name, most === Infinity ? `>= ${least}` : `>= ${least} and <= ${most}`, value);
}

/**
 * A strategy, like memLevel, only tunes zlib's own compressor, and any decoder reads the output of any.
 * @type {(level: number, strategy: number) => number}
 */
function nativeLevel(level, strategy) {
  if (strategy === Z_HUFFMAN_ONLY && level !== 0) return -2;
  return level < 0 ? 6 : level;
}

/**
 * Node works on another thread, so no output comes during the call. In a tick, what a callback throws is an uncaught
 * error and not a rejection.
 * @param {() => void} work
 */
const later = work => void yieldToEvents().then(() => nextTick(work));

class Engine {
  /** @type {ZlibCodec | undefined} */
  #codec;
  #kind;
  #dictionary;
  #level = 0;
  #given = 0;
  #usedBefore = 0;

  /**
   * @param {Kind} kind
   * @param {Options} options
   */
  constructor(kind, options) {
    /** @type {(name: string, least: number, most: number, otherwise: number) => number} */
    const option = (name, least, most, otherwise) => numberIn(`options.${name}`, options[name], least, most, otherwise);
    const { compresses, framing } = this.#kind = kind;
    this.chunkSize = Math.min(option("chunkSize", 64, Infinity, defaultChunkSize), largestChunkSize);
    this.flush = option("flush", 0, 5, 0);
    this.finishFlush = option("finishFlush", 0, 5, Z_FINISH);
    this.maxOutputLength = option("maxOutputLength", 1, kMaxLength, kMaxLength);
    // The largest window decodes all data, and 0 asks for the one that the header names.
    const leastBits = compresses && framing === "gzip" ? 9 : 8;
    const windowBits = !compresses && !options.windowBits ? 15 : option("windowBits", leastBits, 15, 15);
    const level = option("level", -1, 9, -1);
    option("memLevel", 1, 9, 8);
    const strategy = option("strategy", 0, 4, 0), { dictionary = new Uint8Array() } = options;
    if (!isBytes(dictionary)) throw invalidArgType("options.dictionary", byteSources, dictionary);
    if (framing === "gzip" && dictionary.byteLength > 0) throw notAvailable("the option dictionary of gzip");
    if (compresses && windowBits !== 15) throw notAvailable("the option windowBits of zlib, other than 15,");
    if (compresses) this.#level = nativeLevel(level, strategy);
    this.#dictionary = dictionary;
    this.#open();
  }

  #open() {
    const { compresses, framing } = this.#kind;
    this.#codec = compresses
      ? native.deflater(framing, this.#dictionary, this.#level) : native.inflater(framing, this.#dictionary);
    this.#given = 0;
  }

  get #live() {
    if (this.#codec === undefined) throw codedError(Error, "ERR_INTERNAL_ASSERTION", "zlib binding closed");
    return this.#codec;
  }

  get bytesUsed() { return this.#usedBefore + (this.#codec?.used() ?? 0); }

  /** Whether input has come after the end of the stream. It is known once next has given null. */
  get hasLeftovers() { return this.#live.used() < this.#given; }

  /** @type {(input: ByteSource, flush: number) => void} */
  give(input, flush) {
    this.#live.give(input, flush);
    this.#given += input.byteLength;
  }

  /** @param {ByteSource} input */
  giveLast(input) { this.give(input, this.#kind.compresses ? this.finishFlush : Z_FINISH); }

  /** Gives the next piece of output, or null if there is none until more input comes. */
  next(size = this.chunkSize) {
    const piece = this.#live.next(size);
    if (piece === null) return null;
    if (!("code" in piece)) return Buffer.from(piece);
    const { code } = piece, isMissing = code === "Z_NEED_DICT" && this.#dictionary.byteLength === 0;
    // Another finishFlush is how a script asks for what there is of data that was cut off.
    if (code === "Z_BUF_ERROR" && this.finishFlush !== Z_FINISH) return null;
    throw Object.assign(new Error(isMissing ? "Missing dictionary" : piece.message), {
      errno: Reflect.get(codes, code), code,
    });
  }

  /** Gives all the output for the input so far. */
  rest() {
    const pieces = [];
    for (let piece, size = 0; (piece = this.next(largestChunkSize)) !== null;) {
      if ((size += piece.length) > this.maxOutputLength) {
        const message = `Cannot create a Buffer larger than ${this.maxOutputLength} bytes`;
        throw codedError(RangeError, "ERR_BUFFER_TOO_LARGE", message);
      }
      native.reserve(size);
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  }

  /**
   * Takes the whole input, and closes the engine.
   * @param {ByteSource} input
   */
  convert(input) {
    try {
      this.giveLast(input);
      return this.rest();
    } finally {
      this.close();
    }
  }

  /**
   * Checks a new level and strategy, and gives the function that applies them.
   * @type {(level: unknown, strategy: unknown) => () => void}
   */
  prepareParams(level, strategy) {
    const asked = [numberIn("level", level, -1, 9, -1), numberIn("strategy", strategy, 0, 4, 0)];
    const wanted = this.#kind.compresses ? nativeLevel(asked[0], asked[1]) : 0;
    return () => this.#codec?.setLevel(this.#level = wanted);
  }

  reset() {
    this.#usedBefore += this.#live.used();
    this.#live.close();
    this.#open();
  }

  close() {
    this.#usedBefore = this.bytesUsed;
    this.#codec?.close();
    this.#codec = undefined;
  }
}

module.exports = { Engine, kinds, bytesOf, later, numberIn };
