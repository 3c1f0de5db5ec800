/** @param {Record<string, unknown>} process */
module.exports = process => {
  process.title = "sennit";
};
