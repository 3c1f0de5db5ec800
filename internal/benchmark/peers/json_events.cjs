// Usage: node json_events.cjs lines|module|global FILE
const fs = require("node:fs");
const readline = require("node:readline");

const [way, path] = process.argv.slice(2);
if (way === "lines") {
  let count = 0;
  let total = 0;
  const lines = readline.createInterface({ input: fs.createReadStream(path) });
  lines.on("line", (line) => {
    const event = JSON.parse(line);
    if (event.ok && event.user.city === "Oslo") {
      count++;
      total += event.id + event.tags.length;
    }
  });
  lines.on("close", () => console.log(`${count} ${total}`));
} else {
  const text = fs.readFileSync(path, "utf8");
  const events = JSON.parse(text);
  console.log(`${events.length} ${JSON.stringify(events) === text}`);
}
