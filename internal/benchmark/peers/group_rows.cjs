// Does the work of group_rows.js in Node, for a CSV whose second column is the word and fourth the number.
const { createReadStream } = require("node:fs");
const { createInterface } = require("node:readline");

/** @type {Map<string, number>} */
const sums = new Map();
let isHeader = true;
createInterface({ input: createReadStream(process.argv[2]) })
  .on("line", line => {
    const [, word, , number] = line.split(",");
    if (!isHeader) sums.set(word, (sums.get(word) || 0) + Number(number));
    isHeader = false;
  })
  .on("close", () => {
    let total = 0;
    for (const sum of sums.values()) total += sum;
    console.log(`${sums.size} ${total.toFixed(0)}`);
  });
