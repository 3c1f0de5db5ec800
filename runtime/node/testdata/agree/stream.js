const stream = require("stream"), { pipeline, finished } = require("stream/promises"), consumers = require("stream/consumers");
const { Readable, Writable, Duplex, Transform, PassThrough } = stream, { inherits, promisify } = require("util");
const sink = (seen, options) => new Writable({ objectMode: true, write(x, _, done) { seen.push(x); setImmediate(done); }, ...options });
const failing = message => new Writable({ objectMode: true, write(_x, _, done) { done(new Error(message)); } });
const count = n => Readable.from(Array.from({ length: n }, (_, i) => i + 1));
const cases = {
  classes: () => [new Duplex() instanceof Writable, new Readable() instanceof Writable, Readable() instanceof stream,
    new PassThrough() instanceof Transform, Transform.name, new Duplex({ readableObjectMode: true }).writableHighWaterMark],
  oldSubclass() {
    function Upper() { Transform.call(this); }
    inherits(Upper, Transform);
    Upper.prototype._transform = (chunk, _, done) => done(null, String(chunk).toUpperCase());
    return consumers.text(new Upper().end("abc"));
  },
  splitCharacter: () => Readable.from([Buffer.of(0xe4, 0xb8), Buffer.of(0x96, 0xe4)], { objectMode: false }).setEncoding("utf8").toArray(),
  wrongChunk: () => new Writable().write(1),
  nullChunk: () => new Writable({ objectMode: true }).write(null),
  wrongEncoding: () => new Writable().write("a", "nope"),
  wrongMark: () => new Readable({ highWaterMark: -1 }),
  noRead: () => new Readable().toArray(),
  noWrite: () => new Writable().write("a"),
  fromString: () => Readable.from("whole").toArray(),
  fromPromises: () => Readable.from([Promise.resolve(1), 2]).toArray(),
  fromNull: () => Readable.from([1, null]).toArray(),
  async breakDestroys() {
    const source = count(9);
    for await (const x of source) if (x === 2) break;
    return [source.destroyed, source.readableAborted];
  },
  async breakKeeps() {
    const source = count(4);
    for await (const x of source.iterator({ destroyOnReturn: false })) if (x === 2) break;
    return source.toArray();
  },
  overlappingNext() {
    const steps = count(2)[Symbol.asyncIterator]();
    return Promise.all([steps.next(), steps.next(), steps.next(), steps.next()]);
  },
  cutOff() {
    const source = new Readable({ read() {} });
    setImmediate(() => source.destroy());
    return consumers.buffer(source);
  },
  async generators() {
    const seen = [];
    await pipeline(async function* () { yield 1; yield 2; }, async function* (source) { for await (const x of source) yield x * 2; }, sink(seen));
    return seen;
  },
  result: () => pipeline([1, 2, 3], async source => { let sum = 0; for await (const x of source) sum += x; return sum; }),
  async generatorIsClosed() {
    let closed = false;
    const endless = async function* () { try { for (;;) yield 1; } finally { closed = true; } };
    const error = await pipeline(Readable.from(endless()), failing("full")).catch(e => e.message);
    await new Promise(setImmediate);
    return [error, closed];
  },
  sourceThrows: () => pipeline(async function* () { yield 1; throw new Error("broken"); }, sink([])),
  middleThrows: () => pipeline(count(3), async function* (s) { for await (const x of s) throw new Error("at " + x); }, sink([])),
  sinkFails: () => pipeline(async function* () { for (;;) yield 1; }, failing("full")),
  async keptOpen() {
    const seen = [], to = sink(seen);
    for (let i = 0; i < 2; i++) await pipeline(count(1), to, { end: false });
    await finished(to.end());
    return seen.length;
  },
  async toStdout() { for (const word of ["a\n", "b\n"]) await pipeline(Readable.from([word]), process.stdout, { end: false }); },
  aborted() {
    const controller = new AbortController();
    setImmediate(() => controller.abort());
    return pipeline(new Readable({ read() {} }), sink([]), { signal: controller.signal });
  },
  abortedBefore: () => finished(new PassThrough(), { signal: AbortSignal.abort() }),
  signalOption: () => new PassThrough({ signal: AbortSignal.abort() }).toArray(),
  tooFew: () => pipeline(count(1)),
  list: () => promisify(stream.pipeline)([count(2), new PassThrough({ objectMode: true }), sink([])]),
  async backPressure() {
    let made = 0, most = 0, taken = 0;
    const source = new Readable({ objectMode: true, highWaterMark: 2, read() { this.push(made++ < 200 ? made : null); } });
    await pipeline(source, sink({ push: () => (most = Math.max(most, made - ++taken)) }, { highWaterMark: 2 }));
    return [taken, most];
  },
  operators: () => count(9).filter(x => x % 2).map(async x => x * 10).drop(1).flatMap(x => [x, -x]).take(5).toArray(),
  searches: async () => [await count(4).some(x => x > 3), await count(4).every(x => x > 3), await count(4).find(x => x > 1),
    await count(4).reduce((a, b) => a + b), await count(0).reduce((a, b) => a + b, 7), await count(2).forEach(() => {})],
  emptyReduce: () => count(0).reduce(() => {}),
  mapperThrows: () => count(3).map(x => { if (x === 2) throw new Error("two"); return x; }).toArray(),
  async concurrency() {
    let running = 0, most = 0;
    const slow = async x => { most = Math.max(most, ++running); await new Promise(setImmediate); running--; return x; };
    return [await count(9).map(slow, { concurrency: 3 }).toArray(), most];
  },
  compose: () => count(3).compose(async function* (s) { for await (const x of s) yield x + 1; }).toArray(),
  composeBoth: () => consumers.text(stream.compose(new PassThrough(), async function* (s) { for await (const x of s) yield x + "!"; }).end("hi")),
  composeFails: () => stream.compose(count(2), async function* () { throw new Error("inner"); }).toArray(),
  async duplexFrom() {
    const seen = [], duplex = Duplex.from({ readable: count(2), writable: sink(seen) });
    await finished(duplex.end("x"), { readable: false });
    return [seen, await duplex.toArray(), await Duplex.from(Promise.resolve("p")).toArray()];
  },
  pair() {
    const [a, b] = stream.duplexPair();
    a.end("over");
    return consumers.text(b);
  },
  oldStream() {
    const old = new stream.Stream();
    setImmediate(() => (old.emit("data", "a"), old.emit("end")));
    return Promise.all([consumers.text(new Readable().wrap(old)), consumers.text(old.pipe(new PassThrough()))]);
  },
  consumers: async () => [await consumers.json(Readable.from(['{"a"', ":1}"])), await consumers.arrayBuffer(Readable.from(["ab"]))],
};
(async () => {
  for (const [name, run] of Object.entries(cases)) {
    try { console.log(name, await run()); } catch (e) { console.log(name, e.name, e.code, e.message); }
  }
})();
