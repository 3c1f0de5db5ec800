// Each call is written once, in its blocking form. The other two forms do the work at once, and deliver its result later.

const { absent, invalidArgType } = require("internal/errors");
const { Stats, Dirent, exists, access, stat, lstat } = require("internal/fs_stats");

const calls = { access, stat, lstat, ...require("internal/fs_files"), ...require("internal/fs_folders"), ...require("internal/fs_entries") };

const constants = {
  F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1, COPYFILE_FICLONE: 2,
  S_IFMT: 0o170000, S_IFIFO: 0o10000, S_IFCHR: 0o20000, S_IFDIR: 0o40000, S_IFBLK: 0o60000, S_IFREG: 0o100000,
  S_IFLNK: 0o120000, S_IFSOCK: 0o140000, S_IRWXU: 0o700, S_IRUSR: 0o400, S_IWUSR: 0o200, S_IXUSR: 0o100,
  S_IRWXG: 0o70, S_IRGRP: 0o40, S_IWGRP: 0o20, S_IXGRP: 0o10, S_IRWXO: 0o7, S_IROTH: 0o4, S_IWOTH: 0o2, S_IXOTH: 0o1,
};

/**
 * @param {Function} call
 * @returns {(...args: unknown[]) => void}
 */
const withCallback = call => (...args) => {
  const callback = args.pop();
  if (typeof callback !== "function") throw invalidArgType("cb", "function", callback);
  /** @type {unknown[]} */
  let outcome;
  try {
    const result = call(...args);
    outcome = result === undefined ? [null] : [null, result];
  } catch (error) {
    if (error instanceof TypeError) throw error; // Node throws for a wrong argument, and does not call back
    outcome = [error];
  }
  setImmediate(() => callback(...outcome));
};

/** @type {Record<string, unknown>} */
const promises = { constants };

/** @type {Record<string, unknown>} */
const fs = { constants, promises, Stats, Dirent, existsSync: exists, F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 };

for (const [name, call] of /** @type {[string, Function][]} */ (Object.entries(calls))) {
  fs[name + "Sync"] = call;
  fs[name] = withCallback(call);
  if (name !== "write") promises[name] = async (/** @type {unknown[]} */ ...args) => call(...args);
}
for (const form of [fs.realpath, fs.realpathSync]) Object.assign(/** @type {Function} */ (form), { native: form });

/** @type {(path: string, callback: (found: boolean) => void) => void} */
fs.exists = (path, callback) => void setImmediate(callback, exists(path));

const lacking = ["open", "opendir", "truncate", "chown", "lchown", "lutimes", "statfs"];
const ofDescriptors = ["close", "read", "readv", "writev", "fstat", "fsync", "fdatasync", "ftruncate", "fchmod", "fchown", "futimes"];
absent(fs, "fs", [...lacking, ...ofDescriptors].flatMap(name => [name, name + "Sync"]));
absent(fs, "fs", ["createReadStream", "createWriteStream", "ReadStream", "WriteStream", "watch", "watchFile", "unwatchFile"]);
absent(promises, "fs.promises", [...lacking, "watch"]);

module.exports = fs;
