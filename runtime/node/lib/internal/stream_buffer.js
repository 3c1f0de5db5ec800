// The chunks that a readable stream holds.

const { Buffer } = require("buffer");

/** @param {Streams.ReadableState} state */
function dropFirst(state) {
  const { buffer } = state;
  buffer[state.bufferIndex++] = null;
  // Moving the rest down at each read would take quadratic time.
  if (state.bufferIndex * 2 < buffer.length) return;
  state.buffer = state.bufferIndex === buffer.length ? [] : buffer.slice(state.bufferIndex);
  state.bufferIndex = 0;
}

/** @type {(state: Streams.ReadableState, chunk: Streams.Chunk, atFront: boolean) => void} */
function store(state, chunk, atFront) {
  state.length += state.objectMode ? 1 : chunk.length;
  if (!atFront) state.buffer.push(chunk);
  else if (state.bufferIndex > 0) state.buffer[--state.bufferIndex] = chunk;
  else state.buffer.unshift(chunk);
}

/**
 * Says how much read gives when it is asked for size, which is NaN if the script has not said.
 * @type {(state: Streams.ReadableState, size: number) => number}
 */
function available(state, size) {
  if (size <= 0 || (state.length === 0 && state.ended)) return 0;
  if (state.objectMode) return 1;
  if (size !== size) return state.flowing && state.length > 0 ? state.buffer[state.bufferIndex].length : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

/**
 * Removes one object, or size bytes or characters, which must be there.
 * @type {(state: Streams.ReadableState, size: number) => Streams.Chunk}
 */
function take(state, size) {
  state.length -= size;
  const first = state.buffer[state.bufferIndex];
  if (state.objectMode || first.length === size) {
    dropFirst(state);
    return first;
  }
  const pieces = [];
  for (let left = size; left > 0;) {
    const chunk = state.buffer[state.bufferIndex];
    pieces.push(chunk.length <= left ? chunk : chunk.slice(0, left));
    if (chunk.length <= left) dropFirst(state);
    else state.buffer[state.bufferIndex] = chunk.slice(left);
    left -= chunk.length;
  }
  return pieces.length === 1 ? pieces[0] : state.decoder ? pieces.join("") : Buffer.concat(pieces);
}

module.exports = { store, available, take };
