// The calls that rename, link or describe one entry of a folder.

const files = require("sennit/files");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, literal, optionsOf, modeOf, encodeName } = require("internal/fs_arguments");
const { find, mustFind } = require("internal/fs_stats");
const { invalidArgType } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */
/** @typedef {import("./fs_arguments.js").Encoded | string | null} Encoding */

/**
 * Replaces only what the system's rename would: a file by a file, or an empty folder by a folder.
 * @param {PathLike} source
 * @param {PathLike} target
 */
function rename(source, target) {
  const from = pathOf(source, "oldPath");
  const to = pathOf(target, "newPath");
  attempt(() => {
    const moved = find(from, false, "rename");
    const old = moved && find(to, false, "rename");
    if (moved && old) {
      if (old.inode === moved.inode && old.device === moved.device && files.realPath(from) === files.realPath(to)) return;
      const [movesFolder, replacesFolder] = [moved.kind === "folder", old.kind === "folder"];
      if (movesFolder !== replacesFolder) throw systemError(movesFolder ? "ENOTDIR" : "EISDIR", "rename", from, to);
      if (replacesFolder && files.list(literal(to)).length > 0) throw systemError("ENOTEMPTY", "rename", from, to);
    }
    files.rename(literal(from), literal(to), { replace: true });
  }, "rename", from, to);
}

/** @param {PathLike} given */
function unlink(given) {
  const path = pathOf(given);
  if (mustFind(path, false, "unlink").kind === "folder") throw systemError("EISDIR", "unlink", path);
  attempt(() => files.remove(literal(path)), "unlink", path);
}

/**
 * @param {PathLike} target
 * @param {PathLike} path
 */
function symlink(target, path) {
  const [from, to] = [pathOf(target, "target"), pathOf(path)];
  attempt(() => files.symlink(from, literal(to)), "symlink", from, to);
}

/**
 * @param {PathLike} target
 * @param {PathLike} path
 */
function link(target, path) {
  const [from, to] = [pathOf(target, "existingPath"), pathOf(path, "newPath")];
  attempt(() => files.hardLink(literal(from), literal(to)), "link", from, to);
}

/**
 * @param {PathLike} given
 * @param {Encoding} [options]
 */
function readlink(given, options) {
  const path = pathOf(given);
  return encodeName(attempt(() => files.readLink(literal(path)), "readlink", path), optionsOf(options));
}

/**
 * @param {PathLike} given
 * @param {Encoding} [options]
 */
function realpath(given, options) {
  const path = pathOf(given) || ".";
  return encodeName(attempt(() => files.realPath(literal(path)), "realpath", path), optionsOf(options));
}

/**
 * @param {PathLike} given
 * @param {number | string} mode
 */
function chmod(given, mode) {
  const path = pathOf(given);
  attempt(() => files.setMode(literal(path), modeOf(mode)), "chmod", path);
}

/** @param {Date | number | string} time */
function secondsOf(time) {
  const seconds = time instanceof Date ? time.getTime() / 1000 : Number(time);
  if (!Number.isFinite(seconds)) throw invalidArgType("time", "an instance of Date or an Time in seconds", time);
  return seconds;
}

/**
 * @param {PathLike} given
 * @param {Date | number | string} accessed
 * @param {Date | number | string} modified
 */
function utimes(given, accessed, modified) {
  const path = pathOf(given);
  attempt(() => files.setTimes(literal(path), { accessed: secondsOf(accessed), modified: secondsOf(modified) }), "utime", path);
}

module.exports = { rename, unlink, symlink, link, readlink, realpath, chmod, utimes };
