const native = require("native/path");
const { lazily } = require("internal/lazy_members");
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

/** @typedef {{root: string, dir: string, base: string, ext: string, name: string}} Parsed */

/** @param {PathRules} rules */
function moduleOf(rules) {
  /** @param {string[]} parts */
  const resolve = (...parts) => rules.resolve(parts.map((part, i) => checked(part, `paths[${i}]`)), workingFolder);
  return {
    sep: rules.sep,
    delimiter: rules.delimiter,
    resolve,
    /** @param {string[]} parts */
    join: (...parts) => rules.join(parts.map(part => checked(part))),
    /** @param {string} given */
    normalize: given => rules.normalize(checked(given)),
    /** @param {string} given */
    isAbsolute: given => rules.isRooted(checked(given)),
    /** @param {string} given */
    dirname: given => rules.dirname(checked(given)),
    /** @param {string} given */
    extname: given => rules.ext(checked(given)),
    /** @type {(from: string, to: string) => string} */
    relative: (from, to) => rules.relative(resolve(checked(from, "from")), resolve(checked(to, "to"))),
    /** @param {string} given */
    toNamespacedPath: given => (typeof given === "string" && given && rules.namespaced?.(resolve(given))) || given,

    /**
     * @param {string} given
     * @param {string} [suffix]
     */
    basename(given, suffix = "") {
      const name = rules.basename(checked(given));
      if (checked(suffix, "suffix") === given) return "";
      return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    },

    /**
     * @param {string} given
     * @returns {Parsed}
     */
    parse(given) {
      const [root, rest] = rules.splitRoot(checked(given)), [base, ext] = [native.basename(rest), native.ext(rest)];
      const start = base ? given.lastIndexOf(base) : 0, name = base.slice(0, base.length - ext.length);
      return { root, dir: start > root.length ? given.slice(0, start - 1) : root, base, ext, name };
    },

    /** @param {Partial<Parsed>} parsed */
    format(parsed) {
      if (typeof parsed !== "object" || parsed === null) throw invalidArgType("pathObject", "object", parsed);
      const { root = "", ext = "" } = parsed;
      const dir = parsed.dir || root;
      const base = parsed.base || (parsed.name ?? "") + (ext && ext[0] !== "." ? "." + ext : ext);
      return dir === root ? dir + base : dir + rules.sep + base;
    },
  };
}

const path = moduleOf({
  ...native,
  normalize: given => native.join([given]),
  splitRoot: given => [given.slice(0, native.volume(given).length + Number(native.isRooted(given))), given],
});

/** On Windows, the rules of other systems differ for most paths in the separator alone. */
function posixOnWindows() {
  /** @type {Record<string, unknown>} */
  const posix = { sep: "/", delimiter: ":", toNamespacedPath: path.toNamespacedPath };
  posix.isAbsolute = (/** @type {string} */ given) => checked(given).startsWith("/");
  absent(posix, "path.posix", ["parse", "format"]);
  for (const name of ["resolve", "join", "normalize", "dirname", "extname", "relative", "basename"]) {
    const member = Reflect.get(path, name);
    posix[name] = (/** @type {unknown[]} */ ...args) => String(Reflect.apply(member, path, args)).replaceAll("\\", "/");
  }
  return posix;
}

const [own, other] = native.sep === "/" ? ["posix", "win32"] : ["win32", "posix"];
Reflect.set(path, own, path);
lazily(path, other, () => {
  const made = other === "win32" ? moduleOf(require("internal/path_win32")) : posixOnWindows();
  return Object.assign(made, { [own]: path, [other]: made });
}, true);

module.exports = /** @type {typeof path & Record<"posix" | "win32", typeof path>} */ (path);
