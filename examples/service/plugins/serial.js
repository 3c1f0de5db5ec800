// Numbers the messages of each topic. The count lasts until this file is edited.

/** @typedef {{topic: string, text: string}} Message */
/** @typedef {{labels?: Record<string, string>, refuse?: string}} Verdict */

/** @type {Map<string, number>} */
const counts = new Map();

/**
 * @param {Message} message
 * @returns {Verdict}
 */
exports.onMessage = ({ topic }) => {
  const count = (counts.get(topic) ?? 0) + 1;
  counts.set(topic, count);
  return { labels: { serial: `${topic}-${count}` } };
};
