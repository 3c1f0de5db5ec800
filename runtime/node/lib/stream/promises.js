const { finished, isStream, isIterable, isWebWritable } = require("internal/stream_finished");

/** @param {unknown[]} stages */
exports.pipeline = (...stages) => new Promise((resolve, reject) => {
  const last = stages.at(-1);
  const isOptions = typeof last === "object" && last !== null && !isStream(last) && !isIterable(last) &&
    !isWebWritable(last) && !("writable" in last);
  if (isOptions) stages.pop();
  const output = require("internal/stream_pipeline")
    .runPipeline(stages, isOptions ? last : {}, (error, value) => (error ? reject(error) : resolve(value)));
  // Nothing else can read what a last function yields, and the pipeline would stall once that had filled a buffer.
  if (typeof (stages.length === 1 ? stages.flat() : stages).at(-1) === "function") Object(output).resume();
});

/**
 * @param {unknown} stream
 * @param {import("../internal/stream_finished").Watching & {cleanup?: boolean}} [options]
 * @returns {Promise<void>}
 */
exports.finished = (stream, options) => new Promise((resolve, reject) => {
  const stop = finished(stream, options ?? {}, error => {
    if (options?.cleanup) stop();
    if (error) reject(error);
    else resolve();
  });
});
