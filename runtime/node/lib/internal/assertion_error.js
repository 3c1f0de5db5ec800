const { invalidArgType } = require("internal/errors");
const { inspectWithValues, kindOf } = require("native/util");

const maxShownLines = 50;
const contextLines = 3;

/** @param {unknown} value */
const show = value => inspectWithValues(value, {
  compact: false, customInspect: false, depth: 1000, maxArrayLength: Infinity, sorted: true, getters: true,
});

/** @param {string[]} lines */
const shortened = lines => (lines.length > maxShownLines ? [...lines.slice(0, maxShownLines), "..."] : lines);

/**
 * Marks the lines that differ, between the beginning and the end that both sides share.
 * @param {string[]} actual
 * @param {string[]} expected
 */
function difference(actual, expected) {
  /** @param {string | undefined} a @param {string | undefined} b */
  const same = (a, b) => a !== undefined && a.replace(/,$/, "") === b?.replace(/,$/, "");
  /** @param {string} mark @param {string[]} lines */
  const marked = (mark, lines) => lines.map(line => `${mark} ${line}`);
  const shortest = Math.min(actual.length, expected.length);
  let start = 0;
  while (start < shortest && same(actual[start], expected[start])) start++;
  let shared = 0;
  while (start + shared < shortest && same(actual.at(-1 - shared), expected.at(-1 - shared))) shared++;
  const [actualEnd, expectedEnd] = [actual.length - shared, expected.length - shared];

  const lines = marked(" ", (actualEnd >= expectedEnd ? actual : expected).slice(0, start));
  if (start > contextLines + 2) lines.splice(1, start - contextLines - 1, "...");
  const [bothEnd, eitherEnd] = [Math.min(actualEnd, expectedEnd), Math.max(actualEnd, expectedEnd)];
  const middle = [];
  for (let i = start; i < eitherEnd; i++) {
    const from = i;
    while (i < eitherEnd && !(i < bothEnd && same(actual[i], expected[i]))) i++;
    middle.push(marked("+", actual.slice(from, Math.min(i, actualEnd))));
    middle.push(marked("-", expected.slice(from, Math.min(i, expectedEnd))));
    if (i < actualEnd) middle.push(marked(" ", [actual[i]]));
  }
  const tail = marked(" ", actual.slice(actualEnd));
  if (shared > contextLines + 2) tail.splice(contextLines, shared - contextLines - 1, "...");
  return [...lines, ...shortened(middle.flat()), ...tail].join("\n");
}

/** @param {string} heading @param {unknown} actual @param {unknown} expected */
function unequalMessage(heading, actual, expected) {
  const [a, b] = [show(actual), show(expected)];
  if (a === b) return `Values have same structure but are not reference-equal:\n\n${a}\n`;
  const maxInlineLength = 12;
  const primitives = kindOf(actual) === "primitive" && kindOf(expected) === "primitive";
  if (primitives && a.length + b.length <= maxInlineLength && actual !== expected) {
    return `${heading}\n\n${a} !== ${b}\n`;
  }
  return `${heading}\n+ actual - expected\n\n${difference(a.split("\n"), b.split("\n"))}`;
}

/** @param {string} heading @param {unknown} actual */
function equalMessage(heading, actual) {
  const lines = shortened(show(actual).split("\n"));
  if (lines.length > 1) return `${heading}\n\n${lines.join("\n")}\n`;
  return heading + (lines[0].length > 5 ? "\n\n" : " ") + lines[0];
}

/** @param {string | undefined} operator @param {unknown} actual @param {unknown} expected */
function generateMessage(operator, actual, expected) {
  const objects = kindOf(actual) !== "primitive" && kindOf(expected) !== "primitive";
  /** @param {unknown} value */
  const brief = value => shortened(show(value).split("\n")).join("\n");
  switch (operator) {
    case "strictEqual":
      return unequalMessage(objects ? 'Expected "actual" to be reference-equal to "expected":'
        : "Expected values to be strictly equal:", actual, expected);
    case "deepStrictEqual":
      if (kindOf(actual) === "Handle" && show(actual) === show(expected)) {
        return `Values differ in what is not shown:\n\n${brief(actual)}\n`;
      }
      return unequalMessage("Expected values to be strictly deep-equal:", actual, expected);
    case "notStrictEqual":
      return equalMessage(objects ? 'Expected "actual" not to be reference-equal to "expected":'
        : 'Expected "actual" to be strictly unequal to:', actual);
    case "notDeepStrictEqual":
      return equalMessage('Expected "actual" not to be strictly deep-equal to:', actual);
    case "deepEqual":
      return `Expected values to be loosely deep-equal:\n\n${brief(actual)}\n\n` +
        `should loosely deep-equal\n\n${brief(expected)}`;
    case "notDeepEqual":
      return `Expected "actual" not to be loosely deep-equal to:\n\n${brief(actual)}`;
    default:
      return `${brief(actual)} ${operator} ${brief(expected)}`;
  }
}

class AssertionError extends Error {
  /**
   * @param {{message?: unknown, actual?: unknown, expected?: unknown, operator?: string,
   *   stackStartFn?: unknown}} options
   */
  constructor(options) {
    if (typeof options !== "object" || options === null) throw invalidArgType("options", "object", options);
    const { message, actual, expected, operator, stackStartFn } = options;
    super(String(message ?? generateMessage(operator, actual, expected)));
    Object.defineProperty(this, "name", { value: "AssertionError", writable: true, configurable: true });
    this.generatedMessage = !message;
    this.code = "ERR_ASSERTION";
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    if (stackStartFn) Reflect.get(Error, "captureStackTrace")(this, stackStartFn);
  }

  toString() { return `${this.name} [${this.code}]: ${this.message}`; }
}

module.exports = { AssertionError };
