// https://streams.spec.whatwg.org/#readable-stream-pipe-to

const { checkSignal } = require("internal/abort");
const { optionsOf } = require("internal/errors");
const { ignore, invalidState } = require("internal/web_queue");
const { sinkOf } = require("internal/web_writable");

/**
 * @typedef {object} PipeOptions
 * @property {boolean} [preventAbort]
 * @property {boolean} [preventCancel]
 * @property {boolean} [preventClose]
 * @property {import("./abort").Signal} [signal]
 */

/**
 * Throws at once for a bad argument.
 * @param {InstanceType<typeof import("./web_source").Source>} source
 * @param {unknown} destination
 * @param {PipeOptions} [options]
 * @returns {Promise<void>}
 */
exports.pipe = (source, destination, options) => {
  const sink = sinkOf("destination", destination);
  const { preventAbort, preventCancel, preventClose, signal } = optionsOf(options);
  if (signal !== undefined) checkSignal("options.signal", signal);
  if (source.lock) throw invalidState("The ReadableStream is locked");
  if (sink.lock) throw invalidState("The WritableStream is locked");
  const sourceClosed = source.acquire().promise, lock = sink.acquire();
  source.disturbed = true;
  /** @type {PromiseWithResolvers<void>} */
  const outcome = Promise.withResolvers();
  let stopping = false, lastWrite = Promise.resolve(), stopListening = ignore;

  /**
   * Only the first reason to stop counts. What has been read is still written.
   * @param {() => unknown} action
   * @param {unknown[]} failure the error, if there is one
   */
  async function stop(action, ...failure) {
    if (stopping) return;
    stopping = true;
    try {
      for (let awaited; sink.isOpen && awaited !== lastWrite;) await (awaited = lastWrite);
      await action();
    } catch (error) {
      failure = [error];
    }
    stopListening();
    sink.release();
    source.release();
    if (failure.length > 0) outcome.reject(failure[0]);
    else outcome.resolve();
  }

  /** @param {unknown} error */
  const abortSink = error => !preventAbort && sink.abort(error);
  /** @param {unknown} error */
  const cancelSource = error => !preventCancel && source.state === "readable" && source.cancel(error);
  /** @param {unknown} error */
  const sinkFailed = error => stop(() => cancelSource(error), error);
  const endBoth = () => Promise.all([abortSink(signal?.reason), cancelSource(signal?.reason)]);
  const onAbort = () => void stop(endBoth, signal?.reason);

  async function closeSink() {
    if (sink.state === "errored") throw sink.error;
    if (!preventClose && !sink.closing) await sink.close();
  }

  async function copy() {
    while (!stopping) {
      if (source.state !== "closed") await lock.ready.promise;
      if (stopping) return;
      const { done, value } = await source.read();
      if (done) void stop(closeSink);
      else if (sink.lock === lock) lastWrite = sink.write(value).catch(ignore);
    }
  }

  if (signal?.aborted) onAbort();
  else if (signal) stopListening = require("internal/event_target").listenForAbort(signal, onAbort);
  // These two hear of every failure that copy and the writes meet.
  sourceClosed.catch(error => stop(() => abortSink(error), error));
  lock.closed.promise.catch(sinkFailed);
  if (sink.closing && source.state === "readable") {
    void sinkFailed(invalidState("Destination WritableStream is closed"));
  }
  copy().catch(ignore);
  return outcome.promise;
};
