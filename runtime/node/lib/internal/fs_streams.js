// fs.ReadStream and fs.WriteStream. They are functions that can be applied to an object, and make their calls through
// the module's own members, since graceful-fs and others inherit from them and patch those.

const { Buffer } = require("buffer");
const { Readable } = require("internal/stream_readable");
const { Writable } = require("internal/stream_writable");
const { fail, streamError } = require("internal/stream_base");
const { deferWith } = require("internal/event_loop");
const { owedTick, owedImmediate } = require("internal/owed_steps");
const { pathOf, optionsOf, integerOf, booleanOf } = require("internal/fs_arguments");
const { codedError, invalidArgType, outOfRange } = require("internal/errors");

/** @typedef {import("./fs_file_handle.js").FileHandle} FileHandle */
/** @typedef {(error: Error | null, result: number) => unknown} Counted */
/** @typedef {Record<"open" | "close" | "read" | "write" | "writev" | "fsync", Function>} Calls */
/**
 * @typedef {Streams.Options & {
 *   fd?: number | FileHandle | null, fs?: Calls, flags?: unknown, mode?: unknown, start?: number, end?: number,
 *   autoClose?: boolean, flush?: boolean,
 * }} Options
 */
/**
 * @typedef {object} Hidden
 * @property {Calls} calls
 * @property {FileHandle} [handle]
 * @property {() => void} [release] lets the handle close
 * @property {boolean} isBusy A read or write is running.
 * @property {() => void} [onIdle]
 * @property {Uint8Array} [spare] A buffer that a read has not filled, for the next one.
 */
/**
 * @typedef {Streams.Duplex & {
 *   [hidden]: Hidden, fd: number | null, path?: unknown, flags: unknown, mode: unknown, start?: number, pos?: number,
 *   flush?: boolean, bytesRead: number, bytesWritten: number, autoClose: boolean, open(): void,
 * }} FileStream
 */

const hidden = Symbol("file");

/**
 * Sets what both classes have, and gives the options for the base class.
 * @type {(self: FileStream, path: unknown, options: Options, flags: string, needs: (keyof Calls)[]) => Options}
 */
function setUp(self, path, options, flags, needs) {
  const { fd = null, autoClose = true, start } = options;
  const calls = options.fs ?? /** @type {Calls} */ (require("fs"));
  const handle = typeof fd === "object" && fd instanceof require("internal/fs_file_handle").FileHandle ? fd : undefined;
  if (handle && options.fs) throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "FileHandle with fs");
  if (fd !== null && !handle && typeof fd !== "number") {
    throw invalidArgType("options.fd", "number or an instance of FileHandle", fd);
  }
  for (const name of [...needs, ...(fd === null ? ["open"] : []), ...(autoClose ? ["close"] : [])]) {
    const call = Reflect.get(calls, name);
    if (typeof call !== "function") throw invalidArgType(`options.fs.${name}`, "function", call);
  }
  self[hidden] = { calls, handle, isBusy: false };
  self.fd = handle ? handle.fd : /** @type {number | null} */ (fd);
  if (fd === null) {
    const name = pathOf(path);
    Object.assign(self, { path: path instanceof Uint8Array ? path : name, flags: options.flags ?? flags });
    self.mode = options.mode ?? 0o666;
  }
  self.pos = self.start = start === undefined ? undefined : integerOf(start, "start");
  return { ...options, autoDestroy: autoClose };
}

/**
 * Ties a stream to its FileHandle, if it has one, so that closing either closes the other.
 * @type {(self: FileStream, close: () => void) => void}
 */
function follow(self, close) {
  const file = self[hidden];
  if (!file.handle) return;
  file.release = require("internal/fs_file_handle").FileHandle.hold(file.handle);
  file.handle.on("close", close);
}

/** @type {(self: FileStream) => boolean} */
function endCall(self) {
  const file = self[hidden];
  file.isBusy = false;
  file.onIdle?.();
  return !self.destroyed;
}

/** @type {(self: FileStream, cause: Streams.Failure | null, done: Streams.Callback) => void} */
function closeFile(self, cause, done) {
  const { fd, [hidden]: { calls, handle, release } } = self;
  if (fd === null) return done(cause);
  self.fd = null;
  /** @type {Streams.Callback} */
  const close = unsynced => {
    /** @type {Streams.Callback} */
    const closed = error => done(cause ?? unsynced ?? error);
    release?.();
    if (handle) handle.close().then(() => process.nextTick(closed), error => process.nextTick(closed, error));
    else calls.close(fd, closed);
  };
  return self.flush ? calls.fsync(fd, close) : close();
}

/** @type {Streams.Members<FileStream> & {readonly pending: boolean}} */
const shared = {
  /** It does nothing. A subclass that replaces it opens the file itself, and emits open or error. */
  open() {},

  _construct(done) {
    if (typeof this.fd === "number") return done();
    if (this.open === shared.open) {
      /** @type {Counted} */
      const opened = (error, fd) => {
        if (error) return done(error);
        this.fd = fd;
        done();
        this.emit("open", fd);
        return this.emit("ready");
      };
      if (this instanceof WriteStream) Reflect.set(opened, deferWith, owedImmediate);
      return this[hidden].calls.open(this.path, this.flags, this.mode, opened);
    }
    const { emit } = this;
    this.emit = (name, ...args) => {
      if (name === "open" || name === "error") {
        this.emit = emit;
        done(name === "error" ? /** @type {Error} */ (args[0]) : null);
      }
      return name !== "error" && emit.call(this, name, ...args);
    };
    return this.open();
  },

  _destroy(cause, done) {
    const file = this[hidden];
    // Closing ends a call of ours that waits for a pipe, but a script's own calls may not expect it.
    if (file.isBusy && file.calls !== require("fs")) file.onIdle = () => closeFile(this, cause, done);
    else closeFile(this, cause, done);
  },

  get pending() { return this.fd === null; },
  get autoClose() { return (this._readableState ?? this._writableState).autoDestroy; },
  set autoClose(value) { (this._readableState ?? this._writableState).autoDestroy = value; },
};

/** @type {(this: FileStream, path: unknown, options?: Options | string) => unknown} */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const self = /** @type {FileStream} */ (this);
  const options = setUp(self, path, optionsOf(given), "r", ["read"]), { start = 0, end = Infinity } = options;
  if (end !== Infinity && integerOf(end, "end") < start) throw outOfRange("start", `<= "end" (here: ${end})`, start);
  Object.assign(self, { end, bytesRead: 0 });
  Reflect.apply(Readable, self, [{ ...options, highWaterMark: options.highWaterMark ?? 64 * 1024 }]);
  follow(self, () => self.destroy());
  return undefined;
}

/** @type {Streams.Members<FileStream & {close(done?: Streams.Callback): void}>} */
const reading = {
  _read(wanted) {
    const file = this[hidden], size = Math.min(wanted, Number(this.end) - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) return void this.push(null);
    const buffer = file.spare?.length === size ? file.spare : Buffer.allocUnsafeSlow(size);
    file.isBusy = true;
    return file.calls.read(this.fd, buffer, 0, size, this.pos, /** @type {Counted} */ ((error, count) => {
      file.spare = count < size && count > 0 ? buffer : undefined;
      if (!endCall(this)) return;
      if (error) return fail(this, error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short chunk is copied, so that a script which keeps it does not keep the whole buffer.
      return this.push(count === size ? buffer : count > 0 ? Buffer.from(buffer.subarray(0, count)) : null);
    }));
  },

  close(done) {
    if (typeof done === "function") require("internal/stream_finished").finished(this, done);
    this.destroy();
  },
};

/** @type {(this: FileStream, path: unknown, options?: Options | string) => unknown} */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const self = /** @type {FileStream} */ (this), wanted = optionsOf(given);
  self.flush = booleanOf(wanted.flush ?? false, "options.flush");
  const main = wanted.fs?.writev && !wanted.fs.write ? "writev" : "write";
  const options = setUp(self, path, wanted, "w", self.flush ? [main, "fsync"] : [main]);
  self.bytesWritten = 0;
  if (!self[hidden].calls.writev) self._writev = undefined;
  Reflect.apply(Writable, self, [{ ...options, decodeStrings: true }]);
  if (options.encoding) self.setDefaultEncoding(options.encoding);
  follow(self, () => {
    self.autoClose = true;
    if (self.writableFinished || self.errored) self.destroy();
    else self.end();
  });
  return undefined;
}

/** How often in a row a write may take nothing, as a full pipe that was opened with O_NONBLOCK does. */
const maxStalls = 5;

/** @type {(self: FileStream, chunks: Uint8Array[], done: Streams.Callback, stalls?: number) => void} */
function writeAll(self, chunks, done, stalls = 0) {
  const file = self[hidden], { write, writev } = file.calls;
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  /** @type {(error: Streams.Failure | null, count?: number) => void} */
  const written = (error, count = 0) => {
    if (!endCall(self)) return done(error ?? streamError("ERR_STREAM_DESTROYED", "write"));
    if (error && error.code !== "EAGAIN") return done(error);
    self.bytesWritten += count;
    if (self.pos !== undefined) self.pos += count;
    if (count === size) return done();
    if (count === 0 && stalls === maxStalls) {
      return done(error ?? codedError(Error, "ERR_SYSTEM_ERROR", "write failed"));
    }
    return writeAll(self, [Buffer.concat(chunks).subarray(count)], done, count > 0 ? 0 : stalls + 1);
  };
  Reflect.set(written, deferWith, owedImmediate);
  file.isBusy = true;
  if (chunks.length === 1 && write) write.call(file.calls, self.fd, chunks[0], 0, size, self.pos, written);
  else writev.call(file.calls, self.fd, chunks, self.pos, written);
}

/** @type {Streams.Members<FileStream & {close(done?: () => void): void, destroySoon: Function}>} */
const writing = {
  _write(chunk, _encoding, done) { writeAll(this, [chunk], done); },
  _writev(writes, done) { writeAll(this, writes.map(write => write.chunk), done); },

  close(done) {
    if (done && this.closed) return process.nextTick(done);
    if (done) this.on("close", done);
    if (!this.autoClose) this.on("finish", () => this.destroy());
    return void this.end();
  },
  destroySoon: Writable.prototype.end,
};

/** @type {(Class: Function, Base: Function, members: object) => void} */
function inherit(Class, Base, members) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  for (const set of [shared, members]) Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(set));
}

inherit(ReadStream, Readable, reading);
inherit(WriteStream, Writable, writing);
Object.defineProperty(WriteStream.prototype, deferWith, { value: owedTick });

module.exports = { ReadStream, WriteStream };
