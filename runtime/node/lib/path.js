const native = require("native/path");
const { absent, invalidArgType } = require("internal/errors");

/**
 * @param {unknown} path
 * @param {string} [name]
 */
function checked(path, name = "path") {
  if (typeof path !== "string") throw invalidArgType(name, "string", path);
  return path;
}

const workingFolder = () => /** @type {typeof process & {cwd(): string}} */ (process).cwd();

/** @param {string[]} parts */
const resolve = (...parts) => native.resolve(parts.map((part, i) => checked(part, `paths[${i}]`)), workingFolder);

/** @typedef {{root: string, dir: string, base: string, ext: string, name: string}} Parsed */

/** @type {(root: string, given: string, inOwnRules: string) => Parsed} */
function parseAfter(root, given, inOwnRules) {
  const [base, ext] = [native.basename(inOwnRules), native.ext(inOwnRules)];
  const start = base ? given.lastIndexOf(base) : 0, name = base.slice(0, base.length - ext.length);
  return { root, dir: start > root.length ? given.slice(0, start - 1) : root, base, ext, name };
}

/**
 * The package tar finds the root of each entry by Windows' rules on every system, to make it relative.
 * @param {string} given
 */
function parseAsWindows(given) {
  const root = /^([\\/]{2}[^\\/]+[\\/]+[^\\/]+|[a-z]:)?[\\/]?/i.exec(checked(given))?.[0] ?? "";
  return parseAfter(root, given, given.slice(root.length).replaceAll("\\", "/"));
}

const path = {
  sep: native.sep,
  delimiter: native.delimiter,
  resolve,
  /** @param {string[]} parts */
  join: (...parts) => native.join(parts.map(part => checked(part))),
  /** @param {string} given */
  normalize: given => native.join([checked(given)]),
  /** @param {string} given */
  isAbsolute: given => native.isRooted(checked(given)),
  /** @param {string} given */
  dirname: given => native.dirname(checked(given)),
  /** @param {string} given */
  extname: given => native.ext(checked(given)),
  /** @type {(from: string, to: string) => string} */
  relative: (from, to) => native.relative(resolve(checked(from, "from")), resolve(checked(to, "to"))),
  /** @param {string} given */
  toNamespacedPath: given => given,

  /**
   * @param {string} given
   * @param {string} [suffix]
   */
  basename(given, suffix = "") {
    const name = native.basename(checked(given));
    if (checked(suffix, "suffix") === given) return "";
    return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  },

  /**
   * @param {string} given
   * @returns {Parsed}
   */
  parse(given) {
    const volume = native.volume(checked(given));
    return parseAfter(given.slice(0, volume.length + Number(native.isRooted(given))), given, given);
  },

  /** @param {Partial<Parsed>} parsed */
  format(parsed) {
    if (typeof parsed !== "object" || parsed === null) throw invalidArgType("pathObject", "object", parsed);
    const { root = "", ext = "" } = parsed;
    const dir = parsed.dir || root;
    const base = parsed.base || (parsed.name ?? "") + (ext && ext[0] !== "." ? "." + ext : ext);
    return dir === root ? dir + base : dir + native.sep + base;
  },
};

// Only this system's rules are here. On Windows, those of the other differ for most paths in the separator alone.
/** @type {Record<string, unknown>} */
const other = native.sep === "/" ? { sep: "\\", delimiter: ";" } : { sep: "/", delimiter: ":" };
for (const [name, member] of Object.entries(path)) {
  if (typeof member !== "function") continue;
  if (native.sep === "/" || name === "parse" || name === "format") {
    absent(other, native.sep === "/" ? "path.win32" : "path.posix", [name]);
  } else {
    other[name] = (/** @type {unknown[]} */ ...args) => String(Reflect.apply(member, path, args)).replaceAll("\\", "/");
  }
}
if (native.sep === "/") other.parse = parseAsWindows;
other.isAbsolute = (/** @type {string} */ given) => (native.sep === "/" ? /^([a-z]:)?[\\/]/i : /^\//).test(checked(given));

const flavours = native.sep === "/" ? { posix: path, win32: other } : { posix: other, win32: path };
Object.assign(other, flavours);
module.exports = Object.assign(path, flavours);
