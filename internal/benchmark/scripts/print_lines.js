// Usage: print_lines.js print|write COUNT
const count = Number(process.argv[3]);
if (process.argv[2] === "print") {
  for (let i = 1; i <= count; i++) console.log(`line ${i}`);
} else {
  for (let i = 1; i <= count; i++) process.stdout.write(`line ${i}\n`);
}
