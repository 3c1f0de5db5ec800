// Each option of each call, with right and wrong values, in all three forms.
const fs = require("fs"),
  { promisify } = require("util");
const { O_WRONLY, O_CREAT, O_APPEND, O_TRUNC, O_EXCL, O_RDONLY } = fs.constants;
const home = process.cwd(),
  bytes = Buffer.from("0123456789\n");
const aborted = { aborted: true, reason: "why", addEventListener() {}, removeEventListener() {} },
  live = { ...aborted, aborted: false };
const each = (values, make) => values.map(make);
const notBooleans = ["false", 0, 1, null, undefined],
  notObjects = ["recursive", 1, true, null, []];
const badModes = ["rwx", "9", -1, 1.5, 2 ** 32, true, {}];
const cases = [
  ...["rm", "rmdir"].flatMap(call => [
    ...each(notBooleans, recursive => [call, "d", { recursive }]),
    ...each(notObjects, options => [call, "d", options]),
    ...each([-1, 1.5, "1", 2], n => [call, "d", { recursive: true, maxRetries: n }]),
    ...each([-1, "1", 2], n => [call, "d", { recursive: true, retryDelay: n }]),
    [call, "none", { recursive: true }],
  ]),
  ...each(notBooleans, force => ["rm", "none", { force }]),
  ["rm", "f/x", { force: true }],
  ["rm", "d"],
  ["rmdir", "f", { recursive: true }],
  ...["recursive", "force", "errorOnExist", "dereference", "preserveTimestamps", "verbatimSymlinks"].flatMap(name =>
    each([...notBooleans, true, false], value => ["cp", "d", "e", { recursive: true, [name]: value }]),
  ),
  ...each(notObjects, options => ["cp", "f", "g", options]),
  ...each([null, "x", 1], filter => ["cp", "f", "g", { filter }]),
  ...each([null, 1, 2, 8, -1, "1", 1.5], mode => ["cp", "f", "d/f", { mode }]),
  ["cp", "f", "g", { dereference: true, verbatimSymlinks: true }],
  ["cp", "f", ""],
  ["cp", "", "g"],
  ["cp", 1, "g"],
  ...each([null, 0, 1, 2, 3, 8, -1, "1", true], mode => ["copyFile", "f", "d/f", mode]),
  ...each([null, 0, 1, 7, 8, -1, "1", 1.5, true], mode => ["access", "f", mode]),
  ...each([...notBooleans, true], recursive => ["mkdir", "x/y", { recursive }]),
  ...each([...badModes, "700", 0o1750, null], mode => ["mkdir", "x", { mode }]),
  ["mkdir", "x", "750"],
  ["mkdir", "x", 0o700],
  ["mkdir", "x", null],
  ...each([...badModes, "640", 0o100600, null, undefined], mode => ["chmod", "f", mode]),
  ...each([...notBooleans, true], recursive => ["readdir", ".", { recursive }]),
  ["readdir", "d", "hex"],
  ["readdir", "d", "x"],
  ["readdir", "d", 1],
  ["readdir", "d", { encoding: "buffer" }],
  ["readdir", "d", { withFileTypes: 1 }],
  ["readdir", ".", { withFileTypes: true, recursive: true }],
  ...["readlink", "realpath"].flatMap(call =>
    each(["buffer", { encoding: "utf-8" }, "x", 1], options => [call, call === "readlink" ? "l" : "/", options]),
  ),
  ["realpath", "l/../f"],
  ["realpath", "d/l/../f"],
  ["mkdtemp", "t", "x"],
  ["mkdtemp", 1],
  ...each(
    [
      "hex",
      { encoding: null },
      { flag: "rs+" },
      { flag: O_RDONLY },
      { flag: "q" },
      { signal: aborted },
      { signal: live },
      { signal: 1 },
      1,
      true,
    ],
    options => ["readFile", "f", options],
  ),
  ...["writeFile", "appendFile"].flatMap(call => [
    ...each(
      [
        "w",
        "w+",
        "wx",
        "xw+",
        "a",
        "a+",
        "ax",
        "as",
        "sa+",
        "",
        null,
        "q",
        "ws",
        true,
        O_WRONLY | O_CREAT | O_APPEND,
        O_WRONLY | O_CREAT | O_TRUNC,
        O_WRONLY | O_CREAT | O_EXCL,
      ],
      flag => [call, "f", "6869", { flag }],
    ),
    ...each([...badModes, "600", 0o1640, null], mode => [call, "new", "x", { mode }]),
    [call, "f", "x", { mode: 0o600 }],
    ...each([...notBooleans, true], flush => [call, "f", "x", { flush }]),
    ...each([aborted, live, {}, null], signal => [call, "f", "x", { signal }]),
    ...each(["hex", "utf16le", { encoding: "base64" }, "x", 5], options => [call, "f", "6869", options]),
    ...each([5, null, {}, ["a", Buffer.from("b")], new DataView(new ArrayBuffer(2))], data => [call, "f", data]),
  ]),
  ...each([undefined, 2, 9, -1, 1.5, "2", null], length => ["truncate", "f", length]),
  ["truncate", "none"],
  ["truncate", "d"],
  ...each(["file", "dir", "junction", null, "hard"], type => ["symlink", "f", "new", type]),
  ...each(["12", 12.5, new Date(5000), "x", null, undefined, NaN, true], time => ["utimes", "f", 1, time]),
  ...["stat", "lstat"].flatMap(call => each([false, true], throwIfNoEntry => [call, "none", { throwIfNoEntry }])),
  ...["unlink", "stat", "readFile", "rm", "mkdir"].flatMap(call => each([undefined, {}, "a\0b"], path => [call, path])),
];
const writes = [
  [bytes, { offset: 8 }],
  [bytes, { offset: 9, length: 2 }],
  [bytes, 7],
  [bytes, 10, 1, null],
  [bytes, null],
  [bytes, {}],
  [bytes, 12],
  [bytes, -1],
  [bytes, "1"],
  [bytes, 1, 11],
  [bytes, { length: -1 }],
  [bytes, 1.5],
  ["68690a", null, "hex"],
  ["text\n"],
  [5],
  [new Uint16Array([0x0a41, 0x0a42]), 2],
];

function describe(path = ".") {
  return fs
    .readdirSync(path)
    .map(name => {
      const inner = path + "/" + name,
        stats = fs.lstatSync(inner);
      const content = stats.isDirectory()
        ? describe(inner)
        : stats.isFile()
          ? fs.readFileSync(inner, "hex")
          : fs.readlinkSync(inner);
      return `${name}:${stats.mode.toString(8)}:${stats.mtimeMs < 1e6 ? stats.mtimeMs : ""}(${content})`;
    })
    .join();
}
const shown = value =>
  Array.isArray(value)
    ? value
        .map(item => (item.name ? item.parentPath + ":" + item.name : shown(item)))
        .sort()
        .join()
    : JSON.stringify(value);

(async () => {
  process.noDeprecation = true;
  let count = 0;
  for (const [call, ...args] of cases) {
    const forms = { sync: fs[call + "Sync"], callback: promisify(fs[call]), promise: fs.promises[call] };
    for (const [form, run] of Object.entries(forms)) {
      // Node's own promises check less here than its other forms, and Sennit's do not.
      if (
        form === "promise" &&
        ((call === "readdir" && notBooleans.includes(args[1].recursive ?? "")) ||
          (call === "mkdir" && args[1]?.mode === null))
      )
        continue;
      const top = `${home}/${count++}`;
      fs.mkdirSync(top + "/d/sub", { recursive: true });
      process.chdir(top);
      fs.appendFileSync("f", "old");
      fs.appendFileSync("d/f", "inner");
      fs.symlinkSync("d/sub", "l");
      fs.symlinkSync("../f", "d/l");
      let outcome;
      try {
        outcome = shown(await run(...args));
      } catch (e) {
        outcome = "throws " + e.code;
      }
      console.log(`${form} ${call} ${JSON.stringify(args)} => ${outcome} ${describe()}`.replaceAll(top, "TOP"));
    }
  }
  for (const args of writes) {
    try {
      console.log(fs.writeSync(1, ...args));
    } catch (e) {
      console.log(e.code);
    }
    try {
      console.log(
        await new Promise(done =>
          fs.write(1, ...args, (error, written, data) => done([error, written, data === args[0]])),
        ),
      );
    } catch (e) {
      console.log(e.code);
    }
  }
  const late = { ...live },
    writing = fs.promises.writeFile("late", "x", { signal: late });
  late.aborted = true;
  await writing.catch(e => console.log(e.name, e.cause));
  await fs.promises.writeFile("pieces", { [Symbol.asyncIterator]: () => ["a", "b"].values() });
  console.log(fs.readFileSync("pieces", "utf8"), await promisify(fs.exists)("pieces"));
  for (const wrong of [
    () => fs.rm("d", { recursive: "no" }, () => {}),
    () => fs.cp("a", "b", { mode: 9 }, () => {}),
    () => fs.exists("d"),
  ]) {
    try {
      wrong();
    } catch (e) {
      console.log("at once", e.code);
    }
  }
})();
