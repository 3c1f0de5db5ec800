/**
 * Turns pushed values into an async iterator. Values that came before an end or a failure are still delivered.
 * @param {() => void} release is called once, when no more values are wanted
 * @param {(count: number) => void} [onBacklog] is told how many values wait, after each has come or gone
 */
exports.asyncQueue = (release, onBacklog) => {
  /** @type {unknown[]} */
  const values = [];
  /** @type {((result: Promise<IteratorResult<unknown>>) => void)[]} */
  const waiting = [];
  /** @type {unknown[]} */
  const failures = [];
  let ended = false;

  /** @returns {Promise<IteratorResult<unknown>>} */
  function next() {
    if (values.length > 0) {
      const value = values.shift();
      onBacklog?.(values.length);
      return Promise.resolve({ value, done: false });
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

  /** @param {unknown} value */
  function push(value) {
    values.push(value);
    if (waiting.length > 0) waiting.shift()?.(next());
    else onBacklog?.(values.length);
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
  return { push, fail, end, iterator };
};
