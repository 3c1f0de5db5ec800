// Each call is written once, in its blocking form. The other two forms do the work at once and deliver its result
// later, unless they have something to wait for: a signal, a filter or an iterable.

const constants = require("internal/fs_constants");
const { absent, invalidArgType } = require("internal/errors");
const { abortError } = require("internal/abort");
const { yieldToEvents } = require("internal/event_loop");
const { optionsOf } = require("internal/fs_arguments");
const { Stats, Dirent, exists, access, stat, lstat } = require("internal/fs_stats");
const { bytesOf, readFile, write, writeFile, appendFile, truncate, copyFile } = require("internal/fs_files");
const { mkdir, mkdirLater, mkdtemp, readdir, rmdir, rm } = require("internal/fs_folders");
const {
  rename, unlink, symlink, link, readlink, realpath, systemRealpath, chmod, utimes,
} = require("internal/fs_entries");
const { cp, cpSync } = require("internal/fs_cp");

/** @type {Record<string, Function>} */
const calls = {
  access, stat, lstat, readFile, write, writeFile, appendFile, truncate, copyFile, cp: cpSync,
  mkdir, mkdtemp, readdir, rmdir, rm, rename, unlink, symlink, link, readlink, realpath, chmod, utimes,
};

/**
 * Gives the caller one turn of the event loop in which to abort, as it would have in Node.
 * @param {Function} call
 * @param {number} position The index of the options among the arguments.
 * @returns {(...args: any[]) => unknown}
 */
const abortable = (call, position) => (...args) => {
  const { signal } = optionsOf(args[position]);
  if (!signal) return call(...args);
  return new Promise(resolve => void setImmediate(resolve, null)).then(() => {
    if (signal.aborted) throw abortError(signal);
    return call(...args);
  });
};

/**
 * Only the blocking forms of stat have throwIfNoEntry.
 * @param {typeof stat} call
 * @returns {typeof stat}
 */
const mustExist = call => (path, options) => call(path, { bigint: options?.bigint });

/**
 * What the callback and promise forms call. A result may be a promise.
 * @type {Record<string, Function>}
 */
const laterCalls = {
  ...calls, cp, mkdir: mkdirLater, stat: mustExist(stat), lstat: mustExist(lstat),
  readFile: abortable(readFile, 1), writeFile: abortable(writeFile, 2), appendFile: abortable(appendFile, 2),
};

/**
 * Node throws for a wrong argument, instead of passing the error to the callback.
 * @param {unknown} error
 */
const isWrongArgument = error =>
  error instanceof TypeError || error instanceof RangeError || Object(error).code === "ERR_FS_INVALID_SYMLINK_TYPE";

/**
 * @param {Function} call
 * @returns {(...args: unknown[]) => void}
 */
const withCallback = call => (...args) => {
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  const callback = args.pop();
  if (typeof callback !== "function") throw invalidArgType("cb", "function", callback);
  /** @param {unknown} error */
  const fail = error => void setImmediate(() => callback(error));
  /** @param {unknown} result */
  const succeed = result => {
    const values = call === write ? [result, args[1]] : result === undefined ? [] : [result];
    setImmediate(() => callback(null, ...values));
  };
  try {
    const result = call(...args);
    if (result instanceof Promise) result.then(succeed, fail);
    else succeed(result);
  } catch (error) {
    if (isWrongArgument(error)) throw error;
    fail(error);
  }
};

/**
 * @param {Function} call
 * @returns {(...args: unknown[]) => Promise<unknown>}
 */
const withPromise = call => async (...args) => {
  try {
    return await call(...args);
  } finally {
    await yieldToEvents();
  }
};

/**
 * The form with promises also takes its data in pieces, from an iterable.
 * @param {Function} call
 * @returns {(file: unknown, data: any, options?: import("internal/fs_arguments").Encoded) => Promise<unknown>}
 */
const takingPieces = call => async (file, data, options) => {
  const isIterable = data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator];
  if (!isIterable || typeof data === "string" || ArrayBuffer.isView(data)) return call(file, data, options);
  const { encoding, signal } = optionsOf(options);
  const iterator = isIterable === data[Symbol.iterator] ? data[Symbol.iterator]() : data[Symbol.asyncIterator]();
  const pieces = [];
  for (let step = await iterator.next(); !step.done && !signal?.aborted; step = await iterator.next()) {
    pieces.push(bytesOf(await step.value, encoding).slice()); // the iterator may use its buffer again
  }
  return call(file, require("buffer").Buffer.concat(pieces), options);
};

/** @type {Record<string, unknown>} */
const promises = { constants };

/** @type {Record<string, unknown>} */
const fs = { constants, promises, Stats, Dirent, existsSync: exists, F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 };

for (const [name, call] of Object.entries(laterCalls)) {
  fs[name + "Sync"] = calls[name];
  fs[name] = withCallback(call);
  const promised = name === "realpath" ? systemRealpath : call;
  if (name === "writeFile" || name === "appendFile") promises[name] = withPromise(takingPieces(call));
  else if (name !== "write") promises[name] = withPromise(promised);
}
Object.assign(realpath, { native: systemRealpath });
Object.assign(/** @type {Function} */ (fs.realpath), { native: withCallback(systemRealpath) });

/** @type {(path: string, callback: (found: boolean) => void) => void} */
const existsLater = (path, callback) => {
  if (typeof callback !== "function") throw invalidArgType("cb", "function", callback);
  setImmediate(callback, exists(path));
};
fs.exists = Object.assign(existsLater, {
  [Symbol.for("nodejs.util.promisify.custom")]: async (/** @type {string} */ path) => exists(path),
});

const lacking = ["open", "opendir", "chown", "lchown", "lutimes", "statfs"];
const ofDescriptors = [
  "close", "read", "readv", "writev", "fstat", "fsync", "fdatasync", "ftruncate", "fchmod", "fchown", "futimes",
];
absent(fs, "fs", [...lacking, ...ofDescriptors].flatMap(name => [name, name + "Sync"]));
absent(fs, "fs", ["createReadStream", "createWriteStream", "ReadStream", "WriteStream"]);
absent(fs, "fs", ["watch", "watchFile", "unwatchFile", "openAsBlob", "Dir"]);
absent(promises, "fs.promises", [...lacking, "lchmod", "watch"]);

module.exports = fs;
