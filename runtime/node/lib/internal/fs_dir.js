const { list } = require("internal/fs_folders");
const { pathOf, optionsOf, integerOf } = require("internal/fs_arguments");
const { yieldToEvents } = require("internal/event_loop");
const { codedError, invalidArgType } = require("internal/errors");

/** @typedef {(error: unknown, result?: unknown) => void} Callback */

/** @type {(call: () => unknown, callback?: Callback) => Promise<unknown> | void} */
function deliver(call, callback) {
  if (callback !== undefined && typeof callback !== "function") throw invalidArgType("callback", "function", callback);
  const result = new Promise(resolve => resolve(call())).finally(yieldToEvents);
  if (!callback) return result;
  return void result.then(value => setImmediate(callback, null, value), error => setImmediate(callback, error));
}

/** What opendir gives. The folder is listed whole when it is opened, so this holds no descriptor. */
class Dir {
  #path;
  /** @type {Iterator<unknown> | null} */
  #entries;

  /**
   * @param {string} path
   * @param {unknown[]} entries
   */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() { return this.#path; }

  #open() {
    if (!this.#entries) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }

  readSync() { return this.#open().next().value ?? null; }

  closeSync() {
    this.#open();
    this.#entries = null;
  }

  /** @param {Callback} [callback] */
  read(callback) { return deliver(() => this.readSync(), callback); }

  /** @param {Callback} [callback] */
  close(callback) { return deliver(() => this.closeSync(), callback); }

  entries() {
    let isDone = false;
    const finish = async () => {
      if (!isDone) this.closeSync();
      isDone = true;
      return { value: undefined, done: true };
    };
    const next = async () => {
      const value = isDone ? null : await this.read();
      return value ? { value, done: false } : finish();
    };
    return { next, return: finish, [Symbol.asyncIterator]() { return this; } };
  }

  [Symbol.asyncIterator]() { return this.entries(); }
}

/**
 * @param {import("./fs_arguments.js").PathLike} given
 * @param {{encoding?: string | null, recursive?: boolean, bufferSize?: number} | string | null} [wanted]
 */
function opendir(given, wanted) {
  const [path, { encoding, recursive, bufferSize = 32 }] = [pathOf(given), optionsOf(wanted)];
  integerOf(bufferSize, "options.bufferSize", 1, 2 ** 32 - 1);
  return new Dir(path, list(path, { encoding, recursive, withFileTypes: true }, "opendir"));
}

module.exports = { Dir, opendir };
