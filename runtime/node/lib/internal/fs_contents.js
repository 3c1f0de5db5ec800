// The rarer ways of readFile and writeFile: with a descriptor, with flags that change a file in place, with a file that
// may make its reader or writer wait, and with data that comes in pieces.

const descriptors = require("internal/fs_descriptors");
const system = require("native/files");
const { attempt } = require("internal/system_errors");
const { pathOf, literal } = require("internal/fs_arguments");
const { bytesOf, contentOf, wholeWriteOf } = require("internal/fs_files");
const { abortError, onAbort } = require("internal/abort");

/** @typedef {import("./fs_arguments.js").PathLike | number} Target */
/** @typedef {import("./fs_files.js").FileOptions} Options */

/**
 * The work is written once, as a generator that yields the result of each call and is given its value back.
 * @template Result
 * @typedef {Generator<number | Promise<number>, Result, number>} Steps
 */

/** @typedef {Record<"open" | "read" | "write", (...args: any[]) => number | Promise<number>>} Calls */

/** @type {Calls} */
const now = descriptors;

/** @type {Calls} */
const later = { open: descriptors.openLater, read: descriptors.readLater, write: descriptors.writeLater };

/**
 * @template Result
 * @param {Calls} calls
 * @param {Target} file
 * @param {Options} options
 * @param {(fd: number) => Steps<Result>} work
 * @returns {Steps<Result>}
 */
function* withOpen(calls, file, { flag, mode }, work) {
  if (typeof file === "number") return yield* work(descriptors.descriptorOf(file));
  const fd = yield calls.open(file, flag, mode);
  try {
    return yield* work(fd);
  } finally {
    descriptors.close(fd);
  }
}

/** @type {(calls: Calls, file: Target, options: Options) => Steps<unknown>} */
const reading = (calls, file, options) => withOpen(calls, file, options, function* (fd) {
  // A size can be wrong, as in /proc, so it is only a first guess. Past the limit on one value, allocating throws.
  let bytes = new Uint8Array(Number(Reflect.get(descriptors.fstat(fd), "size")) + 1024), filled = 0;
  for (let count; (count = yield calls.read(fd, bytes, filled)) > 0;) {
    filled += count;
    if (filled < bytes.length) continue;
    const larger = new Uint8Array(2 * filled);
    larger.set(bytes);
    bytes = larger;
  }
  return contentOf(bytes.subarray(0, filled), options.encoding);
});

/** @type {(calls: Calls, file: Target, bytes: Uint8Array, options: Options) => Steps<void>} */
const writing = (calls, file, bytes, options) => withOpen(calls, file, options, function* (fd) {
  let done = 0;
  do done += yield calls.write(fd, bytes, done); while (done < bytes.length);
  if (options.flush) descriptors.fsync(fd);
});

/** @param {Steps<unknown>} steps */
function runNow(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(Number(step.value));
  return step.value;
}

/** @type {(steps: Steps<unknown>, options: Options) => Promise<unknown>} */
async function runLater(steps, { signal }) {
  let step = steps.next(), stopListening = () => {};
  const aborted = new Promise((_, reject) => void (stopListening = onAbort(signal, reject)));
  try {
    while (!step.done) {
      step = await Promise.race([aborted, step.value]).then(count => steps.next(count), error => steps.throw(error));
    }
    return step.value;
  } finally {
    stopListening();
  }
}

/** @typedef {{write(bytes: Uint8Array): unknown, close(): void, discard(): void}} Sink */

/** @type {(file: Target, options: Options) => Promise<Sink>} */
async function descriptorSink(file, { flag, mode, flush }) {
  const fd = typeof file === "number" ? file : await descriptors.openLater(file, flag, mode);
  const discard = () => void (fd === file || descriptors.close(fd));
  return {
    write: bytes => runLater(writing(later, fd, bytes, {}), {}),
    close() {
      try {
        if (flush) descriptors.fsync(fd);
      } finally {
        discard();
      }
    },
    discard,
  };
}

/** @type {(path: string, options: Parameters<typeof system.create>[1]) => Sink} */
function wholeSink(path, options) {
  const writer = attempt(() => system.create(literal(path), options), "open", path);
  return {
    write: bytes => attempt(() => writer.write(bytes), "write"),
    close: () => attempt(() => writer.close(), "close"),
    discard: () => writer.abort(),
  };
}

/**
 * Writes the pieces of an iterable as they come. A file that is replaced keeps its old content unless all of them do.
 * @type {(file: Target, pieces: any, options: Options) => Promise<void>}
 */
async function writePieces(file, pieces, options) {
  const { signal, encoding } = options, whole = wholeWriteOf(file, options, true);
  const checkSignal = () => { if (signal?.aborted) throw abortError(signal); };
  await (signal && new Promise(resolve => void setImmediate(resolve, null))); // the caller's turn to abort
  checkSignal();
  const sink = whole ? wholeSink(pathOf(file), whole) : await descriptorSink(file, options);
  let iterator;
  try {
    iterator = (pieces[Symbol.asyncIterator] ?? pieces[Symbol.iterator]).call(pieces);
    for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
      checkSignal();
      await sink.write(bytesOf(await step.value, encoding));
    }
    checkSignal();
  } catch (error) {
    sink.discard();
    await iterator?.return?.();
    throw error;
  }
  sink.close();
}

module.exports = {
  writePieces,
  /** @type {(file: Target, options: Options) => unknown} */
  read: (file, options) => runNow(reading(now, file, options)),
  /** @type {(file: Target, options: Options) => unknown} */
  readLater: (file, options) => runLater(reading(later, file, options), options),
  /** @type {(file: Target, bytes: Uint8Array, options: Options) => unknown} */
  write: (file, bytes, options) => runNow(writing(now, file, bytes, options)),
  /** @type {(file: Target, bytes: Uint8Array, options: Options) => unknown} */
  writeLater: (file, bytes, options) => runLater(writing(later, file, bytes, options), options),
};
