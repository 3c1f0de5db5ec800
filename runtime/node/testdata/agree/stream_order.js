// Seeded programs of random calls on streams. Each prints its events, with a dot for every tick that has passed.
const { Readable, Writable, Transform, PassThrough, finished, pipeline } = require("stream");
require("events").defaultMaxListeners = 0;

function program(seed) {
  let state = seed * 2654435761 % 2 ** 32 || 1;
  const below = n => (state = (state * 48271 + 11) % 2147483647) % n, pick = (...list) => list[below(list.length)];
  const log = [], later = [];
  const show = x => (x instanceof Error ? x.code ?? x.message : x instanceof Buffer ? `<${x}>` : JSON.stringify(x));
  const note = (...parts) => void log.push(parts.join(":"));
  const objectMode = below(3) === 0, chunk = () => pick("a", "bc", "déf", "ghijk");
  const options = () => ({ objectMode, highWaterMark: pick(0, 1, 2, 4, 100), autoDestroy: below(8) > 0,
    construct: below(6) ? undefined : done => soon(() => done(failure())),
    destroy: below(4) ? undefined : (error, done) => soon(() => done(error)) });
  const soon = work => pick(f => f(), f => f(), f => process.nextTick(f), f => later.push(f))(work);
  const failure = () => (below(25) ? undefined : new Error("E" + below(9)));
  const heed = (name, stream, events) => {
    for (const event of events.split(" ")) stream.on(event, x => note(name, event, event.includes("pipe") ? "" : show(x)));
    return stream;
  };
  let left = 1 + below(6);
  const r = heed("r", new Readable({ ...options(), encoding: pick(null, null, objectMode ? null : "utf8"), read() {
    note("_read");
    soon(() => (below(30) ? note("push", this.push(left-- > 0 ? chunk() : null)) : this.destroy(failure())));
  } }), "end close error pause resume");
  const w = heed("w", new Writable({ ...options(),
    write: (data, _, done) => (note("_write", show(data)), soon(() => done(failure()))),
    writev: below(3) ? undefined : (list, done) => (note("_writev", list.length), soon(() => done(failure()))),
    final: below(3) ? undefined : done => (note("_final"), soon(() => done(failure()))),
  }), "drain finish close error pipe unpipe");
  const t = heed("t", below(3) ? new Transform({ ...options(),
    transform: (data, _, done) => soon(() => done(failure(), below(4) ? data : undefined)),
    flush: below(2) ? undefined : done => soon(() => done(failure(), "z")),
  }) : new PassThrough(options()), "drain finish end close error");
  const callback = name => (below(2) ? undefined : error => note(name, show(error)));
  const reading = (name, s) => [
    () => note(name, "read", show(s.read(pick(undefined, undefined, 0, 1, 3)))),
    () => s.on("data", x => note(name, "data", show(x))), () => s.pause(), () => s.resume(),
    () => s.on("readable", () => note(name, "readable", show(s.read()))),
    () => below(3) || s.removeAllListeners("readable"), () => below(3) || s.unshift("u"),
    () => note(name, s.readable, s.readableLength, s.readableFlowing, s.isPaused(), s.readableEnded),
  ];
  const writing = (name, s) => [
    ...Array(4).fill(() => note(name, "write", s.write(chunk(), callback("written")))),
    () => s.end(pick(undefined, "e"), callback("ended")), () => s.cork(), () => s.uncork(),
    () => note(name, s.writable, s.writableLength, s.writableNeedDrain, s.writableFinished),
  ];
  const either = (name, s) => [() => below(3) || s.destroy(pick(undefined, new Error("D"))),
    () => finished(s, error => note(name, "finished", show(error)))];
  const actions = [
    [...reading("r", r), ...either("r", r)], [...writing("w", w), ...either("w", w)],
    [...reading("t", t), ...writing("t", t), ...either("t", t)],
    [() => r.pipe(w), () => r.pipe(t).pipe(w), () => r.unpipe(pick(w, undefined)), ...either("r", r), ...either("w", w)],
    [...either("r", r), ...either("w", w), ...either("t", t), () => {}, () => {}],
  ][seed % 5];
  if (seed % 5 === 4) pipeline(pick([r, w], [r, t, w]), error => note("pipeline", show(error)));
  return new Promise(resolve => {
    let step = 0;
    (function tick() {
      note(".");
      if (step % 4 === 3) later.shift()?.();
      for (let count = step < 12 ? below(3) : 0; count > 0; count--) pick(...actions)();
      if (++step < 90) process.nextTick(tick);
      else resolve(log.join(" ").replace(/[ .]*$/, ""));
    })();
  });
}

(async () => {
  const [first = 1, count = 400] = process.argv.slice(2).map(Number);
  for (let seed = first; seed < first + count; seed++) {
    console.log(seed, await new Promise(resolve => setImmediate(() => resolve(program(seed)))));
  }
})();
