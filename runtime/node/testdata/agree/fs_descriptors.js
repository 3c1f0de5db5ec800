const fs = require("fs"), { promisify } = require("util");
const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_TRUNC } = fs.constants;
const read = path => fs.readFileSync(path, "latin1");
const failure = error => [error.code, error.syscall, error.path].join(" ");

function show(label, call) {
  try {
    console.log(label, call());
  } catch (error) {
    console.log(label, failure(error));
  }
}

const flags = ["r", "r+", "rs+", "w", "w+", "wx", "wx+", "a", "a+", "ax", "as", "q", O_RDWR | O_CREAT, O_WRONLY, O_CREAT];
for (const flag of flags) {
  for (const path of ["old", "new"]) {
    fs.writeFileSync("old", "content");
    fs.rmSync("new", { force: true });
    show(`open ${path} ${flag}`, () => {
      const fd = fs.openSync(path, flag, 0o600);
      show("  write", () => fs.writeSync(fd, "AB"));
      show("  write at", () => fs.writeSync(fd, "C", 4));
      show("  read", () => fs.readSync(fd, Buffer.alloc(20), 0, 20, 1));
      show("  truncate", () => fs.ftruncateSync(fd, 8));
      fs.closeSync(fd);
      return JSON.stringify([read(path), fs.statSync(path).mode]);
    });
    fs.writeFileSync("old", "content");
    fs.rmSync("new", { force: true });
    show("  writeFile", () => fs.writeFileSync(path, "xy", { flag }) ?? read(path));
    show("  readFile", () => fs.readFileSync(path, { flag, encoding: "utf8" }));
  }
}

fs.mkdirSync("folder");
fs.symlinkSync("old", "link");
for (const path of ["folder", "old", "link", "old/", "none/x", "", "-"]) {
  for (const flag of [O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_WRONLY, O_WRONLY | O_TRUNC | O_DIRECTORY]) {
    show(`open "${path}" ${flag}`, () => fs.closeSync(fs.openSync(path, flag)));
  }
}
const folder = fs.openSync("folder");
show("read a folder", () => fs.readSync(folder, Buffer.alloc(1)));
show("sync a folder", () => fs.fsyncSync(folder));
fs.closeSync(folder);
for (const call of ["close", "fstat", "fsync", "fdatasync", "ftruncate"]) show("closed", () => fs[call + "Sync"](folder));
for (const fd of [-1, 1.5, "3", undefined, 2 ** 31]) show("bad descriptor", () => fs.closeSync(fd));

const fd = fs.openSync("data", "w+"), buffer = Buffer.alloc(6, ".");
console.log(fs.writeSync(fd, Buffer.from("0123456789"), 2, 6), fs.writeSync(fd, "6869", null, "hex"),
  fs.writeSync(fd, new Uint16Array([0x4241, 0x4443]), { offset: 1, length: 2 }), fs.writeSync(fd, ""),
  fs.writevSync(fd, [Buffer.from("é"), new DataView(new ArrayBuffer(1))]), fs.writevSync(fd, [], 0),
  fs.writevSync(fd, [Buffer.from("x"), Buffer.from("y")], 1), fs.readFileSync("data"));
for (const rest of [[], [1, 2, 3], [0, 6, 2n], [{ position: 0 }], [{ offset: 4, position: 8 }], [0, 0, 0], [0, 6, 99],
  [0, 7, 0], [7, 1, 0], [-1, 1, 0], [0, -1, 0], [0, 1, -2], [0, 1, 1.5], [0, 1, "1"], [0, 1, 2n ** 63n]]) {
  show("read", () => [fs.readSync(fd, buffer.fill("."), ...rest), buffer.toString("latin1")]);
}
show("read nothing", () => fs.readSync(fd, Buffer.alloc(0), 0, 1, 0));
show("read a string", () => fs.readSync(fd, "text", 0, 1, 0));
show("write a number", () => fs.writeSync(fd, 5));
show("write too much", () => fs.writeSync(fd, buffer, 2, 5));
const pieces = [Buffer.alloc(2), Buffer.alloc(0), Buffer.alloc(4), Buffer.alloc(3)];
console.log(fs.readvSync(fd, pieces, 8), pieces);

fs.fchmodSync(fd, "640");
fs.futimesSync(fd, 1.5, new Date(1700000000250));
const stats = fs.fstatSync(fd), exact = fs.fstatSync(fd, { bigint: true });
console.log(stats.mode, stats.atimeMs, stats.mtime, exact.mode, exact.mtimeMs, exact.mtimeNs, exact.mtime, exact.isFile());
console.log(Object.keys(stats).join(), Object.keys(exact).join(), stats instanceof fs.Stats);
console.log(exact.ino === fs.lstatSync("data", { bigint: true }).ino, stats.blksize, stats.blocks, fs.statSync("/dev/null").rdev,
  stats.birthtimeMs === fs.statSync("data").birthtimeMs, stats.birthtimeMs === stats.mtimeMs,
  fs.statSync("none", { bigint: true, throwIfNoEntry: false }));

const large = Buffer.alloc(700_000, "abcdefg"), copy = Buffer.alloc(800_000);
console.log(fs.writeSync(fd, large, 0, large.length, 5), fs.readSync(fd, copy, 0, copy.length, 5),
  copy.subarray(0, large.length).equals(large));

const partly = fs.openSync("old", "w+");
fs.writeFileSync(partly, "one ");
fs.appendFileSync(partly, "two", { flush: true });
const again = fs.openSync("old");
fs.readSync(again, Buffer.alloc(2));
console.log([fs.readFileSync(partly, "utf8"), fs.readFileSync(again, "utf8"), fs.readFileSync(again)]);
show("full", () => fs.writeSync(fs.openSync("/dev/full", "w"), "x"));
fs.writeSync(1, "standard output\n");

async function later() {
  const opened = await promisify(fs.open)("later", "w+");
  console.log(await promisify(fs.write)(opened, "hello"), await promisify(fs.read)(opened, Buffer.alloc(3), 0, 3, 1));
  console.log((await promisify(fs.writev)(opened, [Buffer.from("!")])).bytesWritten,
    await promisify(fs.readv)(opened, [Buffer.alloc(2)], 4));
  for (const rest of [[], [{ position: 1 }], [{ buffer, position: 2 }], [buffer], [buffer, { position: 0, length: 2 }]]) {
    await new Promise(done => fs.read(opened, ...rest, (error, count, into) => done(console.log(error, count, into.length))));
  }
  console.log((await promisify(fs.fstat)(opened, { bigint: true })).size, await promisify(fs.readFile)(opened, "utf8"));
  await promisify(fs.ftruncate)(opened);
  await promisify(fs.close)(opened);
  console.log(await promisify(fs.close)(opened).catch(failure), await promisify(fs.open)("none").catch(failure));
  fs.close(fd);

  const handle = await fs.promises.open("handle", "w+");
  handle.on("close", () => console.log("close event"));
  console.log(await handle.write("first\n"), await handle.writev([Buffer.from("second\n")]));
  await handle.appendFile("third\n");
  await fs.promises.writeFile(handle, ["four", Buffer.from("th\n")]);
  console.log(await handle.read(Buffer.alloc(4), 0, 4, 2), (await handle.read({ position: 20 })).bytesRead);
  await Promise.all([handle.chmod(0o600), handle.sync(), handle.datasync(), handle.utimes(1, 2)]);
  console.log((await handle.stat()).mtimeMs, await handle.truncate(9), await fs.promises.readFile(handle, "utf8"));
  const unfinished = handle.write("!", 0);
  await handle.close();
  console.log(handle.fd, (await unfinished).bytesWritten, await handle.close(), await handle.stat().catch(failure), read("handle"));

  fs.writeFileSync("folder/a", "");
  fs.mkdirSync("folder/b");
  fs.writeFileSync("folder/b/c", "");
  for (const recursive of [false, true]) {
    const dir = await fs.promises.opendir("folder", { recursive }), entries = dir[Symbol.asyncIterator](), seen = [];
    for (let step; !(step = await entries.next()).done;) seen.push(`${step.value.parentPath} ${step.value.name} ${step.value.isFile()}`);
    console.log(dir.path, dir instanceof fs.Dir, seen.sort(), await dir.close().catch(error => error.code));
  }
  const dir = fs.opendirSync("folder/b");
  console.log(dir.readSync().name, await promisify(dir.read).call(dir), dir.closeSync());
  show("closed folder", () => dir.readSync());
  console.log(await fs.promises.opendir("old").catch(error => error.code + error.syscall));
}
later();
