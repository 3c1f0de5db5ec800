// The classes of zlib. They are apart from its whole-buffer functions, which do not need the module stream.

const { nextTick } = require("native/util").intrinsic("process");
const { Buffer } = require("buffer");
const { Transform, finished } = require("stream");
const { Engine, kinds, later, numberIn } = require("internal/zlib_engine");
const { Z_FULL_FLUSH, Z_SYNC_FLUSH } = require("internal/zlib_constants").constants;

/** @typedef {import("internal/zlib_engine").Options} Options */
/** @typedef {(error?: Error | null) => void} Callback */

/** How many chunks one write may give before timers get their turn. */
const chunksInTurn = 16;

/**
 * The empty chunks that stand for a call of flush, with its kind.
 * @type {WeakMap<object, number>}
 */
const flushes = new WeakMap();

class Zlib extends Transform {
  #engine;
  /**
   * The callback of a write whose output waits for the reader.
   * @type {Callback | undefined}
   */
  #waiting;
  #hasEnded = false;

  /**
   * @param {import("internal/zlib_engine").Kind} kind
   * @param {Options} options
   * @param {InstanceType<typeof Engine>} engine
   */
  constructor(kind, options, engine = new Engine(kind, options)) {
    super({ ...options, flush: undefined, encoding: undefined, objectMode: false, writableObjectMode: false });
    this.#engine = engine;
    /**
     * Packages test this to see if the stream is closed, and minizlib replaces its method for a moment.
     * @type {{close(): void} | null}
     */
    this._handle = { close: () => engine.close() };
  }

  get bytesWritten() { return this.#engine.bytesUsed; }

  /** @type {(chunk: ByteSource, encoding: string, callback: Callback) => void} */
  _transform(chunk, _encoding, callback) {
    // The writer may reuse the chunk only after the callback, so it needs no copy.
    this.#engine.give(chunk, flushes.get(chunk) ?? this.#engine.flush);
    later(() => this.#pump(callback));
  }

  /**
   * The end of the input is checked here, so that a stream which is cut off never has the event finish.
   * @param {Callback} callback
   */
  _final(callback) {
    this.#engine.giveLast(new Uint8Array());
    later(() => this.#pump(callback, true));
  }

  /**
   * The event end comes after finish, as in Node.
   * @param {Callback} callback
   */
  _flush(callback) { later(callback); }

  /** @param {number} size */
  _read(size) {
    const callback = this.#waiting;
    this.#waiting = undefined;
    if (callback) later(() => this.#pump(callback));
    else super._read(size);
  }

  /**
   * Pushes the output for the last input, as fast as it is read. What is left at the end is at most a block.
   * @param {Callback} callback
   */
  #pump(callback, isEnd = false) {
    for (let count = 0; count < chunksInTurn; count++) {
      let chunk;
      try {
        chunk = this.destroyed ? null : this.#engine.next();
      } catch (error) {
        return callback(/** @type {Error} */ (error));
      }
      if (chunk === null) return this.#finishWrite(callback);
      // A short chunk is the last for this input, and Transform holds back the next write by itself.
      if (!this.push(chunk) && !isEnd && chunk.length === this.#engine.chunkSize) {
        this.#waiting = callback;
        return;
      }
    }
    later(() => this.#pump(callback, isEnd));
  }

  /** @param {Callback} callback */
  #finishWrite(callback) {
    // As in Node, the output ends as soon as something follows the compressed data.
    if (!this.destroyed && !this.#hasEnded && this.#engine.hasLeftovers) {
      this.#hasEnded = true;
      this.push(null);
    }
    callback();
  }

  /** @type {(error: Error | null, callback: Callback) => void} */
  _destroy(error, callback) {
    this.#engine.close();
    this._handle = null;
    callback(error);
  }

  /** @type {(kind?: number | Callback, callback?: Callback) => void} */
  flush(kind, callback) {
    if (typeof kind === "function") return this.flush(undefined, kind);
    const marker = Buffer.alloc(0);
    flushes.set(marker, numberIn("kind", kind, 0, 5, Z_FULL_FLUSH));
    if (!this.writableEnded) this.write(marker, callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once("end", callback);
  }

  /** @type {(level: number, strategy: number, callback?: Callback) => void} */
  params(level, strategy, callback) {
    const apply = this.#engine.prepareParams(level, strategy);
    this.flush(Z_SYNC_FLUSH, () => {
      apply();
      callback?.();
    });
  }

  reset() { this.#engine.reset(); }

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  }

  /**
   * Node's private way to convert a chunk at once, on which minizlib, and so the package tar, is built.
   * @type {(chunk: ByteSource, flush: number) => Uint8Array}
   */
  _processChunk(chunk, flush) {
    this.#engine.give(chunk, flush);
    return this.#engine.rest();
  }
}

/** @type {Record<string, new (options?: Options | null, engine?: InstanceType<typeof Engine>) => Zlib>} */
const classes = {};
for (const [name, kind] of Object.entries(kinds)) {
  classes[name] = Object.defineProperty(class extends Zlib {
    /**
     * @param {Options | null} [options]
     * @param {unknown} [engine] that of a whole-buffer function, for its option info
     */
    constructor(options, engine) { super(kind, options ?? {}, engine instanceof Engine ? engine : undefined); }
  }, "name", { value: name });
}

module.exports = { classes };
