// Usage: recode.js FROM TO FILE. Prints a file in another encoding, converting it whole and in memory.
const { files, utf } = require("sennit");

const [from, to, path] = process.argv.slice(2);
process.stdout.write(utf.convert(files.readBytes(path), from, to));
