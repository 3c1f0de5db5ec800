// https://streams.spec.whatwg.org/#ts, and the streams of https://encoding.spec.whatwg.org/#api

const { invalidArgType, invalidArgValue } = require("internal/errors");
const { core, ignore, invalidState, Condition, methodOf, promiseOf } = require("internal/web_queue");
const { ReadableStream } = require("internal/web_readable");
const { WritableStream } = require("internal/web_writable");
const { checkInternal, defineInterface, internal } = require("internal/webidl");
const native = require("native/buffer");
const { intrinsic } = require("native/util");

/** @typedef {import("./web_queue").Strategy} Strategy */
/**
 * @typedef {object} Transformer
 * @property {(controller: TransformStreamDefaultController) => unknown} [start]
 * @property {(chunk: unknown, controller: TransformStreamDefaultController) => unknown} [transform]
 * @property {(controller: TransformStreamDefaultController) => unknown} [flush]
 * @property {(reason: unknown) => unknown} [cancel]
 */

/** The two sides of a TransformStream. */
class Sides {
  /** It is pending while the readable side wants no chunk. */
  #demand = new Condition();
  /** @type {Promise<unknown> | undefined} Only the first of flush and cancel is run. */
  #finishing;

  /** @param {Transformer} transformer @param {Strategy} [writing] @param {Strategy} [reading] */
  constructor(transformer, writing, reading) {
    if (Object(transformer) !== transformer) throw invalidArgType("transformer", "object", transformer);
    for (const name of ["readableType", "writableType"]) {
      const type = Reflect.get(transformer, name);
      if (type !== undefined) throw invalidArgValue(`transformer.${name}`, type);
    }
    const [start, transform, flush, cancel] =
      ["start", "transform", "flush", "cancel"].map(name => methodOf(transformer, "transformer", name));
    const controller = new TransformStreamDefaultController(internal, this), started = Promise.withResolvers();
    this.writable = new WritableStream({
      start: () => started.promise,
      write: async chunk => {
        if (this.#demand.pending) await this.#demand.promise;
        if (this.writable[core].state === "erroring") throw this.writable[core].error;
        await this.#guard(() => (transform ? transform(chunk, controller) : this.enqueue(chunk)));
      },
      close: () => (this.#finishing ??= this.#guard(() => flush?.(controller)).then(() => {
        if (this.source.state === "errored") throw this.source.error;
        if (this.source.isOpen) this.source.close();
      })),
      abort: reason => (this.#finishing ??= this.#guard(() => cancel?.(reason)).then(() => this.source.fail(reason))),
    }, writing);
    this.readable = new ReadableStream({
      start: () => started.promise,
      pull: () => this.#demand.resolve(),
      cancel: reason => (this.#finishing ??= this.#guard(() => cancel?.(reason)).then(() => this.failWriting(reason))),
    }, { highWaterMark: reading?.highWaterMark ?? 0, size: reading?.size });
    this.source = this.readable[core];
    started.promise.catch(ignore);
    started.resolve(start?.(controller));
  }

  /** @param {() => unknown} work whose failure fails both sides @returns {Promise<unknown>} */
  #guard(work) {
    return promiseOf(work).catch(error => {
      this.fail(error);
      throw error;
    });
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.source.isOpen) throw invalidState("Unable to enqueue");
    this.source.enqueue(chunk);
    if (!this.source.wantsChunk && !this.#demand.pending) this.#demand = new Condition();
  }

  /** @param {unknown} error */
  failWriting(error) {
    this.writable[core].fail(error);
    this.#demand.resolve();
  }

  /** @param {unknown} error */
  fail(error) {
    this.source.fail(error);
    this.failWriting(error);
  }
}

class TransformStreamDefaultController {
  #sides;

  /** @param {unknown} key @param {Sides} sides */
  constructor(key, sides) {
    checkInternal(key);
    this.#sides = sides;
  }

  /** @returns {number | null} */
  get desiredSize() { return this.#sides.source.desiredSize; }
  /** @param {unknown} [chunk] */
  enqueue(chunk) { this.#sides.enqueue(chunk); }
  /** @param {unknown} [error] */
  error(error) { this.#sides.fail(error); }

  terminate() {
    if (this.#sides.source.isOpen) this.#sides.source.close();
    this.#sides.failWriting(invalidState("TransformStream has been terminated"));
  }
}
defineInterface(TransformStreamDefaultController);

class TransformStream {
  #sides;

  /** @param {Transformer} [transformer] @param {Strategy} [writableStrategy] @param {Strategy} [readableStrategy] */
  constructor(transformer = {}, writableStrategy, readableStrategy) {
    this.#sides = new Sides(transformer, writableStrategy, readableStrategy);
  }

  get readable() { return this.#sides.readable; }
  get writable() { return this.#sides.writable; }
}
defineInterface(TransformStream, ["readable", "writable"]);

class TextDecoderStream extends TransformStream {
  #decoder;

  /** @param {string} [encoding] @param {{fatal?: boolean, ignoreBOM?: boolean}} [options] */
  constructor(encoding, options) {
    const decoder = new (Object(intrinsic("TextDecoder")))(encoding, options);
    /** @param {string} text @param {TransformStreamDefaultController} controller */
    const pass = (text, controller) => text && controller.enqueue(text);
    super({
      transform: (chunk, controller) => pass(decoder.decode(chunk, { stream: true }), controller),
      flush: controller => pass(decoder.decode(), controller),
    });
    this.#decoder = decoder;
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
}
defineInterface(TextDecoderStream);

class TextEncoderStream extends TransformStream {
  constructor() {
    let leadingSurrogate = "";
    /** @param {string} text @param {TransformStreamDefaultController} controller */
    const pass = (text, controller) => text && controller.enqueue(new Uint8Array(native.encode(text, "utf8")));
    super({
      transform(chunk, controller) {
        const text = `${leadingSurrogate}${chunk}`, last = text.slice(-1);
        leadingSurrogate = last >= "\ud800" && last <= "\udbff" ? last : "";
        pass(leadingSurrogate ? text.slice(0, -1) : text, controller);
      },
      flush: controller => pass(leadingSurrogate, controller),
    });
  }

  get encoding() { return "utf-8"; }
}
defineInterface(TextEncoderStream);

module.exports = { TransformStream, TransformStreamDefaultController, TextDecoderStream, TextEncoderStream };
