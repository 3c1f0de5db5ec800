// The classes of process.stdin, stdout and stderr, which tty.js extends for a terminal.

const { Buffer } = require("buffer");
const { Readable } = require("internal/stream_readable");
const { Writable } = require("internal/stream_writable");
const { nextTick } = require("internal/stream_base");

const chunkSize = 64 * 1024;

/** @param {object} stream */
const writerOf = stream => require("internal/process_stdio").writerOf(Reflect.get(stream, "fd"));

/** It waits for input only while something would take it, so that a paused stream lets the script end. */
class StandardInput extends Readable {
  fd = 0;
  #reader = new (require("internal/standard_input").InputReader)();
  /** Set from _read until push. */
  #owesChunk = false;
  /** Set while a call of read, in a paused stream, has not had its bytes. */
  #isAsked = false;

  constructor() {
    super({ highWaterMark: chunkSize });
  }

  /** A wait ends with the host's call that began it, so a script that asks for input again needs one of its own. */
  #restart() {
    this.#reader.cancel();
    nextTick(() => this.#update());
  }

  #update() {
    const isWanted = this.readableFlowing !== false || this.#isAsked || this.listenerCount("readable") > 0;
    if (!isWanted || this.destroyed) this.#reader.cancel();
    else if (this.#owesChunk && !this.#reader.isWaiting) {
      this.#reader.read(chunkSize, bytes => this.#deliver(bytes), error => void this.destroy(error));
    }
  }

  /** @param {Uint8Array} bytes */
  #deliver(bytes) {
    this.#owesChunk = this.#isAsked = false;
    this.push(bytes.length > 0 ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : null);
  }

  _read() {
    this.#owesChunk = true;
    this.#update();
  }

  /** @type {Streams.Readable["_destroy"]} */
  _destroy(error, done) {
    this.#update();
    done(error);
  }

  /** @param {number} [size] */
  read(size) {
    const chunk = super.read(size);
    if (chunk === null && size !== 0 && this.readableFlowing === false && this.listenerCount("readable") === 0) {
      this.#isAsked = true;
      nextTick(() => this.#update());
    }
    return chunk;
  }

  pause() {
    this.#isAsked = false;
    this.#restart();
    return super.pause();
  }

  resume() {
    this.#restart();
    return super.resume();
  }

  /** @type {(name: string | symbol, listener: Streams.Listener) => this} */
  on(name, listener) {
    if (name === "readable") this.#restart();
    return super.on(name, listener);
  }

  /** @type {(name: string | symbol, listener: Streams.Listener) => this} */
  addListener(name, listener) { return this.on(name, listener); }

  ref() {
    this.#reader.reference(true);
    this.#restart();
    return this;
  }

  unref() {
    this.#reader.reference(false);
    return this;
  }
}

/**
 * It holds nothing back, which keeps it in order with console.log. It has no fields, since process.stdout is made
 * before this class is loaded, and becomes an instance later.
 */
class StandardOutput extends Writable {
  /** @type {Streams.Writable["_write"]} */
  _write(chunk, _encoding, done) {
    writerOf(this)(chunk);
    done();
  }

  /**
   * The stream can be used again after it has been ended or destroyed, as in Node.
   * @type {Streams.Writable["_destroy"]}
   */
  _destroy(error, done) {
    done(error);
    nextTick(() => this._undestroy());
  }

  /** @param {string} encoding */
  setDefaultEncoding(encoding) {
    // The quick write that process.stdout begins with knows nothing of the stream's state.
    if (this.write === writerOf(this)) Reflect.deleteProperty(this, "write");
    return super.setDefaultEncoding(encoding);
  }
}

module.exports = { StandardInput, StandardOutput };
