// Usage: json_events.js lines|module|global FILE
const { files, json } = require("sennit");

const [way, path] = process.argv.slice(2);
if (way === "lines") {
  let count = 0;
  let total = 0;
  for (const event of files.jsonl(path)) {
    if (event.ok && event.user.city === "Oslo") {
      count++;
      total += event.id + event.tags.length;
    }
  }
  console.log(`${count} ${total}`);
} else {
  const text = files.read(path);
  const events = way === "module" ? json.decode(text) : JSON.parse(text);
  const written = way === "module" ? json.encode(events) : JSON.stringify(events);
  console.log(`${events.length} ${written === text}`);
}
