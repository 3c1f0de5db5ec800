// A run begins with the first test or hook that a call of the host declares, and ends when that call has no work left.
// internal/test_tree.js runs the tests, and internal/test_report.js prints them.

const { onIdle } = require("native/async");
const process = require("native/util").intrinsic("process");
const { codedError } = require("internal/errors");
const { lazily } = require("internal/lazy_members");
const { Report, Verdict } = require("internal/test_report");
const { Test, current } = require("internal/test_tree");

/** @typedef {import("internal/test_tree").Options} Options */

/** @type {{root: InstanceType<typeof Test>, report: InstanceType<typeof Report>} | undefined} */
let run;

/** Gives the test or suite that a new test or hook belongs to. */
function parent() {
  if (!onIdle(whenIdle) || !run) {
    for (const cleanup of run?.root.cleanups ?? []) cleanup(); // an earlier call failed in the middle of its run
    const report = new Report(), declaration = { name: "<root>", options: {}, body() {}, isSuite: false };
    /** @type {InstanceType<typeof Test>} */
    const root = new Test(undefined, declaration, () => report.update(root));
    run = { root, report };
    // Where the script may not exit, an uncaught error fails the host's call at once.
    if ("exit" in process) root.cleanups.push(...["uncaughtException", "unhandledRejection"].map(takeUncaught));
    void root.open();
  }
  const test = current.getStore();
  return test && rootOf(test) === run.root ? test : run.root;
}

/** @type {(test: InstanceType<typeof Test>) => InstanceType<typeof Test>} */
const rootOf = test => (test.parent ? rootOf(test.parent) : test);

/**
 * Ends the run, and gives the headings of its failures.
 * @param {string} reason why the tests that are left will never end
 */
function finish(reason) {
  if (!run) return [];
  const { root, report } = run;
  root.cancelChildren(reason);
  run = undefined;
  if (root.isWaiting) root.fail(new Verdict(reason));
  if (root.failure) report.addStray("a hook of the file", root.failure.error);
  for (const cleanup of root.cleanups) cleanup();
  return report.finish();
}

/** @param {boolean} willExit */
function whenIdle(willExit) {
  if (run?.root.isIdle && run.root.hooks.after.length > 0) {
    void run.root.runAfterHooks();
    return true;
  }
  const failures = finish("it waits for a promise or a callback, but no timer or other work is left to end the wait");
  if (failures.length === 0) return false;
  if (willExit) Reflect.set(process, "exitCode", 1);
  else throw codedError(Error, "ERR_TEST_FAILURE", `${failures.length} of the tests failed, first ${failures[0]}`);
  return false;
}

/**
 * Takes the uncaught errors of a run. Another listener, which a package may have added, does not hide a failure.
 * @param {string} event
 */
function takeUncaught(event) {
  /** @param {unknown} error */
  const take = error => {
    const test = current.getStore();
    if (test?.isDone) run?.report.addStray(`${test.fullName}, after it had ended`, error, test);
    else if (test) test.interrupt(error);
    else if (Reflect.get(process, "listenerCount")(event) > 1) run?.report.addStray("outside any test", error);
    else throw error; // it is no test's, so it ends the script as usual
  };
  Reflect.get(process, "on")(event, take);
  return () => void Reflect.get(process, "off")(event, take);
}

if ("exit" in process) {
  Reflect.get(process, "on")("exit", () => {
    if (finish("the script ended before the test did").length > 0) Reflect.set(process, "exitCode", 1);
  });
}

/** @param {boolean} isSuite */
function declarer(isSuite) {
  /** @type {(overrides?: Options) => (...args: unknown[]) => Promise<void>} */
  const declare = overrides => (...args) => parent().declare(args, isSuite, overrides);
  return Object.assign(declare(), {
    skip: declare({ skip: true }), todo: declare({ todo: true }), only: declare({ only: true }),
  });
}

const test = declarer(false), suite = declarer(true);
Object.assign(test, { test, it: test, suite, describe: suite });
for (const kind of /** @type {const} */ (["before", "after", "beforeEach", "afterEach"])) {
  /** @type {import("internal/test_context").AddHook} */
  const addHook = (body, limits) => parent().addHook(kind, body, limits);
  Reflect.set(test, kind, addHook);
}
lazily(test, "mock", () => new (require("internal/test_mock").MockTracker)());
Object.defineProperty(test, "mock", { enumerable: true });

module.exports = test;
