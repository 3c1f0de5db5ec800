const { Buffer } = require("buffer");

/** @typedef {AsyncIterable<string | Uint8Array>} Source */

/** @param {Source} stream */
async function blob(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return new (require("internal/blob").Blob)(chunks);
}

/** @param {Source} stream */
const arrayBuffer = async stream => (await blob(stream)).arrayBuffer();

/** @param {Source} stream */
async function text(stream) {
  const decoder = new TextDecoder(), pieces = [];
  for await (const chunk of stream) {
    pieces.push(typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return pieces.join("") + decoder.decode();
}

module.exports = {
  blob, arrayBuffer, text,
  /** @param {Source} stream */
  json: async stream => JSON.parse(await text(stream)),
  /** @param {Source} stream */
  buffer: async stream => Buffer.from(await arrayBuffer(stream)),
};
