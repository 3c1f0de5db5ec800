// Pipelines that end in unusual ways, and those that have web streams among their stages.
const { Readable, Writable, Transform, PassThrough, pipeline: withCallback } = require("stream");
const { pipeline } = require("stream/promises"), consumers = require("stream/consumers");
const readline = require("readline/promises");
const turn = () => new Promise(setImmediate);
const numbers = () => Readable.from(Array.from({ length: 99 }, (_, i) => i));
const webOf = chunk => new ReadableStream({ start: to => (to.enqueue(chunk), to.close()) });
async function collect(...stages) {
  const seen = [];
  await pipeline(...stages, new Writable({ objectMode: true, write: (x, _, done) => (seen.push(x), done()) }));
  return seen;
}
/** Makes an async iterable of what a function says of each chunk, as a generator with a loop would. */
const loop = change => source => {
  const steps = source[Symbol.asyncIterator]();
  return { [Symbol.asyncIterator]: () => ({ async next() {
    const step = await steps.next();
    try {
      return step.done ? step : { value: change(step.value) };
    } catch (error) {
      await steps.return();
      await turn();
      throw error;
    }
  } }) };
};
function terminal(options) {
  const input = new PassThrough(), output = new PassThrough({ encoding: "utf8" });
  return readline.createInterface({ input, output, terminal: true, ...options });
}
function answer(keys, options) {
  const asker = terminal(options), result = asker.question("? ");
  for (const key of keys) asker.input.write(key);
  return result;
}
const cases = {
  webSource: async () => [await collect(webOf({ a: 1 })), await collect(webOf("text")), await collect(webOf(Uint8Array.of(1)))],
  webTransform: () => collect(Readable.from([{ a: 1 }]), new TransformStream({ transform: (x, to) => to.enqueue([x]) })),
  webDestination: () => pipeline(["a", { b: 1 }], new WritableStream({ write: chunk => console.log([chunk]) })),
  webNull: () => collect(webOf(null)),
  composedFailure: () => numbers().compose(loop(() => { throw new Error("mine"); })).toArray(),
  async transformEndsEarly() {
    let reads = 0;
    const source = new Readable({ read() { if (++reads < 9) this.push(Buffer.alloc(20000)); } });
    const first = new Transform({ transform(_chunk, _encoding, done) { this.push(null), done(); } });
    return new Promise(resolve => source.pipe(first).resume().on("end", () => resolve(reads)));
  },
  async listenersAfterSuccess() {
    let last;
    await new Promise(resolve => (last = withCallback(Readable.from(["a"]), source => source, resolve)));
    return last.listenerCount("error");
  },
  signalOfMapper() {
    const controller = new AbortController();
    return numbers().forEach((_, { signal }) => new Promise((_resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      controller.abort(new Error("enough"));
    }), { signal: controller.signal });
  },
  wideChunks: () => consumers.buffer(Readable.from([Uint16Array.of(0x102), new DataView(Uint8Array.of(3).buffer), 4])),
  interrupted: () => answer(["a", "\x03"]),
  endOfInput: () => answer(["\x04"]),
  pastedTab: () => answer(["a\tb\r"], { completer: text => [["apple"], text] }),
  yanked: () => answer([..."ab\x15c\x19\r"]),
  linuxConsoleKey: () => answer(["a\x1b[[Ab\r"]),
};
(async () => {
  for (const [name, run] of Object.entries(cases)) {
    try { console.log(name, await run()); } catch (e) { console.log(name, e.name, e.code, e.message); }
  }
})();
