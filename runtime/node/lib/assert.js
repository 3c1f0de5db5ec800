const { AssertionError } = require("internal/assertion_error");
const { isDeepEqual, isDeepStrictEqual, looselyEqual } = require("internal/deep_equal");
const { absent, codedError, invalidArgType, invalidArgValue } = require("internal/errors");
const { inspect, kindOf } = require("native/util");

/** @typedef {string | Error | undefined} Message */
/** @typedef {{thrown: unknown} | undefined} Outcome */

/**
 * Gives the user's own error, or one with the user's message, or else with ours.
 * @param {Message} message
 * @param {{actual?: unknown, expected?: unknown, operator: string, stackStartFn?: unknown}} details
 * @param {string} [generated]
 */
function failure(message, details, generated) {
  if (message instanceof Error) return message;
  const error = new AssertionError({ ...details, message: message ?? generated });
  return Object.assign(error, { generatedMessage: !message });
}

/** @param {unknown} [value] @param {Message} [message] */
function ok(value, message) {
  if (value) return;
  const generated = arguments.length === 0 ? "No value argument passed to `assert.ok()`"
    : "The expression evaluated to a falsy value";
  throw failure(message, { actual: value, expected: true, operator: "==" }, generated);
}

/** @param {string} operator @param {(a: unknown, b: unknown) => boolean} equal @param {boolean} wanted */
function comparison(operator, equal, wanted) {
  /** @param {unknown} actual @param {unknown} expected @param {Message} [message] */
  return function (actual, expected, message) {
    if (arguments.length < 2) {
      throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "actual" and "expected" arguments must be specified');
    }
    if (equal(actual, expected) !== wanted) throw failure(message, { actual, expected, operator });
  };
}

/** @param {RegExp} pattern @param {string} text */
const mismatchText = (pattern, text) =>
  `The input did not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;

/** @param {string} operator @param {string} text @param {RegExp} pattern @param {Message} message */
function checkMatch(operator, text, pattern, message) {
  if (kindOf(pattern) !== "RegExp") throw invalidArgType("regexp", "an instance of RegExp", pattern);
  const details = { actual: text, expected: pattern, operator };
  if (typeof text !== "string") {
    const generated = `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
    throw failure(message, details, generated);
  }
  if (pattern.test(text) === (operator === "match")) return;
  throw failure(message, details, operator === "match" ? mismatchText(pattern, text)
    : `The input was expected to not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`);
}

/** @param {unknown} thrown @param {object} expected */
function propertiesMismatch(thrown, expected) {
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  if (keys.length === 0) throw invalidArgValue("error", expected, "may not be an empty object");
  const operator = "deepStrictEqual";
  if (typeof thrown !== "object" || thrown === null) {
    return new AssertionError({ actual: thrown, expected, operator }).message;
  }
  const found = Object.fromEntries(keys.filter(key => key in thrown).map(key => [key, Reflect.get(thrown, key)]));
  const wanted = Object.fromEntries(keys.map(key => {
    const value = Reflect.get(expected, key);
    const matches = kindOf(value) === "RegExp" && typeof found[key] === "string" && value.test(found[key]);
    return [key, matches ? found[key] : value];
  }));
  if (isDeepStrictEqual(found, wanted)) return undefined;
  return new AssertionError({ actual: found, expected: wanted, operator }).message;
}

/**
 * Says how an error falls short of a pattern, class, test or set of properties, if it does.
 * @param {unknown} thrown
 * @param {unknown} expected
 */
function mismatch(thrown, expected) {
  if (expected === undefined || expected === null) return undefined;
  if (expected instanceof RegExp) {
    return expected.test(String(thrown)) ? undefined : mismatchText(expected, String(thrown));
  }
  if (typeof expected !== "function") return propertiesMismatch(thrown, expected);
  if (expected.prototype !== undefined && thrown instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) {
    const received = thrown instanceof Error ? `"${thrown.constructor.name}"\n\nError message:\n\n${thrown.message}`
      : `"${inspect(thrown, { depth: -1 })}"`;
    return `The error is expected to be an instance of "${expected.name}". Received ${received}`;
  }
  const verdict = expected.call({}, thrown);
  if (verdict === true) return undefined;
  return `The ${expected.name ? `"${expected.name}" ` : ""}validation function is expected to return "true". ` +
    `Received ${inspect(verdict)}${thrown instanceof Error ? `\n\nCaught error:\n\n${thrown}` : ""}`;
}

/** @param {string} operator @param {Outcome} outcome @param {unknown} expected @param {Message} message */
function expectError(operator, outcome, expected, message) {
  if (typeof expected === "string" && message === undefined) {
    if (outcome && (Object(outcome.thrown).message ?? outcome.thrown) === expected) {
      throw codedError(TypeError, "ERR_AMBIGUOUS_ARGUMENT",
        `The "error/message" argument is ambiguous. The error message "${expected}" is identical to the message.`);
    }
    [expected, message] = [undefined, expected];
  }
  if (expected !== undefined && expected !== null && kindOf(expected) === "primitive") {
    throw invalidArgType("error", "of type function or an instance of Error, RegExp, or Object", expected);
  }
  if (!outcome) {
    const name = Object(expected).name;
    const text = `Missing expected ${operator === "throws" ? "exception" : "rejection"}${name ? ` (${name})` : ""}`;
    throw failure(text + (message ? `: ${message}` : "."), { expected, operator });
  }
  const problem = mismatch(outcome.thrown, expected);
  if (problem) throw failure(message, { actual: outcome.thrown, expected, operator }, problem);
}

/** @param {string} operator @param {Outcome} outcome @param {unknown} expected @param {Message} message */
function expectNoError(operator, outcome, expected, message) {
  if (!outcome) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (expected && typeof expected !== "function" && kindOf(expected) !== "RegExp") {
    throw invalidArgType("expected", "of type function or an instance of RegExp", expected);
  }
  if (mismatch(outcome.thrown, expected)) throw outcome.thrown;
  const text = `Got unwanted ${operator === "doesNotThrow" ? "exception" : "rejection"}` +
    `${message ? `: ${message}` : "."}\nActual message: "${Object(outcome.thrown).message}"`;
  throw failure(text, { actual: outcome.thrown, expected, operator });
}

/** @param {unknown} action @returns {Outcome} */
function outcomeOf(action) {
  if (typeof action !== "function") throw invalidArgType("fn", "function", action);
  try {
    action();
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** @param {unknown} action @returns {PromiseLike<Outcome>} */
function settlementOf(action) {
  /** @type {PromiseLike<unknown> | undefined} */
  const promise = typeof action === "function" ? action() : action;
  if (typeof promise?.then === "function") return promise.then(() => undefined, thrown => ({ thrown }));
  if (promise === action) throw invalidArgType("promiseFn", "of type function or an instance of Promise", action);
  throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE",
    `Expected instance of Promise to be returned from the "promiseFn" function but got ${inspect(promise)}.`);
}

/** @typedef {(action: unknown, expected?: unknown, message?: Message) => void} ErrorCheck */
/** @typedef {(action: unknown, expected?: unknown, message?: Message) => Promise<void>} RejectionCheck */
/** @typedef {(text: string, pattern: RegExp, message?: Message) => void} MatchCheck */

const checks = {
  ok,
  AssertionError,
  equal: comparison("==", looselyEqual, true),
  notEqual: comparison("!=", looselyEqual, false),
  deepEqual: comparison("deepEqual", isDeepEqual, true),
  notDeepEqual: comparison("notDeepEqual", isDeepEqual, false),
  strictEqual: comparison("strictEqual", Object.is, true),
  notStrictEqual: comparison("notStrictEqual", Object.is, false),
  deepStrictEqual: comparison("deepStrictEqual", isDeepStrictEqual, true),
  notDeepStrictEqual: comparison("notDeepStrictEqual", isDeepStrictEqual, false),
  /** @type {MatchCheck} */
  match: (text, pattern, message) => checkMatch("match", text, pattern, message),
  /** @type {MatchCheck} */
  doesNotMatch: (text, pattern, message) => checkMatch("doesNotMatch", text, pattern, message),
  /** @type {ErrorCheck} */
  throws: (action, expected, message) => expectError("throws", outcomeOf(action), expected, message),
  /** @type {ErrorCheck} */
  doesNotThrow: (action, expected, message) => expectNoError("doesNotThrow", outcomeOf(action), expected, message),
  /** @type {RejectionCheck} */
  rejects: async (action, expected, message) => expectError("rejects", await settlementOf(action), expected, message),
  /** @type {RejectionCheck} */
  doesNotReject: async (action, expected, message) =>
    expectNoError("doesNotReject", await settlementOf(action), expected, message),
  /** @type {(actual?: unknown, expected?: unknown, message?: Message, operator?: string, start?: unknown) => never} */
  fail(actual, expected, message, operator, stackStartFn) {
    if (arguments.length < 2) throw failure(/** @type {Message} */ (actual), { operator: "fail" }, "Failed");
    operator ??= arguments.length === 2 ? "!=" : "fail";
    throw failure(message, { actual, expected, operator, stackStartFn });
  },
  /** @param {unknown} value */
  ifError(value) {
    if (value === undefined || value === null) return;
    const { message, constructor } = Object(value);
    const text = typeof message === "string" ? message || constructor?.name : inspect(value);
    throw failure(`ifError got unwanted exception: ${text}`, { actual: value, expected: null, operator: "ifError" });
  },
};
absent(checks, "assert", ["CallTracker"]);

const strict = Object.assign(ok.bind(undefined), checks, {
  equal: checks.strictEqual,
  notEqual: checks.notStrictEqual,
  deepEqual: checks.deepStrictEqual,
  notDeepEqual: checks.notDeepStrictEqual,
});
Object.assign(strict, { strict });
module.exports = Object.assign(ok, checks, { strict });
