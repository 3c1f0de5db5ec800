const web = require("node:stream/web");

const log = console.log, turn = () => new Promise(resolve => setImmediate(resolve));
const outcome = promise => promise.then(value => ["ok", value], error => ["failed", error?.code ?? error?.name ?? error]);
async function collect(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

/** A source that counts, and fails or ends after the given count. */
function counter(last, failure, strategy) {
  let count = 0;
  return new ReadableStream({
    pull(controller) {
      if (count < last) controller.enqueue(++count);
      else if (failure) throw failure;
      else controller.close();
    },
    cancel: reason => log("source canceled", reason?.name ?? reason),
  }, strategy ?? { highWaterMark: 0 });
}

const printer = failAt => new WritableStream({
  async write(chunk) {
    await turn();
    if (chunk === failAt) throw "sink failed";
    log("wrote", chunk);
  },
  close: () => log("sink closed"),
  abort: reason => log("sink aborted", reason?.name ?? reason),
});

const cases = {
  async reading() {
    const stream = new ReadableStream({
      start(controller) { log("start", controller.desiredSize); },
      pull(controller) {
        log("pull", controller.desiredSize);
        controller.enqueue(new Uint8Array(3));
      },
      cancel: reason => log("cancel", reason),
    }, new ByteLengthQueuingStrategy({ highWaterMark: 7 }));
    log("made");
    await turn();
    const reader = stream.getReader();
    log(stream.locked, await outcome(stream.cancel()), await reader.read());
    await turn();
    log(await reader.cancel("enough"), await reader.read(), await outcome(reader.closed));
    reader.releaseLock();
    log(stream.locked, await outcome(reader.closed), await outcome(reader.read()));
  },
  async releasing() {
    const stream = new ReadableStream(), reader = stream.getReader(), read = outcome(reader.read());
    reader.releaseLock();
    log(await read, stream.locked);
  },
  async iterating() {
    log(await collect(counter(3)), await outcome(collect(counter(2, "broken"))));
    for await (const chunk of counter(9)) if (chunk === 2) break;
    const kept = counter(3);
    for await (const chunk of kept.values({ preventCancel: true })) if (chunk === 1) break;
    const iterator = kept[Symbol.asyncIterator]();
    log((await Promise.all([1, 2, 3, 4].map(() => iterator.next()))).map(step => [step.value, step.done]), kept.locked);
    log(await collect(ReadableStream.from([1, Promise.resolve(2)])));
    async function* letters() {
      try {
        yield* "abc";
      } finally {
        log("generator ended");
      }
    }
    for await (const letter of ReadableStream.from(letters())) if (letter === "b") break;
  },
  async teeing() {
    log(await Promise.all(counter(3).tee().map(collect)));
    log(await Promise.all(counter(1, "broken").tee().map(branch => outcome(collect(branch)))));
    await Promise.all(counter(9).tee().map((branch, i) => branch.cancel(i)));
    const [left, right] = counter(2).tee();
    log(await Promise.all([left.cancel(), collect(right)]));
  },
  async writing() {
    const writer = printer().getWriter(), sizes = [writer.desiredSize];
    const writes = [1, 2].map(chunk => outcome(writer.write(chunk)));
    sizes.push(writer.desiredSize);
    await writer.ready;
    log(sizes, writer.desiredSize, await Promise.all([...writes, outcome(writer.close())]));
    const failing = printer(2).getWriter();
    log(await Promise.all([failing.write(1), failing.write(2), failing.write(3), failing.close(), failing.closed].map(outcome)));
    const aborted = printer().getWriter();
    await turn();
    log(await Promise.all([aborted.write(1), aborted.write(2), aborted.abort("stop"), aborted.closed].map(outcome)));
    aborted.releaseLock();
    log(await outcome(aborted.write(1)));
  },
  async piping() {
    const source = counter(2), sink = printer();
    log(await outcome(source.pipeTo(sink, { preventClose: true })), source.locked, sink.locked);
    log(await outcome(counter(1).pipeTo(sink)), await outcome(counter(1).pipeTo(sink)));
    log(await outcome(counter(2, "broken").pipeTo(printer())));
    log(await outcome(counter(1, "broken").pipeTo(printer(), { preventAbort: true })));
    log(await outcome(counter(9).pipeTo(printer(2))));
    log(await outcome(counter(9).pipeTo(printer(1), { preventCancel: true })));
    log(await outcome(counter(9).pipeTo(printer(), { signal: AbortSignal.abort(), preventAbort: true })));
    const stopper = new AbortController(), stalled = outcome(new ReadableStream().pipeTo(printer(), stopper));
    await turn();
    stopper.abort("stopped");
    log(await stalled, await outcome(counter(1).pipeTo({})));
  },
  async backPressure() {
    let pulled = 0;
    const source = new ReadableStream({ pull: controller => controller.enqueue(++pulled) });
    source.pipeThrough(new TransformStream()).pipeTo(new WritableStream({ write: () => new Promise(() => {}) }));
    await turn();
    log(pulled);
  },
  async transforming() {
    const through = transformer => outcome(collect(counter(4).pipeThrough(new TransformStream(transformer))));
    log(await through({ start: out => out.enqueue(0), transform: (n, out) => out.enqueue(n * 2), flush: out => out.enqueue(9) }));
    for (const transform of [() => Promise.reject("bad chunk"), (n, out) => (n < 2 ? out.enqueue(n) : out.terminate())]) {
      const result = await through({ transform });
      await turn();
      log(result);
    }
    log(await through({ flush() { throw "bad end"; } }));
    log(await outcome(collect(counter(1, "broken").pipeThrough(new TransformStream()))));
    await counter(9).pipeThrough(new TransformStream()).cancel("unwanted");
    await turn();
  },
  async text() {
    const bytes = (...chunks) => ReadableStream.from(chunks.map(chunk => new Uint8Array(chunk)));
    log(await collect(bytes([0xef, 0xbb], [0xbf, 97, 0xc3], [0xa9, 0xe2]).pipeThrough(new TextDecoderStream())));
    log((await outcome(collect(bytes([0xe2]).pipeThrough(new TextDecoderStream("utf-8", { fatal: true })))))[0]);
    log(await collect(ReadableStream.from(["a\ud83d", "\ude00", "", "\ud83d"]).pipeThrough(new TextEncoderStream())));
  },
  async misuse() {
    for (const run of [
      () => new ReadableStream({ pull: 1 }), () => new ReadableStream({}, { highWaterMark: -1 }),
      () => new ReadableStream({ type: "other" }), () => new ReadableStreamDefaultController(),
      () => new ReadableStream({ start(controller) { [1, 2].forEach(() => controller.close()); } }),
      () => ReadableStream.from(1), () => new CountQueuingStrategy({}), () => counter(1).pipeThrough({}),
    ]) log(await outcome((async () => run())()));
    log(web.ReadableStream === ReadableStream, `${new WritableStream()}`);
  },
};

(async () => {
  for (const [name, run] of Object.entries(cases)) {
    log(`# ${name}`);
    await run();
  }
})();
