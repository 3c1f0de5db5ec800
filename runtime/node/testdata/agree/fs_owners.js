const fs = require("fs"), path = require("path");

const folder = fs.mkdtempSync(path.join(require("os").tmpdir(), "owners"));
process.chdir(folder);
fs.writeFileSync("file", "");
fs.symlinkSync("file", "link");

// Only root may give a file away. For any other user these compare the errors.
async function main() {
  const handle = await fs.promises.open("file");
  for (const call of [
    () => fs.chownSync("link", 11, 12), () => fs.lchownSync("link", 13, -1), () => fs.fchownSync(handle.fd, -1, 14),
    () => fs.promises.chown("file", 2 ** 32 - 1, 15), () => fs.promises.lchown("link", 16, 17),
    () => handle.chown(18, 19),
    () => require("util").promisify(fs.chown)("file", process.getuid(), process.getgid()),
    () => fs.chownSync("missing", 1, 1), () => fs.chownSync("file", "1", 1), () => fs.chownSync("file", 1, -2),
    () => fs.fchownSync(999, 1, 1),
  ]) {
    try { await call(); } catch (error) { console.log(error.code, error.syscall, error.path); }
    console.log(["file", "link"].map(name => fs.lstatSync(name)).map(({ uid, gid }) => `${uid}:${gid}`));
  }
  await handle.close();
  process.chdir("..");
  fs.rmSync(folder, { recursive: true });
}
if (process.getuid) main();
