// The arguments and errors of cp. The copying is core/files' Merge; only the filter is called here, since its
// answer may have to be awaited.

const files = require("sennit/files");
const system = require("native/files");
const { attempt } = require("internal/system_errors");
const { pathOf, integerOf, withDefaults, isExclusiveCopy } = require("internal/fs_arguments");
const { joinNames } = require("internal/fs_folders");
const { codedError, invalidArgType } = require("internal/errors");

/** @typedef {import("./fs_arguments.js").PathLike} PathLike */

/** @type {Record<string, string>} */
const conflicts = {
  ERR_FS_CP_EINVAL: "Invalid src or dest: they are the same, or one is inside the other",
  ERR_FS_CP_DIR_TO_NON_DIR: "Cannot overwrite non-directory with directory",
  ERR_FS_CP_NON_DIR_TO_DIR: "Cannot overwrite directory with non-directory",
  ERR_FS_CP_EEXIST: "Target already exists",
  ERR_FS_CP_FIFO_PIPE: "Cannot copy a FIFO pipe",
  ERR_FS_CP_SOCKET: "Cannot copy a socket file",
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: "Cannot overwrite symlink in subdirectory of self",
  ERR_FS_EISDIR: "Path is a directory, and the option recursive is not set",
};

/**
 * Checks the arguments at once, and gives the steps of the copy. Each step yields the filter's answer, and is resumed
 * with that answer's settled value.
 * @param {PathLike} source
 * @param {PathLike} target
 * @param {unknown} given
 * @param {boolean} async
 */
function plan(source, target, given, async) {
  const {
    recursive, force, errorOnExist, dereference, preserveTimestamps, verbatimSymlinks, mode, filter,
  } = withDefaults(given, {
    recursive: false, force: true, errorOnExist: false, dereference: false, preserveTimestamps: false,
    verbatimSymlinks: false, mode: /** @type {unknown} */ (0), filter: /** @type {unknown} */ (undefined),
  });
  const exclusive = isExclusiveCopy(integerOf(mode ?? 0, "mode", 0, 7));
  if (dereference && verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  if (filter !== undefined && typeof filter !== "function") throw invalidArgType("options.filter", "function", filter);
  const options = {
    recursive, force, errorOnExist, dereference, preserveTimestamps, verbatimSymlinks, exclusive, async,
    shallow: Boolean(filter),
  };

  /**
   * @param {string} from
   * @param {string} to
   * @param {number} depth
   * @returns {Generator<unknown, void, unknown>}
   */
  function* steps(from, to, depth) {
    if (typeof filter === "function" && !(yield filter(from, to))) return;
    const merged = attempt(() => system.merge(from, to, { ...options, depth }), "cp", from, to);
    if (merged.conflict) {
      const message = `${conflicts[merged.conflict]}, cp '${merged.from}' -> '${merged.to}'`;
      const path = merged.conflict === "ERR_FS_EISDIR" ? merged.from : merged.to;
      throw Object.assign(codedError(Error, merged.conflict, message), { syscall: "cp", path });
    }
    for (const name of merged.names) yield* steps(joinNames(from, name), joinNames(to, name), depth + 1);
    const folderMode = merged.mode;
    if (typeof folderMode === "number") attempt(() => files.setMode(to, folderMode), "chmod", to);
  }
  return steps(pathOf(source, "src"), pathOf(target, "dest"), 0);
}

/** @type {(source: PathLike, target: PathLike, options?: unknown) => void} */
function cpSync(source, target, options) {
  const steps = plan(source, target, options, false);
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise) {
      const message = 'Expected boolean to be returned from the "filter" function but got an instance of Promise.';
      throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
    }
  }
}

/** @type {(source: PathLike, target: PathLike, options?: unknown) => Promise<void>} */
function cp(source, target, options) {
  const steps = plan(source, target, options, true);
  return (async () => {
    let step = steps.next();
    while (!step.done) step = steps.next(await step.value);
  })();
}

module.exports = { cpSync, cp };
