const EventEmitter = require("events");
const { absent } = require("internal/errors");

/**
 * Makes the class Agent of a module. Packages make their agents as they load, so one holds its options, and throws only
 * when it is asked for a connection. It is a function, since older packages inherit with Agent.call(this).
 * @param {"http" | "https"} scheme
 * @param {number} defaultPort
 */
exports.agentClass = (scheme, defaultPort) => {
  /**
   * @this {object}
   * @param {{keepAlive?: boolean, maxSockets?: number}} [options]
   */
  function Agent(options) {
    Object.assign(this, {
      defaultPort, protocol: `${scheme}:`, options: { ...options }, keepAlive: options?.keepAlive ?? false,
      maxSockets: options?.maxSockets ?? Infinity, requests: {}, sockets: {}, freeSockets: {},
    });
  }
  Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
  absent(Agent.prototype, `${scheme}.Agent`, ["addRequest", "createConnection", "createSocket", "getName"]);
  Object.assign(Agent.prototype, { destroy() {} }); // it has no connections to close
  return Object.assign(Agent, { defaultMaxSockets: Infinity });
};
