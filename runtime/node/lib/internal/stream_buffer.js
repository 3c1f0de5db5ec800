// The chunks that a readable stream holds.

const { Buffer } = require("buffer");

/** @type {(state: Streams.ReadableState, chunk: Streams.Chunk, atFront: boolean) => void} */
function store(state, chunk, atFront) {
  state.length += state.objectMode ? 1 : chunk.length;
  if (atFront) state.buffer.unshift(chunk);
  else state.buffer.push(chunk);
}

/**
 * Says how much read gives when it is asked for size, which is NaN if the script has not said.
 * @type {(state: Streams.ReadableState, size: number) => number}
 */
function available(state, size) {
  if (size <= 0 || (state.length === 0 && state.ended)) return 0;
  if (state.objectMode) return 1;
  if (size !== size) return state.flowing && state.length > 0 ? state.buffer[0].length : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

/**
 * Removes one object, or size bytes or characters, which must be there.
 * @type {(state: Streams.ReadableState, size: number) => Streams.Chunk}
 */
function take(state, size) {
  const { buffer } = state;
  state.length -= size;
  if (state.objectMode || buffer[0].length === size) return buffer.shift();
  const pieces = [];
  for (let left = size; left > 0;) {
    const chunk = buffer[0];
    pieces.push(chunk.length <= left ? buffer.shift() : chunk.slice(0, left));
    if (chunk.length > left) buffer[0] = chunk.slice(left);
    left -= chunk.length;
  }
  return pieces.length === 1 ? pieces[0] : state.decoder ? pieces.join("") : Buffer.concat(pieces);
}

module.exports = { store, available, take };
