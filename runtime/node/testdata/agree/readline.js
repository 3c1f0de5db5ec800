const readline = require("readline"), { PassThrough, Readable } = require("stream"), { once } = require("events");
const bytes = (...chunks) => Readable.from(chunks.map(chunk => Buffer.from(chunk)));
const screen = () => Object.assign(new PassThrough({ encoding: "utf8" }), { columns: 20 });
const turn = () => new Promise(setImmediate);
async function events(input, options) {
  const seen = [], lines = readline.createInterface({ input, crlfDelay: Infinity, ...options });
  for (const name of ["line", "pause", "resume", "close"]) lines.on(name, line => seen.push(line ?? `<${name}>`));
  await once(lines, "close");
  return seen;
}
const cases = {
  endings: () => events(bytes("a\nb\r\nc\rd\r", "\n\n\r", "\r", "\ne", "f\u2028g")),
  splitCharacter: () => events(bytes([0xe4], [0xb8, 0x96, 10, 0xff, 10])),
  strings: () => events(Readable.from(["\ud83d", "\ude00\nx"])),
  empty: () => events(bytes()),
  async iterated() {
    let sum = 0;
    const chunks = Array.from({ length: 9 }, () => "1\n2\r\n".repeat(700));
    for await (const line of readline.createInterface({ input: bytes(...chunks, "5") })) if ((sum += +line) % 999 === 0) await turn();
    return sum;
  },
  async failedInput() {
    const input = new PassThrough();
    input.write("a\nb");
    setImmediate(() => input.destroy(new Error("gone")));
    for await (const line of readline.createInterface({ input })) console.log(line);
  },
  async questions() {
    const input = new PassThrough(), output = screen(), seen = [];
    const asker = readline.createInterface(input, output).on("line", line => seen.push("line " + line));
    asker.question("one? ", a => asker.question("two? ", b => seen.push(a, b)));
    input.end("1\n2\n3\n");
    await once(asker, "close");
    console.log(seen, output.read(), asker.getPrompt());
    asker.question("late?", () => {});
  },
  async promised() {
    const input = new PassThrough(), asker = require("readline/promises").createInterface({ input });
    const controller = new AbortController(), answer = asker.question("?");
    input.write("yes\n");
    console.log(await answer);
    setImmediate(() => controller.abort());
    await asker.question("?", { signal: controller.signal });
  },
  signal: () => events(new PassThrough(), { signal: AbortSignal.abort() }),
  editing: () => events(bytes(..."helo\x1b[Dl\r\none two\x17three\r\x1b[A\x1b[A\x01>\x05<\nab😀\x7f\x02\x0b\rx\x15ap\t\x03"),
    { output: screen(), terminal: true }),
  async completion() {
    const input = new PassThrough();
    const editor = readline.createInterface({ input, output: screen(), terminal: true, completer: text => [["apple", "apply"], text] });
    input.write("a");
    await turn();
    input.write("\t");
    await turn();
    return [editor.line, editor.cursor, editor.getCursorPos()];
  },
  async keys() {
    const input = new PassThrough();
    readline.emitKeypressEvents(input);
    input.on("keypress", (text, key) => console.log(JSON.stringify([text, key])));
    for (const part of ["aZ1 é\x03\r\n\t\x7f", "\x1b[", "A\x1bOP\x1b[3~\x1b[1;5C\x1b[Z\x1bb"]) input.write(part);
    await turn();
  },
  cursor() {
    const output = screen();
    readline.cursorTo(output, 1), readline.cursorTo(output, 1, 2), readline.moveCursor(output, -1, 2);
    readline.clearLine(output, -1), readline.clearLine(output, 0), readline.clearScreenDown(output);
    return [output.read(), readline.moveCursor(null, 1, 1)];
  },
};
(async () => {
  for (const [name, run] of Object.entries(cases)) {
    try { console.log(name, await run()); } catch (e) { console.log(name, e.name, e.code, e.message); }
  }
})();
