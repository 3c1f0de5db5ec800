const files = require("sennit/files");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, literal } = require("internal/fs_arguments");
const { notAvailable } = require("internal/errors");

/** @typedef {NonNullable<ReturnType<typeof files.stat>>} Found */
/** @typedef {import("./fs_arguments.js").PathLike} PathLike */

const typeMask = 0o170000;

/** @type {Record<string, number>} */
const typeBits = { pipe: 0o10000, character: 0o20000, folder: 0o40000, block: 0o60000, file: 0o100000, link: 0o120000, socket: 0o140000 };

const typeOf = Symbol("type");

class Typed {
  /** @returns {number} */
  [typeOf]() { return 0; }
  isFile() { return this[typeOf]() === typeBits.file; }
  isDirectory() { return this[typeOf]() === typeBits.folder; }
  isSymbolicLink() { return this[typeOf]() === typeBits.link; }
  isFIFO() { return this[typeOf]() === typeBits.pipe; }
  isSocket() { return this[typeOf]() === typeBits.socket; }
  isBlockDevice() { return this[typeOf]() === typeBits.block; }
  isCharacterDevice() { return this[typeOf]() === typeBits.character; }
}

/** @param {number} seconds */
const milliseconds = seconds => Math.round(seconds * 1e6) / 1e3;

class Stats extends Typed {
  /** @param {Found} found */
  constructor(found) {
    super();
    this.dev = Number(found.device);
    this.mode = (typeBits[found.type] ?? 0) | found.mode;
    this.nlink = Number(found.links);
    this.uid = Number(found.user);
    this.gid = Number(found.group);
    this.ino = Number(found.inode);
    this.size = Number(found.size);
    this.atimeMs = milliseconds(found.accessed);
    this.mtimeMs = milliseconds(found.modified);
    this.ctimeMs = milliseconds(found.changed);
    this.atime = new Date(Math.round(this.atimeMs));
    this.mtime = new Date(Math.round(this.mtimeMs));
    this.ctime = new Date(Math.round(this.ctimeMs));
  }

  [typeOf]() { return this.mode & typeMask; }
  /** @returns {never} */
  get birthtime() { throw notAvailable("Stats.birthtime"); }
  /** @returns {never} */
  get birthtimeMs() { throw notAvailable("Stats.birthtimeMs"); }
}

class Dirent extends Typed {
  #bits;

  /**
   * @param {string | Uint8Array} name
   * @param {string} folder
   * @param {string} type
   */
  constructor(name, folder, type) {
    super();
    this.name = name;
    this.parentPath = folder;
    this.path = folder;
    this.#bits = typeBits[type] ?? 0;
  }

  [typeOf]() { return this.#bits; }
}

/**
 * Gives what is at a path, or null if nothing is.
 * @param {string} path
 * @param {boolean} follow
 * @param {string} syscall
 */
const find = (path, follow, syscall) => (path === "" ? null : attempt(() => files.stat(literal(path), { follow }), syscall, path));

/**
 * Gives the error for a path at which nothing is: a file may stand where one of its folders should.
 * @param {string} path
 * @param {string} syscall
 */
function missing(path, syscall) {
  const { dirname } = require("native/path");
  for (let inner = path + "x", folder = dirname(inner); folder !== inner; inner = folder, folder = dirname(folder)) {
    const found = find(folder, true, syscall);
    if (found) return systemError(found.kind === "folder" ? "ENOENT" : "ENOTDIR", syscall, path);
  }
  return systemError("ENOENT", syscall, path);
}

/**
 * @param {string} path
 * @param {boolean} follow
 * @param {string} syscall
 */
function mustFind(path, follow, syscall) {
  const found = find(path, follow, syscall);
  if (!found) throw missing(path, syscall);
  return found;
}

/**
 * @param {boolean} follow
 * @returns {(path: PathLike, options?: {throwIfNoEntry?: boolean, bigint?: boolean}) => Stats | undefined}
 */
const statWith = follow => (path, options) => {
  if (options?.bigint) throw notAvailable("the option bigint of fs.stat");
  const found = (options?.throwIfNoEntry === false ? find : mustFind)(pathOf(path), follow, follow ? "stat" : "lstat");
  return found ? new Stats(found) : undefined;
};

/** @param {PathLike} path */
function exists(path) {
  try {
    return find(pathOf(path), true, "access") !== null;
  } catch {
    return false;
  }
}

/**
 * Goes by the permission bits alone.
 * @param {PathLike} given
 * @param {number} [wanted]
 */
function access(given, wanted = 0) {
  const path = pathOf(given);
  const { mode, user, group } = mustFind(path, true, "access");
  const { uid, gid } = require("native/system");
  const anyone = (mode | (mode >> 3) | (mode >> 6)) & 7;
  const own = Number(user) === uid ? mode >> 6 : Number(group) === gid ? mode >> 3 : mode;
  const allowed = uid < 0 ? anyone : uid === 0 ? 6 | anyone : own;
  if (wanted & 7 & ~allowed) throw systemError("EACCES", "access", path);
}

module.exports = { Stats, Dirent, find, mustFind, exists, access, stat: statWith(true), lstat: statWith(false) };
