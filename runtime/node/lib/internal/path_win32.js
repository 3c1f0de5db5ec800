// Windows' rules for paths, on a system whose separator is the slash. Archivers such as tar and adm-zip use them on
// every system, to clean the names of entries. What follows the root goes by this system's rules.

const native = require("native/path");

/**
 * A device is a drive or a network share, as Windows spells it. The rest has slashes for separators.
 * @param {string} given
 */
function split(given) {
  const [root = "", server, share, drive = "", slash] =
    /^(?:[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)|([a-z]:))?([\\/])?/i.exec(given) ?? [];
  const rest = given.slice(root.length).replaceAll("\\", "/");
  return { root, device: server ? `\\\\${server}\\${share}` : drive, isRooted: Boolean(server || slash), rest };
}

/**
 * In \\?\ and \\.\, what looks like a share is the first name of the rest.
 * @param {string} given
 */
const splitToClean = given => (/^[\\/]{2}[.?][\\/]+[^\\/]/.test(given)
  ? { ...split(given.slice(3).replace(/^[\\/]+/, "/")), device: "\\\\" + given[2] } : split(given));

/** @param {string} given */
const withBackslashes = given => given.replaceAll("/", "\\");

/** @param {string} given */
function normalize(given) {
  const { device, isRooted, rest } = splitToClean(given);
  const tail = withBackslashes(native.join([isRooted ? "/" : "", rest]));
  // Cleaning must not make a relative path begin with a drive (CVE-2025-23084).
  const looksRooted = !device && !isRooted && (/^[a-z]:/i.test(tail) || /:([\\/]|$)/.test(given));
  return (looksRooted ? ".\\" : device) + tail;
}

/** @param {string[]} given */
function join(given) {
  const parts = given.filter(Boolean), joined = parts.join("\\");
  // Only the first part can make the result a share.
  return normalize(/^[\\/]{2}[^\\/]/.test(parts[0] ?? "") ? joined : joined.replace(/^[\\/]+/, "\\"));
}

/** @type {typeof native.resolve} */
function resolve(parts, workingFolder) {
  const pieces = [];
  let device = "", isRooted = false;
  for (const part of parts.map(splitToClean).reverse()) {
    device ||= part.device;
    if (isRooted || (part.device && device.toLowerCase() !== part.device.toLowerCase())) continue;
    pieces.push(part.rest);
    isRooted = part.isRooted;
  }
  pieces.push(isRooted ? "/" : workingFolder());
  return device + withBackslashes(native.resolve([pieces.reverse().join("/")], workingFolder));
}

/** @type {typeof native.relative} */
function relative(from, to) {
  const [start, end] = [from, to].map(given => given.split("\\").filter(Boolean));
  let shared = 0;
  while (shared < start.length && start[shared].toLowerCase() === end[shared]?.toLowerCase()) shared++;
  if (shared === 0 && start.length > 0 && end.length > 0) return to;
  return [...start.slice(shared).fill(".."), ...end.slice(shared)].join("\\");
}

/** @param {string} given */
function dirname(given) {
  const { root, rest } = split(given), name = native.basename(rest), start = name ? rest.lastIndexOf(name) : 0;
  return start > 0 ? given.slice(0, root.length + start - 1) : root || ".";
}

/** @param {string} given */
const withoutDrive = given => given.replace(/^[a-z]:/i, "").replaceAll("\\", "/");

/** @type {PathRules} */
const rules = {
  sep: "\\", delimiter: ";", join, resolve, relative, dirname,
  basename: given => native.basename(withoutDrive(given)),
  ext: given => native.ext(withoutDrive(given)),
  isRooted: given => split(given).isRooted,
  normalize,
  splitRoot: given => [split(given).root, split(given).rest],
  namespaced(resolved) {
    if (/^[a-z]:/i.test(resolved)) return "\\\\?\\" + resolved;
    if (/^\\\\[^.?]/.test(resolved)) return "\\\\?\\UNC" + resolved.slice(1);
    return resolved.length > 2 ? resolved : undefined;
  },
};

module.exports = rules;
