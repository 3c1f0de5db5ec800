// Our ends of a program's pipes, as streams.

const proc = require("native/proc");
const { Buffer } = require("buffer");
const { Readable, Writable } = require("stream");
const { Waits } = require("internal/event_loop");
const { asBareError } = require("internal/system_errors");

/** What a pipe holds, and the most that native/proc writes at once. */
const pipeSize = 64 << 10;

/** @typedef {(error?: Error | null) => void} Done */

/** One pipe's calls of native/proc. The handle is 0 if the program could not start. */
class Pipe {
  waits = new Waits();
  busy = false;
  /** Called after each read or write. */
  onProgress = () => {};

  /** @param {number} handle @param {number} stream */
  constructor(handle, stream) {
    this.request = { handle, stream };
  }

  /**
   * @param {"read" | "write"} call
   * @param {Uint8Array | undefined} data
   * @param {(error: Error | null, data?: Uint8Array) => void} done
   */
  transfer(call, data, done) {
    /** @type {typeof done} */
    const settle = (error, received) => {
      this.busy = false;
      done(error, received);
      this.onProgress();
    };
    this.busy = true;
    this.waits.start(() => proc[call]({ ...this.request, data }), received => settle(null, received),
      thrown => settle(asBareError(thrown, call)));
  }

  close() {
    proc.closePipe(this.request);
  }
}

/**
 * Adds what scripts use of the socket that Node gives them.
 * @template {object} Stream
 * @param {Stream} stream
 * @param {Pipe} pipe
 */
function withReference(stream, pipe) {
  /** @param {boolean} referenced */
  const setter = referenced => () => {
    pipe.waits.reference(referenced);
    return stream;
  };
  return Object.assign(stream, { ref: setter(true), unref: setter(false) });
}

/** @param {Pipe} pipe */
function outputOf(pipe) {
  const stream = new Readable({
    // Node's sockets hold about this much, so a program whose output nobody reads gets as far as it does there.
    highWaterMark: 3 * pipeSize,
    read() {
      if (!pipe.request.handle) return void this.push(null);
      pipe.transfer("read", undefined, (error, data) => {
        if (error) return void this.destroy(error);
        this.push(data?.length ? Buffer.from(data.buffer, data.byteOffset, data.length) : null);
        if (data?.length) this.read(0); // so that the pipe is busy for as long as there is room
      });
    },
    destroy(error, done) {
      pipe.close();
      done(error);
    },
  });
  stream.read(0);
  return withReference(stream, pipe);
}

/** @param {Pipe} pipe */
function inputOf(pipe) {
  // Node writes what fits in the pipe at once, before even a quick program has ended. Our write comes later, and would
  // often fail where Node's does not.
  let allowance = pipeSize;
  process.nextTick(() => void (allowance = allowance < pipeSize ? allowance : 0));
  /** @param {Uint8Array} bytes @param {Done} done */
  function send(bytes, done) {
    if (!pipe.request.handle) return done();
    allowance -= bytes.length;
    const mayBeUnread = allowance >= 0;
    pipe.transfer("write", bytes.subarray(0, pipeSize), error => {
      if (error) done(mayBeUnread && "code" in error && error.code === "EPIPE" ? null : error);
      else if (bytes.length > pipeSize) send(bytes.subarray(pipeSize), done);
      else done();
    });
  }
  const stream = new Writable({
    write: (chunk, _, done) => send(chunk, done),
    writev: (chunks, done) => send(Buffer.concat(chunks.map(({ chunk }) => chunk)), done),
    destroy(error, done) {
      pipe.close();
      done(error);
    },
  });
  return withReference(stream, pipe);
}

module.exports = { Pipe, outputOf, inputOf };
