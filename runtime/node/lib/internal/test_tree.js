// The tests and suites of node:test, and the order in which they and their hooks run, which is Node 20's.

const native = require("native/util");
const { AsyncLocalStorage } = require("async_hooks");
const { onAbort } = require("internal/abort");
const { invalidArgType, outOfRange } = require("internal/errors");
const { TestContext, SuiteContext } = require("internal/test_context");
const { Verdict } = require("internal/test_report");

// A test may replace the global timers with mocks.
const setTimeout = native.intrinsic("setTimeout"), clearTimeout = native.intrinsic("clearTimeout");
const setImmediate = native.intrinsic("setImmediate");

/** @typedef {"before" | "after" | "beforeEach" | "afterEach"} HookKind */
/** @typedef {{timeout?: number, signal?: import("internal/abort").Signal}} Limits */
/** @typedef {Limits & {body: Function, outcome?: Promise<void>}} Hook */
/**
 * @typedef {Limits & {concurrency?: number | boolean, skip?: unknown, todo?: unknown, only?: unknown,
 *   plan?: number}} Options
 */

/**
 * The test that the running code belongs to.
 * @type {InstanceType<typeof AsyncLocalStorage<Test>>}
 */
const current = new AsyncLocalStorage();

const afterPromiseJobs = () => new Promise(resolve => void setImmediate(() => resolve(undefined)));

/** @param {Limits} limits */
function checkLimits({ timeout, signal }) {
  onAbort(signal?.aborted ? undefined : signal, () => {})();
  if (timeout === undefined || timeout === null || timeout === Infinity) return;
  if (typeof timeout !== "number") throw invalidArgType("options.timeout", "number", timeout);
  if (!(timeout >= 0 && timeout < 2 ** 31)) throw outOfRange("options.timeout", ">= 0 && <= 2147483647", timeout);
}

/** @type {(concurrency: unknown, inherited: number) => number} */
function concurrencyOf(concurrency, inherited) {
  if (concurrency === undefined || concurrency === null) return inherited;
  if (typeof concurrency === "boolean") return concurrency ? Infinity : 1;
  const name = "options.concurrency";
  if (typeof concurrency !== "number") throw invalidArgType(name, "one of type boolean or number", concurrency);
  if (!Number.isInteger(concurrency) || concurrency < 1) throw outOfRange(name, ">= 1 && < 4294967296", concurrency);
  return concurrency;
}

/**
 * Calls a test's or a hook's function. One that declares a second parameter ends when it calls that.
 * @type {(body: Function, context: object) => unknown}
 */
function invoke(body, context) {
  if (body.length < 2) return body.call(context, context);
  return new Promise((resolve, reject) => {
    let calls = 0;
    /** @param {unknown} error */
    const done = error => {
      if (++calls > 1) throw new Verdict("callback invoked multiple times");
      // An async function may call this before it returns, and must still be refused.
      void Promise.resolve().then(() => (error ? reject(error) : resolve(undefined)));
    };
    const result = body.call(context, context, done);
    if (result instanceof Promise) reject(new Verdict("passed a callback but also returned a Promise"));
  });
}

class Test {
  /** @type {Test[]} */
  children = [];
  /** @type {string[]} */
  diagnostics = [];
  /** @type {{error: unknown} | undefined} */
  failure;
  /** @type {number | undefined} */
  startedAt;
  /** @type {number | undefined} */
  duration;
  isDone = false;
  /** How many children have been started or cancelled, and how many of those are running. */
  #started = 0;
  #running = 0;
  #mayStartChildren = false;
  /** The call of a suite's function. */
  #built = Promise.resolve();
  #whenDone = () => {};
  #whenChildrenAreDone = () => {};
  /**
   * The functions that cut short what the test is waiting for.
   * @type {Set<(error: unknown) => void>}
   */
  #stoppers = new Set();
  /** @type {{signal: object, abort(): void} | undefined} */
  #controller;
  #isAborted = false;

  /**
   * @param {Test | undefined} parent
   * @param {{name: string, options: Options, body: Function, isSuite: boolean}} declaration
   * @param {(test: Test) => void} onDone
   */
  constructor(parent, { name, options, body, isSuite }, onDone) {
    checkLimits(options);
    this.parent = parent;
    this.name = name;
    this.body = body;
    this.isSuite = isSuite;
    this.onDone = onDone;
    /** Its stack says where the test was declared. */
    this.origin = new Error();
    this.skip = options.skip || false;
    this.todo = options.todo === "" || options.todo || false;
    /** @type {Limits} */
    this.limits = { timeout: options.timeout ?? parent?.limits.timeout, signal: options.signal };
    /** @type {number} */
    this.concurrency = concurrencyOf(options.concurrency, parent?.concurrency ?? 1);
    /** @type {Hook[]} */
    this.inheritedAfterEach = parent ? [...parent.hooks.afterEach, ...parent.inheritedAfterEach] : [];
    /** @type {Record<HookKind, Hook[]>} */
    this.hooks = { before: [], after: [], beforeEach: [...parent?.hooks.beforeEach ?? []], afterEach: [] };
    /** @type {InstanceType<typeof TestContext> | InstanceType<typeof SuiteContext>} */
    this.context = isSuite ? new SuiteContext(this) : new TestContext(this);
    /** @type {Promise<void>} */
    this.done = new Promise(resolve => { this.#whenDone = resolve; });
    /** @type {(() => void)[]} */
    this.checks = [];
    /** @type {(() => void)[]} */
    this.cleanups = [];
    if (options.plan !== undefined && this.context instanceof TestContext) this.context.plan(options.plan);
    if (options.only) this.noteOnly();
  }

  /** @returns {string} */
  get fullName() { return this.parent?.parent ? `${this.parent.fullName} > ${this.name}` : this.name; }

  /** Whether the test fails its parent and the run. */
  get counts() { return this.failure !== undefined && !this.todo; }

  get isIdle() { return this.#running === 0 && this.#started === this.children.length; }

  /** Whether its own function or one of its hooks is unfinished. */
  get isWaiting() { return this.#stoppers.size > 0; }

  get signal() {
    this.#controller ??= new (require("internal/abort_controller").AbortController)();
    if (this.#isAborted) this.#controller.abort();
    return this.#controller.signal;
  }

  noteOnly() { this.diagnostics.push("'only' selects nothing: all tests run, as in Node without --test-only"); }

  /**
   * Declares a child from the arguments of test or describe, each of which may be left out.
   * @type {(args: unknown[], isSuite: boolean, overrides?: Options) => Promise<void>}
   */
  declare(args, isSuite, overrides) {
    const given = /** @type {Function | undefined} */ (args.find(arg => typeof arg === "function"));
    const name = (typeof args[0] === "string" && args[0]) || given?.name || "<anonymous>";
    const options = { ...args.find(arg => typeof arg === "object" && arg !== null), ...overrides };
    /** @type {Test} */
    let parent = this; // oxlint-disable-line no-this-alias
    while (this.isDone && parent.parent) parent = parent.parent;
    const child = new Test(parent, { name, options, body: given ?? (() => {}), isSuite }, this.onDone);
    parent.children.push(child);
    if (this.isDone) child.#end(new Verdict("test could not be started because its parent finished"));
    else if (isSuite && !child.skip) child.#build();
    parent.#startChildren();
    // The children of a suite start only when its function has ended, so that must not wait for them.
    return parent.isSuite ? Promise.resolve() : child.done;
  }

  /** @type {(kind: HookKind, body: unknown, limits?: Limits) => void} */
  addHook(kind, body, limits) {
    if (typeof body !== "function") throw invalidArgType("fn", "function", body);
    checkLimits(limits ?? {});
    const hook = { body, timeout: limits?.timeout, signal: limits?.signal };
    this.hooks[kind].push(hook);
    if (kind === "before" && !this.isSuite) this.#runOnce(hook).catch(error => this.fail(error));
  }

  /** @param {unknown} error */
  fail(error) { this.failure ??= { error }; }

  /**
   * Fails the test, and stops waiting for its function or hook.
   * @param {unknown} error
   */
  interrupt(error) {
    this.fail(error);
    this.#abort();
    for (const stop of this.#stoppers) stop(error);
  }

  /**
   * Ends the children that are unfinished, without their hooks.
   * @param {string} reason
   */
  cancelChildren(reason) {
    this.#started = this.children.length;
    for (const child of this.children) if (!child.isDone) child.#end(new Verdict(reason, "cancelled"), reason);
  }

  /** Lets the children run. Those of the root wait until the script has declared them and their hooks. */
  async open() {
    if (!this.parent) await afterPromiseJobs();
    this.#mayStartChildren = true;
    this.#startChildren();
  }

  /** Runs the hooks after that have not run yet. */
  runAfterHooks() {
    const hooks = this.hooks.after.splice(0);
    return this.#attempt(async () => {
      // If all tests are skipped, none has waited for the hooks before, whose work these may undo.
      if (!this.parent) await Promise.allSettled(this.hooks.before.map(hook => hook.outcome));
      await this.#runHooks(hooks);
    });
  }

  #abort() {
    this.#isAborted = true;
    this.#controller?.abort();
  }

  #build() {
    this.#built = this.#attempt(() => this.#within({}, () => this.body.call(this.context, this.context)));
  }

  #startChildren() {
    while (this.#mayStartChildren && this.#running < this.concurrency && this.#started < this.children.length) {
      const child = this.children[this.#started++];
      if (child.isDone) continue;
      this.#running++;
      void child.done.then(() => {
        this.#running--;
        this.#startChildren();
      });
      void child.#run(this);
    }
    if (!this.#mayStartChildren || !this.isIdle) return;
    this.#whenChildrenAreDone();
    // The root's hooks may close what keeps the script running, so they cannot wait for its end.
    if (!this.parent) void afterPromiseJobs().then(() => (this.isIdle ? this.runAfterHooks() : undefined));
  }

  /**
   * Runs work as a part of this test, until it ends, passes a limit or is interrupted.
   * @type {(limits: Limits, work: () => unknown) => Promise<void>}
   */
  async #within({ timeout, signal }, work) {
    /** @type {(() => void)[]} */
    const undo = [];
    const cancel = (/** @type {unknown} */ reason) => this.interrupt(new Verdict(String(reason), "cancelled"));
    try {
      await new Promise((resolve, reject) => {
        if (this.isDone) return reject(this.failure?.error);
        this.#stoppers.add(reject);
        undo.push(() => this.#stoppers.delete(reject));
        if (signal?.aborted) return cancel("the test was aborted");
        undo.push(onAbort(signal, () => cancel("the test was aborted")));
        if (typeof timeout === "number" && timeout < Infinity) {
          const timer = setTimeout(cancel, timeout, `test timed out after ${timeout}ms`);
          timer.unref();
          undo.push(() => clearTimeout(timer));
        }
        Promise.resolve(current.run(this, work)).then(resolve, reject);
      });
    } finally {
      for (const step of undo) step();
    }
  }

  /** @param {() => unknown} step */
  async #attempt(step) {
    try {
      await step();
    } catch (error) {
      this.fail(error);
    }
  }

  /** @param {Hook} hook */
  #runHook(hook) { return this.#within(hook, () => invoke(hook.body, this.context)); }

  /** @param {Hook} hook */
  #runOnce(hook) { return (hook.outcome ??= this.#runHook(hook)); }

  /** @param {Hook[]} hooks */
  async #runHooks(hooks) {
    for (const hook of hooks) await this.#runHook(hook);
  }

  /** @param {Test} parent */
  async #run(parent) {
    this.startedAt = native.now();
    if (this.skip) return this.#end();
    await this.#attempt(async () => {
      for (const hook of parent.hooks.before) await parent.#runOnce(hook);
      await (this.isSuite ? this.#runSuite() : this.#runTest(parent));
    });
    if (!this.isSuite && !this.skip) {
      await this.#attempt(() => this.#runHooks([...parent.hooks.afterEach, ...parent.inheritedAfterEach]));
    }
    this.#mayStartChildren = false;
    await this.runAfterHooks();
    this.#end();
  }

  async #runSuite() {
    await Promise.resolve(this.#built);
    for (const hook of this.hooks.before) await this.#runOnce(hook);
    if (this.failure) return;
    await this.#within(this.limits, () => new Promise(resolve => {
      this.#whenChildrenAreDone = () => resolve(undefined);
      void this.open();
    }));
  }

  /** @param {Test} parent */
  async #runTest(parent) {
    if (parent.hooks.beforeEach.length > 0) await this.#runHooks(parent.hooks.beforeEach);
    void this.open();
    await this.#within(this.limits, () => invoke(this.body, this.context));
    // In Node, whether a subtest that was not awaited ends in time depends on a count of promise jobs.
    if (!this.isIdle) await afterPromiseJobs();
    for (const check of this.checks) check();
  }

  /** @type {(error?: Error, reason?: string) => void} */
  #end(error, reason = "test did not finish before its parent and was cancelled") {
    if (this.isDone) return;
    if (error) this.interrupt(error);
    this.cancelChildren(reason);
    const failed = this.children.filter(child => child.counts).length;
    if (failed > 0) this.fail(new Verdict(`${failed} of its subtests failed`, "inherited"));
    try {
      for (const cleanup of this.cleanups) cleanup();
    } catch (thrown) {
      this.fail(thrown);
    }
    if (this.startedAt !== undefined) this.duration = native.now() - this.startedAt;
    this.isDone = true;
    this.#abort();
    this.onDone(this);
    this.#whenDone();
  }
}

module.exports = { Test, current };
