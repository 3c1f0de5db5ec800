const files = require("sennit/files");
const system = require("native/files");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, bitsOf } = require("internal/fs_arguments");
const { notAvailable } = require("internal/errors");

/** @typedef {NonNullable<ReturnType<typeof system.stat>>} Found */
/** @typedef {import("./fs_arguments.js").PathLike} PathLike */

const typeMask = 0o170000;

/** @type {Record<string, number>} */
const typeBits = {
  pipe: 0o10000, character: 0o20000, folder: 0o40000, block: 0o60000, file: 0o100000, link: 0o120000,
  socket: 0o140000,
};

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
}

for (const name of ["birthtime", "birthtimeMs", "rdev", "blksize", "blocks"]) {
  Object.defineProperty(Stats.prototype, name, { get() { throw notAvailable(`Stats.${name}`); }, configurable: true });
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
 * @param {string} path
 * @param {boolean} follow
 * @param {string} syscall
 */
const mustFind = (path, follow, syscall) => attempt(() => system.stat(path, { follow }), syscall, path);

/**
 * Gives what is at a path, or null if nothing is.
 * @param {string} path
 * @param {boolean} follow
 * @param {string} syscall
 */
const find = (path, follow, syscall) => attempt(() => files.stat(path, { follow }), syscall, path);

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
 * Decides by the permission bits alone.
 * @param {PathLike} given
 * @param {unknown} [bits]
 */
function access(given, bits) {
  const [path, wanted] = [pathOf(given), bitsOf(bits)];
  const { mode, user, group } = mustFind(path, true, "access");
  const { uid, gid } = require("native/system");
  const anyone = (mode | (mode >> 3) | (mode >> 6)) & 7;
  const own = Number(user) === uid ? mode >> 6 : Number(group) === gid ? mode >> 3 : mode;
  const allowed = uid < 0 ? anyone : uid === 0 ? 6 | anyone : own;
  if (wanted & ~allowed) throw systemError("EACCES", "access", path);
}

module.exports = { Stats, Dirent, find, mustFind, exists, access, stat: statWith(true), lstat: statWith(false) };
