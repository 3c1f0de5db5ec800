// The order of hooks and tests. Only lines that begin with > are compared.
const { test, describe, it, before, after, beforeEach, afterEach } = require("node:test");
const { setTimeout: sleep } = require("timers/promises");
const log = (...words) => console.log(">", ...words);
const note = label => context => log(label, context.name);

before(note("root before"));
after(note("root after"));
beforeEach(note("root beforeEach"));
afterEach(note("root afterEach"));
log("hooks are added");

test("first", async t => {
  log("first", t.fullName, t.signal.aborted);
  t.before(note("first before"));
  t.beforeEach(note("first beforeEach"));
  t.afterEach(note("first afterEach"));
  t.after(note("first after"));
  log("awaited", await t.test("child", async child => {
    log(child.fullName);
    child.after(note("child after"));
    await child.test("grandchild", note("runs"));
  }));
  await t.test("second child", note("runs"));
  await test("found by its context", inner => log(inner.fullName));
  log("first ends");
});
log("first is declared");

describe("outer", suite => {
  log("outer body", suite.name);
  it("one", note("runs"));
  before(note("outer before 1"));
  before(async () => { await sleep(2); log("outer before 2"); });
  after(note("outer after 1"));
  after((_, done) => { log("outer after 2"); setTimeout(done, 1); });
  beforeEach(note("outer beforeEach"));
  afterEach(note("outer afterEach"));
  describe("inner", async () => {
    log("inner body");
    before(note("inner before"));
    after(note("inner after"));
    beforeEach(note("inner beforeEach"));
    afterEach(note("inner afterEach"));
    it("two", t => log(t.fullName));
    await sleep(1);
    it("three", (t, done) => setTimeout(() => { log(t.fullName); done(); }, 1));
  });
  it.skip("skipped", note("never"));
  it("skipped by option", { skip: "why" }, note("never"));
  it.todo("to do", t => { log("runs", t.name); throw new Error("does not count"); });
  it.only("only, which needs a flag", note("runs"));
  it("skips itself", t => { t.skip(); log("goes on"); });
  it("no function");
  describe.skip("skipped suite", () => log("never"));
  describe("empty", () => { before(note("empty before")); after(note("empty after")); });
});
log("outer is declared");

describe("together", { concurrency: 2 }, () => {
  let release;
  it("a", async () => { log("a starts"); await new Promise(resolve => { release = resolve; }); await sleep(1); log("a ends"); });
  it("b", async () => { log("b starts"); await sleep(1); log("b ends"); });
  it("c", () => { log("c runs"); release(); });
});
test(function named(t) { log(t.name, this === t); });
test({ timeout: 60000 }, t => log(t.name));
test("planned", async t => {
  t.plan(3);
  t.assert.ok(true);
  t.assert.deepStrictEqual([1], [1]);
  await t.test("counts too", () => {});
});
test("not awaited", t => { t.test("at once", note("runs")); log("after the call"); return sleep(5); });
test("last", t => { t.signal.addEventListener("abort", () => log("aborted at its end")); });
Promise.resolve().then(() => log("a promise job"));
process.on("exit", code => log("exit"));
log("the file ends");
