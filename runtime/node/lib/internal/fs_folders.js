// The calls that make, list or remove folders.

const files = require("sennit/files");
const system = require("native/files");
const { join, dirname, sep } = require("native/path");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, optionsOf, booleanOf, integerOf, withDefaults, modeOf, encodeName } = require("internal/fs_arguments");
const { Dirent, find, mustFind, exists } = require("internal/fs_stats");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */
/** @typedef {{recursive: boolean, maxRetries: number, retryDelay: number}} Removal */

/**
 * @param {PathLike} given
 * @param {{recursive?: unknown, mode?: unknown} | number | string | null} [options]
 * @returns {string | undefined} With `recursive`, the first folder that had to be made.
 */
function mkdir(given, options) {
  const path = pathOf(given);
  const isMode = typeof options === "number" || typeof options === "string";
  const { recursive = false, mode = 0o777 } = isMode ? { mode: options } : options || {};
  const request = { parents: booleanOf(recursive, "options.recursive"), mode: modeOf(mode) };
  let first;
  for (let folder = path; recursive && folder !== first && !exists(folder); folder = dirname(folder)) first = folder;
  attempt(() => system.mkdir(path, request), "mkdir", path);
  return first;
}

/**
 * Node's callback and promise forms give another code for a dangling link on the way to the folder.
 * @type {typeof mkdir}
 */
const mkdirLater = (given, options) => {
  try {
    return mkdir(given, options);
  } catch (error) {
    const path = pathOf(given);
    const isOnTheWay = codeOf(error) === "ENOENT" && Object(options).recursive && path !== "" &&
      !find(path.replace(/\/+$/, ""), false, "mkdir");
    throw isOnTheWay ? systemError("ENOTDIR", "mkdir", path) : error;
  }
};

/**
 * @param {PathLike} given
 * @param {import("./fs_arguments.js").Encoded | string | null} [wanted]
 */
function mkdtemp(given, wanted) {
  const [options, prefix] = [optionsOf(wanted), pathOf(given, "prefix")];
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  let path;
  do {
    path = prefix + Array.from({ length: 6 }, () => letters[Math.floor(Math.random() * letters.length)]).join("");
  } while (find(path, false, "mkdtemp"));
  attempt(() => system.mkdir(path, { mode: 0o700 }), "mkdtemp", prefix + "XXXXXX");
  return encodeName(path, options);
}

/** @param {string} path */
function leadsToFolder(path) {
  try {
    return files.stat(path)?.kind === "folder";
  } catch {
    return false;
  }
}

/**
 * As in Node 20, `recursive` follows links to folders unless `withFileTypes` is set.
 * @param {PathLike} given
 * @param {{encoding?: string | null, withFileTypes?: unknown, recursive?: unknown} | string | null} [wanted]
 */
function list(given, wanted, syscall = "scandir") {
  const [options, top] = [optionsOf(wanted), pathOf(given)];
  const recursive = booleanOf(options.recursive ?? false, "options.recursive");
  const entries = [];
  const folders = [""];
  for (const inner of folders) {
    const folder = inner ? joinNames(top, inner) : top;
    for (const name of attempt(() => files.list(folder), syscall, folder)) {
      const path = inner ? inner + sep + name : name;
      const type = options.withFileTypes ? find(folder + sep + name, false, "lstat")?.type : undefined;
      if (!options.withFileTypes) entries.push(encodeName(path, options));
      else if (type) entries.push(new Dirent(encodeName(name, options), folder, type));
      if (recursive && (options.withFileTypes ? type === "folder" : leadsToFolder(folder + sep + name))) {
        folders.push(path);
      }
    }
  }
  return entries;
}

/** @type {(path: PathLike, options?: Parameters<typeof list>[1]) => ReturnType<typeof list>} */
const readdir = (path, options) => list(path, options);

/**
 * Joins as Node does, but keeps a ".." that follows a name, since that name may be a link.
 * @param {string} folder
 * @param {string} name
 */
const joinNames = (folder, name) =>
  (/[^./\\][./\\]*[/\\]\.\.([/\\]|$)/.test(folder) ? folder + sep + name : join([folder, name]));

/**
 * @template {object} More
 * @param {unknown} given
 * @param {More} more
 */
function removalOf(given, more) {
  const options = withDefaults(given, { recursive: false, maxRetries: 0, retryDelay: 100, ...more });
  integerOf(options.retryDelay, "options.retryDelay", 0, 2 ** 31 - 1);
  integerOf(options.maxRetries, "options.maxRetries", 0, 2 ** 32 - 1);
  return options;
}

const passingFaults = ["EBUSY", "EMFILE", "ENFILE", "ENOTEMPTY", "EPERM"];

/** @param {unknown} error */
const codeOf = error => (error instanceof Error && "code" in error ? String(error.code) : "");

/**
 * @param {string} path
 * @param {Removal} options
 * @param {string} syscall
 */
function remove(path, { recursive, maxRetries, retryDelay }, syscall) {
  for (let tries = 1; ; tries++) {
    try {
      return attempt(() => files.remove(path, { recursive }), syscall, path);
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      if (tries > maxRetries || !passingFaults.includes(codeOf(error))) throw error;
      system.pause(tries * retryDelay);
    }
  }
}

/**
 * @param {PathLike} given
 * @param {unknown} [wanted]
 */
function rmdir(given, wanted) {
  const [path, options] = [pathOf(given), removalOf(wanted, {})];
  if (options.recursive && mustFind(path, false, "lstat").type === "folder") remove(path, options, "rmdir");
  else attempt(() => system.rmdir(path), "rmdir", path);
}

/**
 * @param {PathLike} given
 * @param {unknown} [wanted]
 */
function rm(given, wanted) {
  const [path, options] = [pathOf(given), removalOf(wanted, { force: false })];
  let kind;
  try {
    kind = mustFind(path, false, "lstat").type;
  } catch (error) {
    if (options.force && codeOf(error) === "ENOENT") return;
    throw error;
  }
  if (kind === "folder" && !options.recursive) {
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${path}`;
    throw Object.assign(systemError("EISDIR", "rm", path), { code: "ERR_FS_EISDIR", errno: 21, message });
  }
  remove(path, options, "rm");
}

module.exports = { mkdir, mkdirLater, mkdtemp, list, readdir, rmdir, rm, joinNames };
