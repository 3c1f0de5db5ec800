// Members that load their modules only when a script uses them.

/**
 * Makes a member when it is first read, so that a script which wants only argv pays for nothing else.
 * @param {object} owner
 * @param {string} name
 * @param {() => unknown} make
 */
function lazily(owner, name, make, enumerable = false) {
  const set = (/** @type {unknown} */ value) =>
    void Object.defineProperty(owner, name, { value, writable: true, configurable: true, enumerable: true });
  const get = () => {
    const value = make();
    set(value);
    return value;
  };
  Object.defineProperty(owner, name, { get, set, configurable: true, enumerable });
}

const listening = ["on", "once", "addListener", "prependListener", "prependOnceListener"];
const emitterMethods = [
  ...listening, "off", "removeListener", "removeAllListeners", "emit", "listeners", "rawListeners", "listenerCount",
  "eventNames", "setMaxListeners", "getMaxListeners",
];

/**
 * Gives an object the methods of an EventEmitter, which is loaded when one is first called.
 * @param {Record<string, unknown>} owner
 * @param {(method: string, args: unknown[]) => void} beforeCall
 */
function makeEmitter(owner, beforeCall) {
  for (const name of emitterMethods) {
    owner[name] = (/** @type {unknown[]} */ ...args) => {
      beforeCall(name, args);
      return Reflect.apply(Reflect.get(require("events").prototype, name), owner, args);
    };
  }
}

module.exports = { lazily, listening, makeEmitter };
