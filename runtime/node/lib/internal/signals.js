// The signals of this system.

const system = require("native/system");
const { codedError } = require("internal/errors");

/** @type {Record<string, string>} */
const aliases = system.platform === "linux" ? { SIGABRT: "SIGIOT", SIGIO: "SIGPOLL" } : { SIGABRT: "SIGIOT" };

/** @type {Record<string, number>} */
const numbers = Object.create(null);
for (let number = 1; number < 32; number++) {
  const name = system.signalName(number);
  if (name) numbers[name] = number;
  if (name in aliases) numbers[aliases[name]] = number;
}

/** @param {unknown} signal a name or a number */
function numberOf(signal) {
  const number = numbers[Number.isInteger(signal) ? system.signalName(Number(signal)) : String(signal).toUpperCase()];
  if (!number) throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  return number;
}

/** @param {number} number 0 for none */
const nameOf = number => (number ? system.signalName(number) || `SIG${number}` : null);

module.exports = { numbers: Object.freeze(numbers), numberOf, nameOf };
