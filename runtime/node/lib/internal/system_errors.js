const { codeOf } = require("native/errno");

/**
 * Each code's number on Linux, and Node's words for it.
 * @type {Record<string, [number, string]>}
 */
const codes = {
  EPERM: [1, "operation not permitted"], ENOENT: [2, "no such file or directory"], EIO: [5, "i/o error"],
  E2BIG: [7, "argument list too long"], ENOEXEC: [8, "exec format error"], EBADF: [9, "bad file descriptor"],
  EACCES: [13, "permission denied"], EBUSY: [16, "resource busy or locked"], EEXIST: [17, "file already exists"],
  EXDEV: [18, "cross-device link not permitted"], ENOTDIR: [20, "not a directory"],
  EISDIR: [21, "illegal operation on a directory"], EINVAL: [22, "invalid argument"],
  EMFILE: [24, "too many open files"],
  ENOSPC: [28, "no space left on device"], EROFS: [30, "read-only file system"], EPIPE: [32, "broken pipe"],
  ENAMETOOLONG: [36, "name too long"], ENOTEMPTY: [39, "directory not empty"],
  ELOOP: [40, "too many symbolic links encountered"], ENOBUFS: [105, "no buffer space available"],
  ETIMEDOUT: [110, "connection timed out"], ENFILE: [23, "file table overflow"], ETXTBSY: [26, "text file is busy"],
  EFBIG: [27, "file too large"], EMLINK: [31, "too many links"], ESPIPE: [29, "invalid seek"],
  ENXIO: [6, "no such device or address"], EAGAIN: [11, "resource temporarily unavailable"],
  ESRCH: [3, "no such process"],
};

/** @typedef {Error & {errno: number, code: string, syscall: string, path?: string, dest?: string}} SystemError */

/**
 * @param {string} code
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 * @returns {SystemError}
 */
function systemError(code, syscall, path, dest) {
  const [number, words] = codes[code];
  const paths = (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  const error = Object.assign(new Error(`${code}: ${words}, ${syscall}${paths}`), { errno: -number, code, syscall });
  return Object.assign(error, path === undefined ? {} : { path }, dest === undefined ? {} : { dest });
}

/** @param {SystemError} error */
const isOwnRefusal = ({ code, syscall }) =>
  code === "EIO" || code === "EMFILE" || (code === "EINVAL" && ["rename", "rm", "cp"].includes(syscall));

/**
 * Adds Sennit's own message where Node's would not name the cause, as for a missing grant.
 * @param {SystemError} error
 * @param {unknown} thrown
 */
function explain(error, thrown) {
  if (thrown instanceof Error && "code" in thrown && (thrown.code === "denied" || isOwnRefusal(error))) {
    error.message += ` (${thrown.message})`;
  }
  return error;
}

/**
 * Gives the failure of one of Sennit's calls as Node would.
 * @param {unknown} thrown
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 */
function translate(thrown, syscall, path, dest) {
  const code = codeOf(thrown);
  return code ? explain(systemError(code, syscall, path, dest), thrown) : thrown;
}

/**
 * Runs calls of Sennit's modules, and throws their failure as Node would.
 * @template T
 * @param {() => T} work
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 * @returns {T}
 */
function attempt(work, syscall, path, dest) {
  try {
    return work();
  } catch (thrown) {
    throw translate(thrown, syscall, path, dest);
  }
}

/**
 * Makes the error that Node gives for a pipe or a process, whose message is only the call and the code.
 * @param {string} code
 * @param {string} syscall
 * @returns {SystemError}
 */
const bareError = (code, syscall) =>
  Object.assign(new Error(`${syscall} ${code}`), { errno: -codes[code][0], code, syscall });

/**
 * Gives the bare error for a failure of Sennit's modules. One that is not about the system stays as it is.
 * @param {unknown} thrown
 * @param {string} syscall
 */
function asBareError(thrown, syscall) {
  const code = codeOf(thrown);
  return code ? explain(bareError(code, syscall), thrown) : /** @type {Error} */ (thrown);
}

module.exports = { codes, bareError, asBareError, systemError, explain, translate, attempt };
