// Packages such as lru-cache import this module unconditionally. Channels have no stores, which need async_hooks.

/** @typedef {(message: unknown, name: string | symbol) => void} Subscriber */
/** @typedef {{result?: unknown, error?: unknown}} Trace */

class Channel {
  /** @type {Subscriber[]} */
  #subscribers = [];

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    if (typeof subscriber !== "function") throw wrongType("subscription", "function");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    this.#subscribers = this.#subscribers.filter((_, i) => i !== index);
    return index >= 0;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        // The publisher must not see a subscriber's failure.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

/**
 * @param {string} name
 * @param {string} type
 */
function wrongType(name, type) {
  const error = new TypeError(`The "${name}" argument must be of type ${type}`);
  return Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
}

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol") throw wrongType("channel", "string or symbol");
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

const stages = /** @type {const} */ (["start", "end", "asyncStart", "asyncEnd", "error"]);

/** @typedef {typeof stages[number]} Stage */

class TracingChannel {
  /** @param {string | Record<Stage, Channel>} source */
  constructor(source) {
    /** @param {Stage} stage */
    const of = (stage) => (typeof source === "string" ? channel(`tracing:${source}:${stage}`) : source[stage]);
    this.start = of("start");
    this.end = of("end");
    this.asyncStart = of("asyncStart");
    this.asyncEnd = of("asyncEnd");
    this.error = of("error");
  }

  get hasSubscribers() {
    return stages.some((stage) => this[stage].hasSubscribers);
  }

  /** @param {Partial<Record<Stage, Subscriber>>} subscribers */
  subscribe(subscribers) {
    for (const stage of stages) {
      const subscriber = subscribers[stage];
      if (subscriber) this[stage].subscribe(subscriber);
    }
  }

  /** @param {Partial<Record<Stage, Subscriber>>} subscribers */
  unsubscribe(subscribers) {
    const removed = stages.map((stage) => {
      const subscriber = subscribers[stage];
      return !subscriber || this[stage].unsubscribe(subscriber);
    });
    return !removed.includes(false);
  }

  /**
   * @param {Trace} trace
   * @param {() => unknown} work
   */
  #around(trace, work) {
    this.start.publish(trace);
    try {
      return work();
    } catch (error) {
      this.error.publish(Object.assign(trace, { error }));
      throw error;
    } finally {
      this.end.publish(trace);
    }
  }

  /**
   * @param {Function} traced
   * @param {Trace} trace
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   */
  traceSync(traced, trace = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(traced, receiver, args);
    return this.#around(trace, () => {
      trace.result = Reflect.apply(traced, receiver, args);
      return trace.result;
    });
  }

  /**
   * @param {Function} traced
   * @param {Trace} trace
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   */
  tracePromise(traced, trace = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(traced, receiver, args);
    const settled = () => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    return this.#around(trace, () =>
      Promise.resolve(Reflect.apply(traced, receiver, args)).then(
        (result) => {
          trace.result = result;
          settled();
          return result;
        },
        (error) => {
          this.error.publish(Object.assign(trace, { error }));
          settled();
          throw error;
        },
      ),
    );
  }
}

module.exports = {
  Channel,
  channel,
  /** @param {string | symbol} name */
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  /** @type {(name: string | symbol, subscriber: Subscriber) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @type {(name: string | symbol, subscriber: Subscriber) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  /** @param {string | Record<Stage, Channel>} source */
  tracingChannel: (source) => new TracingChannel(source),
};
