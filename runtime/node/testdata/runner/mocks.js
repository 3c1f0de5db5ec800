const { test, mock } = require("node:test");
const log = (...words) => console.log(">", require("util").format(...words).replace(/\s+/g, " "));
const calls = f => f.mock.calls.map(call => [call.arguments, call.result, call.error?.message, call.this, call.target?.name]);
const refusal = work => { try { work(); } catch (error) { log(error.name, error.code); } };

test("functions", () => {
  const add = mock.fn(function sum(a, b) { return a + b; }, (a, b) => a * b, { times: 2 });
  log(add.name, add.length, add(2, 3), add.call("self", 2, 4), add(2, 5), add.mock.callCount(), calls(add));
  add.mock.resetCalls();
  add.mock.mockImplementation(() => "new");
  add.mock.mockImplementationOnce(() => { throw new Error("once"); }, 1);
  log(add());
  refusal(add);
  log(add(), calls(add));
  refusal(() => add.mock.mockImplementationOnce(() => {}, 0));
  const Made = mock.fn(class Point { constructor(x) { this.x = x; } });
  log(new Made(1) instanceof Made, calls(Made), mock.fn()());
  for (const args of [[1], [() => {}, 1], [{ times: 0 }]]) refusal(() => mock.fn(...args));
});

class Counter { #n = 1; get n() { return this.#n; } set n(n) { this.#n = n; } next() { return ++this.#n; } }
const counter = new Counter();
test("methods", t => {
  const next = t.mock.method(counter, "next"), get = t.mock.getter(Counter.prototype, "n", () => 9);
  log(counter.next(), counter.next === next, next.mock.calls[0].this === counter, counter.n, get.mock.callCount());
  get.mock.restore();
  const set = t.mock.setter(counter, "n");
  counter.n = 5;
  log(counter.n, set.mock.calls[0].arguments);
  refusal(() => t.mock.method(counter, "none"));
  refusal(() => t.mock.method(null, "none"));
  t.mock.method(process.stdout, "write", () => true);
});
test("a test's mocks end with it", () => {
  log(counter.next.mock, counter.next());
  mock.method(Math, "random", () => 4);
  log(Math.random());
  mock.restoreAll();
  log(Math.random() < 1);
  mock.reset();
});

test("timers", async t => {
  refusal(() => t.mock.timers.tick(1));
  refusal(() => t.mock.timers.enable({ apis: ["nextTick"] }));
  t.mock.timers.enable({ now: 1000 });
  refusal(() => t.mock.timers.enable());
  setTimeout(word => log(word, Date.now()), 50, "fifty");
  clearTimeout(setTimeout(() => log("never"), 10));
  let count = 0;
  const interval = setInterval(() => log("interval", ++count), 20);
  setImmediate(() => log("immediate"));
  const slept = require("timers/promises").setTimeout(500, "slept");
  t.mock.timers.tick(45);
  log(Date.now(), new Date().toISOString(), new Date(0).getTime(), new Date() instanceof Date);
  clearInterval(interval);
  t.mock.timers.tick(100);
  t.mock.timers.runAll();
  log(await slept, Date.now());
  t.mock.timers.setTime(7);
  log(Date.now());
});
test("timers out of order", t => {
  t.mock.timers.enable();
  const fired = [], timers = Array.from({ length: 40 }, (_, i) => setTimeout(() => fired.push(i), 1 + i * 7 % 10));
  clearTimeout(timers[13]);
  t.mock.timers.tick(10);
  log(fired.join());
});
test("real timers are back", (t, done) => { log(Date.now() > 1e12); setTimeout(done, 1); });
