// Prints a table's row count and the first of its column means.
const { files, floats } = require("sennit");

const stats = floats.stats();
for (const row of files.rows(process.argv[2])) stats.add(row.values);
console.log(`${stats.count()} ${stats.mean()[0].toFixed(9)}`);
