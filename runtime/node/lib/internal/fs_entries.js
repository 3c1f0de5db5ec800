// The calls that rename, link or describe one entry of a folder.

const files = require("sennit/files");
const system = require("native/files");
const { attempt } = require("internal/system_errors");
const { pathOf, optionsOf, modeOf, integerOf, encodeName } = require("internal/fs_arguments");
const { find } = require("internal/fs_stats");
const { codedError, invalidArgType, notAvailable } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */
/** @typedef {import("./fs_arguments.js").Encoded | string | null} Encoding */

/**
 * @param {PathLike} source
 * @param {PathLike} target
 */
function rename(source, target) {
  const [from, to] = [pathOf(source, "oldPath"), pathOf(target, "newPath")];
  attempt(() => system.rename(to, { source: from, replace: true }), "rename", from, to);
}

/** @param {PathLike} given */
function unlink(given) {
  const path = pathOf(given);
  attempt(() => system.unlink(path), "unlink", path);
}

/**
 * @param {PathLike} target
 * @param {PathLike} path
 * @param {unknown} [type] Only Windows has types of links, and there the target decides.
 */
function symlink(target, path, type) {
  const [from, to] = [pathOf(target, "target"), pathOf(path)];
  if (typeof type === "string" && !["dir", "file", "junction"].includes(type)) {
    const message = `Symlink type must be one of "dir", "file", or "junction". Received "${type}"`;
    throw codedError(Error, "ERR_FS_INVALID_SYMLINK_TYPE", message);
  }
  if (typeof type === "string" && require("native/system").platform === "win32") {
    const isFolder = find(require("path").resolve(to, "..", from), true, "symlink")?.kind === "folder";
    if (type !== (isFolder ? "dir" : "file")) throw notAvailable(`the type ${type} of fs.symlink for this target`);
  }
  attempt(() => system.symlink(to, { source: from }), "symlink", from, to);
}

/**
 * @param {PathLike} target
 * @param {PathLike} path
 */
function link(target, path) {
  const [from, to] = [pathOf(target, "existingPath"), pathOf(path, "newPath")];
  attempt(() => system.link(to, { source: from }), "link", from, to);
}

/**
 * @param {PathLike} given
 * @param {Encoding} [wanted]
 */
function readlink(given, wanted) {
  const [options, path] = [optionsOf(wanted), pathOf(given)];
  return encodeName(attempt(() => files.readLink(path), "readlink", path), options);
}

/**
 * This is realpath.native, and the form with promises.
 * @param {PathLike} given
 * @param {Encoding} [wanted]
 */
function systemRealpath(given, wanted) {
  const [options, path] = [optionsOf(wanted), pathOf(given)];
  return encodeName(attempt(() => files.realPath(path), "realpath", path), options);
}

/**
 * Node's own realpath takes ".." out of the path before it follows links.
 * @param {PathLike} given
 * @param {Encoding} [options]
 */
function realpath(given, options) {
  const path = pathOf(given);
  return systemRealpath(/\.\.|[/\\]\.?$/.test(path) ? require("path").resolve(path) : path || ".", options);
}

/**
 * @param {PathLike} given
 * @param {number | string} mode
 */
function chmod(given, mode) {
  const path = pathOf(given);
  attempt(() => files.setMode(path, modeOf(mode)), "chmod", path);
}

/**
 * The system takes the highest number for -1, which leaves the user or group as it is.
 * @type {(uid: unknown, gid: unknown) => {user: number, group: number}}
 */
const ownerOf = (uid, gid) =>
  ({ user: integerOf(uid, "uid", -1, 2 ** 32 - 1) | 0, group: integerOf(gid, "gid", -1, 2 ** 32 - 1) | 0 });

/** @type {(syscall: "chown" | "lchown") => (path: PathLike, uid: number, gid: number) => void} */
const settingOwner = syscall => (given, uid, gid) => {
  const path = pathOf(given), request = { ...ownerOf(uid, gid), follow: syscall === "chown" };
  attempt(() => system.chown(path, request), syscall, path);
};

/** @param {Date | number | string} time */
function secondsOf(time) {
  const seconds = time instanceof Date ? time.getTime() / 1000 : typeof time === "string" ? Number(time) : time;
  if (!Number.isFinite(seconds)) throw invalidArgType("time", "an instance of Date or an Time in seconds", time);
  return typeof time === "number" && time < 0 ? Date.now() / 1000 : seconds; // as in Node
}

/**
 * @param {PathLike} given
 * @param {Date | number | string} accessed
 * @param {Date | number | string} modified
 */
function utimes(given, accessed, modified) {
  const path = pathOf(given);
  const times = { accessed: secondsOf(accessed), modified: secondsOf(modified) };
  attempt(() => files.setTimes(path, times), "utime", path);
}

module.exports = {
  rename, unlink, symlink, link, readlink, realpath, systemRealpath, chmod, utimes, secondsOf, ownerOf,
  chown: settingOwner("chown"), lchown: settingOwner("lchown"),
};
