const EventEmitter = require("events");
const descriptors = require("internal/fs_descriptors");
const { yieldToEvents } = require("internal/event_loop");
const { codedError, absent } = require("internal/errors");

/** @typedef {{encoding?: string | null}} Options */

const promises = () => /** @type {Record<string, (...args: unknown[]) => Promise<unknown>>} */ (require("fs").promises);

const Emitter = /** @type {new () => Pick<Streams.Stream, "on" | "emit">} */ (/** @type {unknown} */ (EventEmitter));

/** What fs.promises.open gives. */
class FileHandle extends Emitter {
  #fd;
  /** @type {Set<Promise<unknown>>} */
  #running = new Set();
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() { return this.#fd; }

  /**
   * Keeps the file open for a stream, which may still have data to write when close is called.
   * @param {FileHandle} handle
   * @returns {() => void} the function that lets go
   */
  static hold(handle) {
    let release = () => {};
    handle.#running.add(new Promise(resolve => void (release = () => resolve(null))));
    return release;
  }

  /**
   * Makes a call with the descriptor, which close waits for.
   * @template Result
   * @param {string} syscall
   * @param {(fd: number) => Result | Promise<Result>} call
   * @returns {Promise<Result>}
   */
  async #use(syscall, call) {
    if (this.#closing) throw Object.assign(codedError(Error, "EBADF", "file closed"), { syscall });
    const result = new Promise(resolve => resolve(call(this.#fd)));
    this.#running.add(result);
    try {
      return await result;
    } finally {
      this.#running.delete(result);
      await yieldToEvents();
    }
  }

  /** @type {(...args: unknown[]) => Promise<{bytesRead: number, buffer: unknown}>} */
  read(...args) {
    return this.#use("read", fd => descriptors.andThen(descriptors.readWithBuffer(fd, ...args),
      ([bytesRead, buffer]) => Object.assign(Object.create(null), { bytesRead, buffer })));
  }

  /** @type {(buffer: unknown, offset?: unknown, length?: unknown, position?: unknown) => Promise<object>} */
  async write(buffer, offset, length, position) {
    const bytesWritten = await this.#use("write", fd => descriptors.writeLater(fd, buffer, offset, length, position));
    return Object.assign(Object.create(null), { bytesWritten, buffer });
  }

  /** @type {(buffers: unknown, position?: unknown) => Promise<object>} */
  async readv(buffers, position) {
    const bytesRead = await this.#use("readv", fd => descriptors.readvLater(fd, buffers, position));
    return Object.assign(Object.create(null), { bytesRead, buffers });
  }

  /** @type {(buffers: unknown, position?: unknown) => Promise<object>} */
  async writev(buffers, position) {
    const bytesWritten = await this.#use("writev", fd => descriptors.writevLater(fd, buffers, position));
    return Object.assign(Object.create(null), { bytesWritten, buffers });
  }

  /** @param {Options | string} [options] */
  readFile(options) { return this.#use("readFile", fd => promises().readFile(fd, options)); }

  /** @type {(data: unknown, options?: Options | string) => Promise<unknown>} */
  writeFile(data, options) { return this.#use("writeFile", fd => promises().writeFile(fd, data, options)); }

  /** @type {(data: unknown, options?: Options | string) => Promise<unknown>} */
  appendFile(data, options) { return this.writeFile(data, options); }

  /** @param {{bigint?: boolean}} [options] */
  stat(options) { return this.#use("fstat", fd => descriptors.fstat(fd, options)); }

  sync() { return this.#use("fsync", descriptors.fsync); }

  datasync() { return this.#use("fdatasync", descriptors.fdatasync); }

  /** @param {number} [length] */
  truncate(length) { return this.#use("ftruncate", fd => descriptors.ftruncate(fd, length)); }

  /** @param {number | string} mode */
  chmod(mode) { return this.#use("fchmod", fd => descriptors.fchmod(fd, mode)); }

  /** @type {(uid: number, gid: number) => Promise<void>} */
  chown(uid, gid) { return this.#use("fchown", fd => descriptors.fchown(fd, uid, gid)); }

  /** @type {(accessed: Date | number | string, modified: Date | number | string) => Promise<void>} */
  utimes(accessed, modified) { return this.#use("futimes", fd => descriptors.futimes(fd, accessed, modified)); }

  /** @type {(options?: object) => Streams.Readable} */
  createReadStream(options) {
    return Reflect.construct(require("internal/fs_streams").ReadStream, [undefined, { ...options, fd: this }]);
  }

  /** @type {(options?: object) => Streams.Writable} */
  createWriteStream(options) {
    return Reflect.construct(require("internal/fs_streams").WriteStream, [undefined, { ...options, fd: this }]);
  }

  /** @param {object} [options] */
  readLines(options) {
    return require("readline").createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  /** It is bound, as in Node, so that it can be passed to finally. */
  close = () => {
    if (this.#closing) return this.#closing.catch(() => {}); // the first caller has the error
    const fd = this.#fd;
    if (this.#running.size === 0) this.#fd = -1;
    this.#closing = Promise.allSettled(this.#running).then(() => {
      this.#fd = -1;
      descriptors.close(fd);
    }).finally(yieldToEvents);
    this.emit("close");
    return this.#closing;
  };

  [Symbol.for("Symbol.asyncDispose")]() { return this.close(); }
}

absent(FileHandle.prototype, "FileHandle", ["readableWebStream"]);

module.exports = { FileHandle };
