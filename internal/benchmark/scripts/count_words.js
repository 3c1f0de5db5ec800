// Usage: count_words.js FILE. Prints how many different words it has, and how often the most frequent occurs.
const files = require("sennit/files"), text = require("sennit/text");

/** @type {Map<string, number>} */
const counts = new Map();
for (const line of files.lines(process.argv[2])) {
  for (const word of text.fields(line)) counts.set(word, (counts.get(word) ?? 0) + 1);
}
console.log(counts.size, [...counts.values()].reduce((a, b) => Math.max(a, b)));
