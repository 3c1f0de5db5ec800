const { invalidArgType, invalidArgValue } = require("internal/errors");
const { intrinsic } = require("native/util");

/**
 * The codes that turn each of a terminal's styles on and off.
 * @type {Record<string, [number, number]>}
 */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27],
  hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24], framed: [51, 54], overlined: [53, 55],
});
["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((name, i) => {
  const background = "bg" + name[0].toUpperCase() + name.slice(1);
  colors[name] = [30 + i, 39];
  colors[background] = [40 + i, 49];
  colors[i === 0 ? "gray" : name + "Bright"] = [90 + i, 39];
  colors[i === 0 ? "bgGray" : background + "Bright"] = [100 + i, 49];
});
for (const [alias, name] of Object.entries({
  grey: "gray", blackBright: "gray", bgGrey: "bgGray", bgBlackBright: "bgGray", faint: "dim", conceal: "hidden",
  crossedout: "strikethrough", crossedOut: "strikethrough", strikeThrough: "strikethrough", swapColors: "inverse",
  swapcolors: "inverse", doubleUnderline: "doubleunderline",
})) {
  Object.defineProperty(colors, alias, { value: colors[name], writable: true, configurable: true });
}

/** @param {{isTTY?: boolean}} stream */
function takesColor(stream) {
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM } = intrinsic("process").env;
  if (FORCE_COLOR !== undefined) return ["", "1", "2", "3", "true"].includes(FORCE_COLOR);
  return Boolean(stream.isTTY) && NO_COLOR === undefined && NODE_DISABLE_COLORS === undefined && TERM !== "dumb";
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{validateStream?: boolean, stream?: {isTTY?: boolean}}} [options]
 */
function styleText(format, text, { validateStream = true, stream = intrinsic("process").stdout } = {}) {
  if (typeof text !== "string") throw invalidArgType("text", "string", text);
  if (typeof validateStream !== "boolean") throw invalidArgType("options.validateStream", "boolean", validateStream);
  if (validateStream && Object(stream) !== stream) throw invalidArgType("stream", "an instance of Stream", stream);
  const styled = [format].flat().reduceRight((inner, name) => {
    const codes = colors[name];
    if (!codes) throw invalidArgValue("format", name, `must be one of: '${Object.keys(colors).join("', '")}'`);
    return `\x1b[${codes[0]}m${inner}\x1b[${codes[1]}m`;
  }, text);
  return !validateStream || takesColor(stream) ? styled : text;
}

// These are ECMA-48's command strings, control sequences and short escapes, in that order.
const escapes =
  // oxlint-disable-next-line no-control-regex
  /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[(#)]?[\dA-PR-TZc<->]/g;

/** @param {string} text */
function stripVTControlCharacters(text) {
  if (typeof text !== "string") throw invalidArgType("str", "string", text);
  return text.replace(escapes, "");
}

module.exports = { colors, styleText, stripVTControlCharacters };
