// Usage: copy_table.js FROM TO. Prints the size of the copy.
const files = require("sennit/files");

const [from, to] = process.argv.slice(2), out = files.createTable(to, ["city", "note", "count", "price"]);
for (const record of files.records(from)) out.write(record);
out.close();
console.log(files.stat(to)?.size);
