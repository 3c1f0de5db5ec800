const { newQueue } = require("native/iteration");

/**
 * Turns pushed values into an async iterator. Values that came before an end or a failure are still delivered.
 * @param {() => void} release is called once, when no more values are wanted
 * @param {(count: number) => void} [onBacklog] is told how many values wait, after some have come or the last has gone
 * @param {number} [low] It is also told when fewer than this many are left.
 */
exports.asyncQueue = (release, onBacklog, low = 1) => {
  /** @type {((result: Promise<IteratorResult<unknown>>) => void)[]} */
  const waiting = [];
  /** @type {unknown[]} */
  const failures = [];
  let ended = false;
  const { next, add, size } = newQueue(whenEmpty, () => onBacklog?.(size()), low);

  /** @returns {Promise<IteratorResult<unknown>>} */
  function whenEmpty() {
    if (failures.length > 0) return Promise.reject(failures.pop());
    if (ended) return Promise.resolve({ value: undefined, done: true });
    return new Promise(resolve => void waiting.push(resolve));
  }

  function end() {
    if (!ended) release();
    ended = true;
    for (const resolve of waiting.splice(0)) resolve(next());
  }

  /** @param {unknown} error */
  function fail(error) {
    failures.push(error);
    end();
  }

  /** @param {unknown[]} values */
  function pushAll(values) {
    add(values);
    while (waiting.length > 0 && size() > 0) waiting.shift()?.(next());
    onBacklog?.(size());
  }

  const iterator = {
    next,
    return() {
      end();
      return Promise.resolve({ value: undefined, done: true });
    },
    throw: fail,
    [Symbol.asyncIterator]() { return this; },
  };
  return { push: (/** @type {unknown} */ value) => pushAll([value]), pushAll, fail, end, iterator };
};
