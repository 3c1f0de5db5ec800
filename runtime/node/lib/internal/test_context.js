// The objects that node:test passes to the function of a test, a suite or a hook.

const { codedError, invalidArgType, outOfRange } = require("internal/errors");
const { Verdict } = require("internal/test_report");

/** @typedef {InstanceType<typeof import("internal/test_tree").Test>} Test */
/** @typedef {(body: unknown, limits?: import("internal/test_tree").Limits) => void} AddHook */

const assertions = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError match
  notDeepEqual notDeepStrictEqual notEqual notStrictEqual rejects strictEqual throws ok`.split(/\s+/);

class SuiteContext {
  #test;

  /** @param {Test} test */
  constructor(test) { this.#test = test; }

  /** @returns {string} */
  get name() { return this.#test.name; }
  /** @returns {string} */
  get fullName() { return this.#test.fullName; }
  /** @returns {object} */
  get signal() { return this.#test.signal; }
}

class TestContext extends SuiteContext {
  #test;
  /** @type {Record<string, Function> | undefined} */
  #assert;
  /** @type {{reset(): void} | undefined} */
  #mock;
  #hasPlan = false;
  /** The assertions and subtests since the plan was set. */
  #counted = 0;

  /** @param {Test} test */
  constructor(test) {
    super(test);
    this.#test = test;
  }

  /** @returns {unknown} */
  get error() { return this.#test.failure?.error ?? null; }
  /** @returns {boolean} */
  get passed() { return this.#test.failure === undefined; }

  get assert() {
    return (this.#assert ??= Object.fromEntries(assertions.map(name => [name, (/** @type {unknown[]} */ ...args) => {
      this.#counted++;
      return Reflect.get(require("assert"), name)(...args);
    }])));
  }

  get mock() {
    if (this.#mock) return this.#mock;
    const mock = this.#mock = new (require("internal/test_mock").MockTracker)();
    this.#test.cleanups.push(() => mock.reset());
    return mock;
  }

  /** @param {number} count */
  plan(count) {
    if (this.#hasPlan) throw codedError(Error, "ERR_TEST_FAILURE", "cannot set plan more than once");
    if (typeof count !== "number") throw invalidArgType("count", "number", count);
    if (count >>> 0 !== count) throw outOfRange("count", ">= 0 && <= 4294967295", count);
    [this.#hasPlan, this.#counted] = [true, 0];
    this.#test.checks.push(() => {
      if (this.#counted !== count) throw new Verdict(`plan expected ${count} assertions but received ${this.#counted}`);
    });
  }

  /** @type {(...args: unknown[]) => Promise<void>} */
  test(...args) {
    this.#counted++;
    return this.#test.declare(args, false);
  }

  /** @param {unknown} message */
  diagnostic(message) { this.#test.diagnostics.push(String(message)); }
  /** @param {unknown} [reason] */
  skip(reason) { this.#test.skip = reason || true; }
  /** @param {unknown} [reason] */
  todo(reason) { this.#test.todo = reason || true; }
  /** @param {unknown} wanted */
  runOnly(wanted) { if (wanted) this.#test.noteOnly(); }

  /** @type {AddHook} */
  before(body, limits) { this.#test.addHook("before", body, limits); }
  /** @type {AddHook} */
  after(body, limits) { this.#test.addHook("after", body, limits); }
  /** @type {AddHook} */
  beforeEach(body, limits) { this.#test.addHook("beforeEach", body, limits); }
  /** @type {AddHook} */
  afterEach(body, limits) { this.#test.addHook("afterEach", body, limits); }
}

module.exports = { SuiteContext, TestContext };
