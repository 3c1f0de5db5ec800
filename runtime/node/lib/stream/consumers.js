const { Buffer } = require("buffer");

/** @typedef {AsyncIterable<string | Uint8Array>} Source */

/** @param {Source} stream */
async function buffer(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk instanceof Uint8Array ? chunk : Buffer.from(chunk));
  return Buffer.concat(chunks);
}

/** @param {Source} stream */
async function text(stream) {
  const decoder = new TextDecoder(), pieces = [];
  for await (const chunk of stream) {
    pieces.push(typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return pieces.join("") + decoder.decode();
}

module.exports = {
  buffer, text,
  /** @param {Source} stream */
  json: async stream => JSON.parse(await text(stream)),
  /** @param {Source} stream */
  arrayBuffer: async stream => new Uint8Array(await buffer(stream)).buffer,
  /** @param {Source} stream */
  blob: async stream => new (require("internal/blob").Blob)([await buffer(stream)]),
};
