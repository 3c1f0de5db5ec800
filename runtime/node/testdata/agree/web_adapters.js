const { Duplex, Readable, Writable } = require("node:stream");
const { pipeline } = require("node:stream/promises");

const log = console.log, turn = () => new Promise(resolve => setImmediate(resolve));
const outcome = promise => promise.then(value => value ?? "ok", error => `${error.name}: ${error.message}`);
const bytes = text => new TextEncoder().encode(text);

function* pieces(failure) {
  yield* [bytes("ab"), bytes("cd")];
  if (failure) throw failure;
}

function nodeSink(failure) {
  const sink = new Writable({
    highWaterMark: 1,
    write: (chunk, _, done) => setImmediate(() => done(failure ?? void sink.got.push(`${chunk}`))),
  });
  return Object.assign(sink, { got: [] });
}

async function main() {
  let sink = nodeSink();
  log(await outcome(pipeline(Readable.fromWeb(ReadableStream.from(pieces())), sink)), sink.got.join(""));
  log(await outcome(pipeline(Readable.fromWeb(ReadableStream.from(pieces(new Error("source")))), nodeSink())));
  sink = nodeSink();
  log(await outcome(pipeline(ReadableStream.from(pieces()), sink)), sink.got.join(""));

  let pulled = 0;
  const endless = Readable.fromWeb(new ReadableStream({
    pull: controller => controller.enqueue(new Uint8Array(++pulled && 1 << 20)),
    cancel: reason => log("canceled", reason.message),
  }));
  endless.on("error", error => log("error", error.message)).read();
  await turn();
  log(pulled < 5);
  endless.destroy(new Error("enough"));
  await turn();

  log(await new Response(Readable.toWeb(Readable.from(pieces(), { objectMode: false }))).text());
  log(await outcome(new Response(Readable.toWeb(Readable.from(pieces(new Error("source"))))).text()));
  const cut = new Readable({ read() { this.destroy(); } }), unwanted = new Readable({ read() {} });
  log(await outcome(new Response(Readable.toWeb(cut)).text()));
  await Readable.toWeb(unwanted).cancel();
  log(unwanted.destroyed);

  sink = nodeSink();
  log(await outcome(ReadableStream.from(pieces()).pipeTo(Writable.toWeb(sink))), sink.got, sink.writableFinished);
  log(await outcome(ReadableStream.from(pieces()).pipeTo(Writable.toWeb(nodeSink(new Error("sink"))))));
  sink = nodeSink();
  log(await outcome(ReadableStream.from(pieces(new Error("source"))).pipeTo(Writable.toWeb(sink))), sink.destroyed);

  const got = [], webSink = write => new WritableStream({ write, close: () => got.push("closed") });
  log(await outcome(pipeline(Readable.from(pieces()), Writable.fromWeb(webSink(chunk => got.push(chunk.length))))), got);
  log(await outcome(pipeline(Readable.from([bytes("a")]), Writable.fromWeb(webSink(() => Promise.reject(new Error("sink")))))));

  const values = [], doubled = new TransformStream({ transform: (value, out) => out.enqueue([value, value]) });
  await pipeline(ReadableStream.from([{ a: 1 }, ""]), doubled, new WritableStream({ write: value => values.push(value) }));
  for (const stage of [new TextDecoderStream(), Duplex.fromWeb(new TransformStream())]) {
    await pipeline(Readable.from([bytes("ab")]), stage, async chunks => {
      for await (const chunk of chunks) values.push(chunk);
    });
  }
  log(values);
}
main();
