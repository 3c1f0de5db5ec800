// Usage: streams.cjs gzip|events|loop FILE. Node and Sennit both run this file.
const fs = require("node:fs");
const [job, path] = process.argv.slice(2);

const lines = () => require("node:readline").createInterface({ input: fs.createReadStream(path), crlfDelay: Infinity });

const jobs = {
  // The compressed bytes differ, so the answer is the checksum and length that end them.
  async gzip() {
    const { pipeline } = require("node:stream/promises");
    await pipeline(fs.createReadStream(path), require("node:zlib").createGzip(), fs.createWriteStream(`${path}.gz`));
    const file = fs.openSync(`${path}.gz`), trailer = Buffer.alloc(8);
    fs.readSync(file, trailer, 0, 8, fs.fstatSync(file).size - 8);
    console.log(trailer.toString("hex"));
  },
  events() {
    let count = 0;
    lines().on("line", line => line.includes("ERROR") && count++).on("close", () => console.log(count));
  },
  async loop() {
    let count = 0;
    for await (const line of lines()) if (line.includes("ERROR")) count++;
    console.log(count);
  },
};
jobs[job]();
