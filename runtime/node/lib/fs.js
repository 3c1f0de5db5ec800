// Each call is written once, in its blocking form. The other two forms do the work at once and deliver its result
// later, unless they have something to wait for: a signal, a filter, an iterable, a pipe or a device.

const constants = require("internal/fs_constants");
const { absent, invalidArgType } = require("internal/errors");
const { abortError } = require("internal/abort");
const { yieldToEvents, deferWith } = require("internal/event_loop");
const { lazily } = require("internal/lazy_members");
const { optionsOf } = require("internal/fs_arguments");
const { Stats, Dirent, exists, access, stat, lstat } = require("internal/fs_stats");
const {
  readFile, readFileLater, writeFile, writeFileLater, appendFile, appendFileLater, writeOptionsOf, truncate, copyFile,
} = require("internal/fs_files");
const { mkdir, mkdirLater, mkdtemp, readdir, rmdir, rm } = require("internal/fs_folders");
const {
  rename, unlink, symlink, link, readlink, realpath, systemRealpath, chmod, chown, lchown, utimes,
} = require("internal/fs_entries");
const { cp, cpSync } = require("internal/fs_cp");

const promisified = Symbol.for("nodejs.util.promisify.custom");

/** @type {Record<string, Function>} */
const calls = {
  access, stat, lstat, readFile, writeFile, appendFile, truncate, copyFile, cp: cpSync,
  mkdir, mkdtemp, readdir, rmdir, rm, rename, unlink, symlink, link, readlink, realpath, chmod, chown, lchown, utimes,
  opendir: (/** @type {string} */ path, /** @type {{}} */ options) => require("internal/fs_dir").opendir(path, options),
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
  readFile: abortable(readFileLater, 1), writeFile: abortable(writeFileLater, 2),
  appendFile: abortable(appendFileLater, 2),
};

/**
 * Node throws for a wrong argument, instead of passing the error to the callback.
 * @param {unknown} error
 */
const isWrongArgument = error =>
  error instanceof TypeError || error instanceof RangeError || Object(error).code === "ERR_FS_INVALID_SYMLINK_TYPE";

/**
 * @param {Function} call
 * @param {(result: any, args: unknown[]) => unknown[]} valuesOf gives the callback's arguments after the error
 * @returns {(...args: unknown[]) => void}
 */
const withCallback = (call, valuesOf = result => (result === undefined ? [] : [result])) => (...args) => {
  let callback = args.pop();
  while (callback === undefined && args.length > 0) callback = args.pop();
  if (typeof callback !== "function") throw invalidArgType("cb", "function", callback);
  const defer = Reflect.get(callback, deferWith) ?? setImmediate;
  /** @param {unknown} error */
  const fail = error => void defer(() => callback(error));
  /** @param {unknown} result */
  const succeed = result => void defer(() => callback(null, ...valuesOf(result, args)));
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
 * The forms with promises also take a FileHandle, and data that comes in pieces from an iterable.
 * @param {string} name
 * @returns {(file: any, ...args: any[]) => unknown}
 */
const withMoreArguments = name => (file, ...args) => {
  if (typeof file?.fd === "number" && typeof file[name] === "function") return file[name](...args);
  const [data, options] = args;
  const isIterable = name !== "readFile" && (data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);
  if (!isIterable || typeof data === "string" || ArrayBuffer.isView(data)) return laterCalls[name](file, ...args);
  const defaultFlag = name === "writeFile" ? "w" : "a";
  return require("internal/fs_contents").writePieces(file, data, writeOptionsOf(options, defaultFlag));
};

/** @type {Record<string, unknown>} */
const promises = { constants };

/** @type {Record<string, unknown>} */
const fs = { constants, promises, Stats, Dirent, existsSync: exists, F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 };

for (const [name, call] of Object.entries(laterCalls)) {
  fs[name + "Sync"] = calls[name];
  fs[name] = withCallback(call);
  promises[name] = withPromise(name === "realpath" ? systemRealpath : call);
}
for (const name of ["readFile", "writeFile", "appendFile"]) promises[name] = withPromise(withMoreArguments(name));
Object.assign(realpath, { native: systemRealpath });
Object.assign(/** @type {Function} */ (fs.realpath), { native: withCallback(systemRealpath) });

/** @type {(path: string, callback: (found: boolean) => void) => void} */
const existsLater = (path, callback) => {
  if (typeof callback !== "function") throw invalidArgType("cb", "function", callback);
  setImmediate(callback, exists(path));
};
fs.exists = Object.assign(existsLater, {
  [promisified]: async (/** @type {string} */ path) => exists(path),
});

/** @type {object | undefined} */
let descriptors;

/** @type {(name: string) => (...args: unknown[]) => unknown} */
const onDescriptor = name => (first, second, third, fourth, fifth) =>
  Reflect.get(descriptors ??= require("internal/fs_descriptors"), name)(first, second, third, fourth, fifth);

for (const name of ["open", "close", "fstat", "fsync", "fdatasync", "ftruncate", "fchmod", "fchown", "futimes"]) {
  fs[name + "Sync"] = onDescriptor(name);
  fs[name] = withCallback(onDescriptor(name === "open" ? "openLater" : name));
}

const closeLater = withCallback(onDescriptor("close"));
fs.close = (/** @type {number} */ fd, callback = (/** @type {unknown} */ error) => { if (error) throw error; }) =>
  closeLater(fd, callback);

// These give their callbacks a count and a buffer, and util.promisify makes an object of the two.
for (const name of ["read", "readv", "write", "writev"]) {
  const later = name === "read" ? withCallback(onDescriptor("readWithBuffer"), values => values)
    : withCallback(onDescriptor(name + "Later"), (count, args) => [count, args[1]]);
  const countKey = name.startsWith("read") ? "bytesRead" : "bytesWritten";
  const dataKey = name.endsWith("v") ? "buffers" : "buffer";
  /** @param {unknown[]} args */
  const promised = (...args) => new Promise((resolve, reject) => later(...args,
    /** @type {(error: unknown, count: number, data: unknown) => void} */
    (error, count, data) => (error ? reject(error) : resolve({ [countKey]: count, [dataKey]: data }))));
  fs[name + "Sync"] = onDescriptor(name);
  fs[name] = Object.defineProperty(later, promisified, { value: promised });
}

promises.open = withPromise(async (/** @type {unknown[]} */ ...args) =>
  new (require("internal/fs_file_handle").FileHandle)(Number(await onDescriptor("openLater")(...args))));

lazily(fs, "Dir", () => require("internal/fs_dir").Dir, true);
for (const name of /** @type {const} */ (["ReadStream", "WriteStream"])) {
  for (const key of [name, "File" + name]) lazily(fs, key, () => require("internal/fs_streams")[name], true);
  fs["create" + name] = (/** @type {unknown[]} */ ...args) =>
    Reflect.construct(require("internal/fs_streams")[name], args);
}

const lacking = ["lutimes", "statfs"];
absent(fs, "fs", lacking.flatMap(name => [name, name + "Sync"]));
absent(promises, "fs.promises", [...lacking, "lchmod", "watch"]);

module.exports = fs;
