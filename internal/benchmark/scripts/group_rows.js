// Sums a table's second numeric column by its first text column, and prints the count of groups and their total.
const { files } = require("sennit");

/** @type {Map<string, number>} */
const sums = new Map();
for (const row of files.rows(process.argv[2])) {
  const word = row.labels[0];
  sums.set(word, (sums.get(word) || 0) + row.values[1]);
}

let total = 0;
for (const sum of sums.values()) total += sum;
console.log(`${sums.size} ${total.toFixed(0)}`);
