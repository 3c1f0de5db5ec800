const yielded = require("native/yielded");

/**
 * Turns pushed values into an async iterator. Values that came before an end or a failure are still delivered.
 * @param {() => void} release is called once, when no more values are wanted
 * @param {(count: number) => void} [onBacklog] is told how many values wait, after some have come or the last has gone
 * @param {number} [low] It is also told when fewer than this many are left.
 */
exports.asyncQueue = (release, onBacklog, low = 1) => {
  /** @type {unknown[]} Only those from the index first up to size are still to be taken. */
  let values = [];
  let first = 0, size = 0;
  /** @type {((result: Promise<IteratorResult<unknown>>) => void)[]} */
  const waiting = [];
  /** @type {unknown[]} */
  const failures = [];
  let ended = false;

  /** @returns {Promise<IteratorResult<unknown>>} */
  function next() {
    if (first + low < size) return yielded(values[first++]);
    if (first < size) {
      const value = values[first++];
      onBacklog?.(size - first);
      return yielded(value);
    }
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

  /** @param {unknown[]} more The queue may keep this array. */
  function pushAll(more) {
    if (first === size) [values, first] = [more, 0];
    else if (first * 2 > size) [values, first] = [values.slice(first).concat(more), 0];
    else for (const value of more) values.push(value);
    size = values.length;
    while (waiting.length > 0 && first < size) waiting.shift()?.(next());
    onBacklog?.(size - first);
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
