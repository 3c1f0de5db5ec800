// The calls that make, list, copy or remove folders.

const files = require("sennit/files");
const { join, dirname, sep } = require("native/path");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, literal, optionsOf, modeOf, encodeName } = require("internal/fs_arguments");
const { Dirent, find, mustFind } = require("internal/fs_stats");
const { codedError } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */

/**
 * @param {PathLike} given
 * @param {{recursive?: boolean, mode?: number | string} | number | string} [options]
 * @returns {string | undefined} With `recursive`, the first folder that had to be made.
 */
function mkdir(given, options) {
  const path = pathOf(given);
  const { recursive = false, mode = 0o777 } = (typeof options === "object" ? options : { mode: options }) ?? {};
  let first;
  for (let folder = path; recursive && folder !== first && !find(folder, true, "mkdir"); folder = dirname(folder)) first = folder;
  if (recursive && first === undefined && mustFind(path, true, "mkdir").kind !== "folder") throw systemError("EEXIST", "mkdir", path);
  attempt(() => files.mkdir(literal(path), { parents: recursive, mode: modeOf(mode) }), "mkdir", path);
  return first;
}

/**
 * @param {PathLike} given
 * @param {import("./fs_arguments.js").Encoded | string | null} [options]
 */
function mkdtemp(given, options) {
  const prefix = pathOf(given, "prefix");
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  let path;
  do {
    path = prefix + Array.from({ length: 6 }, () => letters[Math.floor(Math.random() * letters.length)]).join("");
  } while (find(path, false, "mkdtemp"));
  attempt(() => files.mkdir(path, { parents: false, mode: 0o700 }), "mkdtemp", prefix + "XXXXXX");
  return encodeName(path, optionsOf(options));
}

/**
 * @param {PathLike} given
 * @param {{encoding?: string | null, withFileTypes?: boolean, recursive?: boolean} | string | null} [wanted]
 */
function readdir(given, wanted) {
  const top = pathOf(given);
  const options = optionsOf(wanted);
  const entries = [];
  const folders = [""];
  for (const inner of folders) {
    const folder = inner ? join([top, inner]) : top;
    for (const name of attempt(() => files.list(literal(folder)), "scandir", folder)) {
      const type = options.withFileTypes || options.recursive ? find(folder + sep + name, false, "lstat")?.type : "other";
      const path = inner ? inner + sep + name : name;
      if (type === "folder" && options.recursive) folders.push(path);
      if (type) entries.push(options.withFileTypes ? new Dirent(encodeName(name, options), folder, type) : encodeName(path, options));
    }
  }
  return entries;
}

/**
 * @param {PathLike} given
 * @param {{recursive?: boolean}} [options]
 */
function rmdir(given, options) {
  const path = pathOf(given);
  if (mustFind(path, false, "rmdir").kind !== "folder") throw systemError("ENOTDIR", "rmdir", path);
  attempt(() => files.remove(literal(path), { recursive: Boolean(options?.recursive) }), "rmdir", path);
}

/**
 * @param {PathLike} given
 * @param {{recursive?: boolean, force?: boolean}} [options]
 */
function rm(given, options) {
  const path = pathOf(given);
  const found = (options?.force ? find : mustFind)(path, false, "lstat");
  if (found?.kind === "folder" && !options?.recursive) {
    throw codedError(Error, "ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}`);
  }
  if (found) attempt(() => files.remove(literal(path), { recursive: Boolean(options?.recursive) }), "rm", path);
}

/**
 * @typedef {object} CopyOptions
 * @property {boolean} [recursive]
 * @property {boolean} [force]
 * @property {boolean} [errorOnExist]
 * @property {boolean} [dereference]
 * @property {boolean} [preserveTimestamps]
 * @property {boolean} [verbatimSymlinks]
 * @property {(from: string, to: string) => unknown} [filter]
 */

/**
 * Merges into a folder that exists, as Node does, so it copies one file at a time.
 * @param {PathLike} source
 * @param {PathLike} target
 * @param {CopyOptions} [options]
 */
function cp(source, target, options = {}) {
  const [from, to] = [pathOf(source, "src"), pathOf(target, "dest")];
  const { resolve } = require("path");
  if ((resolve(to) + sep).startsWith(resolve(from) + sep)) {
    throw codedError(Error, "ERR_FS_CP_EINVAL", `Invalid src or dest: cannot copy ${from} to itself or into itself, at ${to}`);
  }
  mustFind(from, false, "lstat");
  mkdir(dirname(to), { recursive: true });
  copyEntry(from, to, options);
}

/**
 * @param {string} from
 * @param {string} to
 * @param {CopyOptions} options
 */
function copyEntry(from, to, options) {
  const wanted = options.filter ? options.filter(from, to) : true;
  if (wanted instanceof Promise) throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", "The filter of fs.cp must not be async");
  if (!wanted) return;
  const found = mustFind(from, Boolean(options.dereference), "lstat");
  const old = find(to, false, "lstat");
  if (old && (found.kind === "folder") !== (old.kind === "folder")) {
    const code = found.kind === "folder" ? "ERR_FS_CP_DIR_TO_NON_DIR" : "ERR_FS_CP_NON_DIR_TO_DIR";
    throw codedError(Error, code, `Cannot overwrite ${to} with ${from}, as only one of them is a directory`);
  }
  if (found.kind === "folder") {
    if (!options.recursive) throw codedError(Error, "ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`);
    if (!old) mkdir(to, found.mode | 0o700);
    for (const name of attempt(() => files.list(literal(from)), "opendir", from)) copyEntry(join([from, name]), join([to, name]), options);
  } else if (old && options.force === false) {
    if (options.errorOnExist) throw codedError(Error, "ERR_FS_CP_EEXIST", `Target already exists: ${to}`);
  } else {
    attempt(() => copyLeaf(literal(from), literal(to), found, options), "cp", from, to);
  }
}

/**
 * @param {string} from
 * @param {string} to
 * @param {import("./fs_stats.js").Found} found
 * @param {CopyOptions} options
 */
function copyLeaf(from, to, found, options) {
  if (found.kind === "link") {
    const target = files.readLink(from);
    if (files.stat(to, { follow: false })) files.remove(to);
    files.symlink(options.verbatimSymlinks ? target : require("path").resolve(dirname(from), target), to);
    return;
  }
  files.copy(files.realPath(from), to, { replace: true });
  if (options.preserveTimestamps) files.setTimes(to, { accessed: found.accessed, modified: found.modified });
}

module.exports = { mkdir, mkdtemp, readdir, rmdir, rm, cp };
