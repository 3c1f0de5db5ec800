// Globex refuses empty messages, and trims the others.
const store = require("sennit/store");

/**
 * Counts in the store, which outlives an edit of this file and a VM that is lost when a client hangs up.
 * @param {number} minute
 * @returns {boolean}
 */
function overLimit(minute) {
  if (minute > (store.get("minute") ?? 0)) {
    store.delete("sent");
    store.set("minute", minute);
  }
  return store.add("sent", 1) > settings.perMinute;
}

/** @type {Host.Hooks["admit"]} */
exports.admit = async (message) => {
  if (overLimit(message.minute)) return { overLimit: true };
  const people = await Promise.all(message.to.map((name) => lookup(name)));
  return { addresses: people.map((person) => person.email).filter((email) => email !== "") };
};

/** @type {Host.Hooks["review"]} */
exports.review = (message) => {
  const text = message.text.trim();
  if (text === "") {
    console.warn("refused a message from", message.tenant);
    return false;
  }
  return { ...message, text, labels: [...message.labels, settings.label] };
};
