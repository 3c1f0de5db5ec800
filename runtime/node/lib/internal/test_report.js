// The report of node:test, in the manner of Node's reporter spec.

const { inspect, intrinsic, now } = require("native/util");

/** @typedef {InstanceType<typeof import("internal/test_tree").Test>} Test */

// A test may replace the method with a mock.
const stdout = /** @type {{write(text: string): unknown}} */ (intrinsic("process").stdout);
const write = stdout.write.bind(stdout);

/** A failure that the runner has found, and which has no stack worth showing. */
class Verdict extends Error {
  /**
   * @param {string} message
   * @param {"failed" | "cancelled" | "inherited"} kind the last is for a test that fails only by its children
   */
  constructor(message, kind = "failed") {
    super(message);
    this.kind = kind;
  }
}

// These are the controls, and the marks that end a line or reorder its text.
// oxlint-disable-next-line no-control-regex
const unprintable = /[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/**
 * Makes text fit for one line of a terminal.
 * @param {string} text
 */
const plain = text => text.replace(unprintable, found => {
  const hex = found.charCodeAt(0).toString(16).padStart(2, "0");
  return found === "\n" ? "\\n" : `\\${hex.length > 2 ? "u" : "x"}${hex}`;
});

/** @type {(indent: string, text: string) => void} */
const print = (indent, text) => void write(text.split("\n").map(line => `${line && indent}${plain(line)}\n`).join(""));

/** @param {string} line */
const isOwnFrame = line => /^\s+at (.* \()?(node:[\w/]+:\d+:\d+|native\)?$|<eval>:)/.test(line);

/** @param {unknown} error */
function describe(error) {
  if (error instanceof Verdict) return error.message;
  try {
    // The message of an assertion has the difference, so its members would repeat it.
    const isBrief = error instanceof Error && Reflect.get(error, "generatedMessage") === true;
    const lines = inspect(error).split("\n"), members = lines.findIndex(line => /^\s+at .* \{$/.test(line));
    const kept = isBrief && members >= 0 ? [...lines.slice(0, members), lines[members].slice(0, -2)] : lines;
    return kept.flatMap(line => (!isOwnFrame(line) ? line : line.endsWith(" {") ? "{" : [])).join("\n");
  } catch {
    return "a value that cannot be shown";
  }
}

/** @param {Test} test */
function positionOf(test) {
  const frame = inspect(test.origin).split("\n").slice(1).find(line => !isOwnFrame(line)) ?? "";
  return /at (?:.* \((.*)\)|(.*))$/.exec(frame)?.slice(1).join("") ?? "an unknown position";
}

/** @param {Test} test */
const kindOf = ({ failure }) => failure && (failure.error instanceof Verdict ? failure.error.kind : "failed");

/** @type {(test: Test, name: string) => string} */
function headline(test, name) {
  const mark = test.failure ? (test.todo ? "⚠" : "✖") : test.skip ? "﹣" : "✔", reason = test.skip || test.todo;
  const note = reason ? ` # ${test.skip ? "SKIP" : "TODO"}${typeof reason === "string" ? ` ${reason}` : ""}` : "";
  return plain(`${mark} ${name}${test.duration === undefined ? "" : ` (${test.duration.toFixed(1)}ms)`}${note}`);
}

class Report {
  #totals = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  #startedAt = now();
  /**
   * How many children of each test have been printed, for those whose name has.
   * @type {Map<Test, number>}
   */
  #progress = new Map();
  /** @type {{position: string, heading: string, error: unknown}[]} */
  #failures = [];

  /**
   * Prints the children that have ended, in the order of their declarations.
   * @type {(parent: Test, indent?: string) => void}
   */
  update(parent, indent = "") {
    for (let next = this.#progress.get(parent) ?? 0; next < parent.children.length; next++) {
      const test = parent.children[next];
      if (test.children.length > 0 && !this.#progress.has(test) && (test.isDone || test.startedAt !== undefined)) {
        print(indent, `▶ ${plain(test.name)}`);
        this.#progress.set(test, 0);
      }
      if (this.#progress.has(test)) this.update(test, `${indent}  `);
      if (!test.isDone) return;
      this.#add(test, indent);
      this.#progress.set(parent, next + 1);
    }
  }

  /** @type {(test: Test, indent: string) => void} */
  #add(test, indent) {
    const kind = kindOf(test), totals = this.#totals;
    print(indent, headline(test, test.name));
    for (const diagnostic of test.diagnostics) print(indent, `ℹ ${plain(diagnostic)}`);
    if (test.counts && kind !== "inherited") {
      const heading = headline(test, test.fullName);
      this.#failures.push({ position: positionOf(test), heading, error: test.failure?.error });
    }
    totals[test.isSuite ? "suites" : "tests"]++;
    if (test.isSuite) return;
    if (test.counts) totals[kind === "cancelled" ? "cancelled" : "fail"]++;
    else totals[test.skip ? "skipped" : test.todo ? "todo" : "pass"]++;
  }

  /**
   * Adds a failure that no running test has.
   * @type {(heading: string, error: unknown, test?: Test) => void}
   */
  addStray(heading, error, test) {
    this.#failures.push({ position: test ? positionOf(test) : "", heading: `✖ ${plain(heading)}`, error });
  }

  /** Prints the totals and the failures, and gives the heading of each failure. */
  finish() {
    const totals = { ...this.#totals, duration_ms: (now() - this.#startedAt).toFixed(1) };
    print("", Object.entries(totals).map(([name, total]) => `ℹ ${name} ${total}`).join("\n"));
    if (this.#failures.length > 0) print("", "\n✖ failing tests:");
    for (const { position, heading, error } of this.#failures) {
      print("", `${position && `\ntest at ${plain(position)}`}\n${heading}`);
      print("  ", describe(error));
    }
    return this.#failures.map(({ heading }) => heading.slice(2));
  }
}

module.exports = { Report, Verdict };
