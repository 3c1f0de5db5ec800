const files = require("sennit/files");
const system = require("native/files");
const { attempt, systemError } = require("internal/system_errors");
const { pathOf, bitsOf } = require("internal/fs_arguments");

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

/** @param {number | bigint} bits The bits of an unsigned number, which Go gives as a signed one. */
const unsigned = bits => BigInt.asUintN(64, BigInt(bits));

class AnyStats extends Typed {
  [typeOf]() { return Number(Reflect.get(this, "mode")) & typeMask; }
}

class Stats extends AnyStats {
  /** @param {ExactStat} found */
  constructor(found) {
    super();
    const { device, inode, times } = found;
    this.dev = Number(device < 0 ? unsigned(device) : device);
    this.mode = (typeBits[found.type] ?? 0) | found.mode;
    this.nlink = found.links;
    this.uid = found.user;
    this.gid = found.group;
    this.rdev = found.represents;
    this.blksize = found.blockSize;
    this.ino = Number(inode < 0 ? unsigned(inode) : inode);
    this.size = Number(found.size);
    this.blocks = found.blocks;
    this.atimeMs = times[0] * 1e3 + times[1] / 1e6;
    this.mtimeMs = times[2] * 1e3 + times[3] / 1e6;
    this.ctimeMs = times[4] * 1e3 + times[5] / 1e6;
    this.birthtimeMs = times[6] * 1e3 + times[7] / 1e6;
    this.atime = new Date(Math.round(this.atimeMs));
    this.mtime = new Date(Math.round(this.mtimeMs));
    this.ctime = new Date(Math.round(this.ctimeMs));
    this.birthtime = new Date(Math.round(this.birthtimeMs));
  }
}

class BigIntStats extends AnyStats {
  /** @param {ExactStat} found */
  constructor(found) {
    super();
    const exact = { ...new Stats(found), dev: found.device, ino: found.inode, size: found.size };
    for (const [name, value] of Object.entries(exact)) {
      if (!name.includes("time")) Reflect.set(this, name, unsigned(/** @type {number} */ (value)));
    }
    const times = ["atime", "mtime", "ctime", "birthtime"].map((name, i) =>
      ({ name, count: BigInt(found.times[2 * i]) * 1000000000n + BigInt(found.times[2 * i + 1]) }));
    for (const { name, count } of times) Reflect.set(this, name + "Ms", count / 1000000n);
    for (const { name, count } of times) Reflect.set(this, name + "Ns", count);
    for (const { name, count } of times) Reflect.set(this, name, new Date(Number(count / 1000000n)));
  }
}

/**
 * @param {ExactStat} found
 * @param {{bigint?: boolean} | null} [options]
 */
const statsOf = (found, options) => (options?.bigint ? new BigIntStats(found) : new Stats(found));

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
 * @returns {(path: PathLike, options?: {throwIfNoEntry?: boolean, bigint?: boolean}) => AnyStats | undefined}
 */
const statWith = follow => (given, options) => {
  const [path, syscall] = [pathOf(given), follow ? "stat" : "lstat"];
  // Asking first is quicker than making an error, and a missing file is what such a caller expects.
  if (options?.throwIfNoEntry === false && !find(path, follow, syscall)) return undefined;
  return statsOf(mustFind(path, follow, syscall), options);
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
  const own = user === uid ? mode >> 6 : group === gid ? mode >> 3 : mode;
  const allowed = uid < 0 ? anyone : uid === 0 ? 6 | anyone : own;
  if (wanted & ~allowed) throw systemError("EACCES", "access", path);
}

module.exports = {
  Stats, Dirent, statsOf, find, mustFind, exists, access, stat: statWith(true), lstat: statWith(false),
};
