const fs = require("fs"), path = require("path"), { pathToFileURL } = require("url");
const here = text => String(text).replaceAll(process.cwd(), ".");
function show(work, withMessage = true) {
  try {
    const result = work();
    console.log(here(work), "=>", typeof result === "string" ? here(result) : result);
  } catch (e) {
    console.log(here(work), "throws", e.code, ...(withMessage ? [e.errno, e.syscall, here(e.message)] : []));
  }
}
const tree = () => fs.readdirSync(".", { recursive: true }).sort().join();
for (const work of [
  () => fs.mkdirSync("a"), () => fs.mkdirSync("a"), () => fs.mkdirSync("x/y"), () => fs.mkdirSync(path.resolve("a/b/c"), { recursive: true }),
  () => fs.mkdirSync("a/b", { recursive: true }), () => fs.writeFileSync("a/f", "é😀"), () => fs.mkdirSync("a/f", { recursive: true }),
  () => fs.readFileSync("a/f"), () => fs.readFileSync("a/f", "utf8"), () => fs.readFileSync(pathToFileURL("a/f"), { encoding: "hex" }),
  () => fs.readFileSync(Buffer.from("a/f"), "latin1"), () => fs.readFileSync("none"), () => fs.readFileSync("a"), () => fs.readFileSync("a/f/g"),
  () => fs.readFileSync(""), () => fs.readFileSync(null), () => fs.readFileSync("a/f", "ebcdic"), () => fs.writeFileSync("a/g", 5),
  () => fs.writeFileSync("a", ""), () => fs.writeFileSync("x/f", ""), () => fs.writeFileSync("a/f", "", { flag: "wx" }),
  () => fs.writeFileSync("-", "dash"), () => fs.writeFileSync("z.gz", "6869", "hex"), () => fs.appendFileSync("z.gz", new Uint16Array([33])),
  () => fs.writeFileSync("z.gz", "\ud800", { flag: "a" }), () => fs.readFileSync("z.gz"), () => fs.readFileSync("-", "utf8"),
  () => fs.writeFileSync("secret", "", { mode: 0o600 }), () => fs.statSync("secret").mode.toString(8), () => fs.chmodSync("secret", "751"),
  () => fs.statSync("secret").mode.toString(8), () => fs.statSync("a/f").size, () => fs.statSync("none"), () => fs.statSync("a/f/g"),
  () => fs.statSync("none", { throwIfNoEntry: false }), () => [fs.existsSync("a"), fs.existsSync("none"), fs.existsSync(5), fs.existsSync("")],
  () => fs.accessSync("a/f", fs.constants.R_OK), () => fs.accessSync("a/f", fs.constants.X_OK), () => fs.accessSync("none"),
  () => fs.utimesSync("a/f", 1000, new Date(1700000000123)), () => [fs.statSync("a/f").mtime, fs.statSync("a/f").atimeMs],
  () => fs.symlinkSync("a/f", "link"), () => fs.symlinkSync("a/f", "link"), () => fs.readlinkSync("link"), () => fs.readlinkSync("a"),
  () => fs.realpathSync("link"), () => [fs.lstatSync("link").isSymbolicLink(), fs.statSync("link").isFile(), fs.statSync("a").isDirectory()],
  () => fs.linkSync("z.gz", "hard"), () => fs.statSync("hard").nlink, () => fs.readdirSync("a"), () => fs.readdirSync("a/f"), () => fs.readdirSync("x"),
  () => fs.readdirSync("a", { withFileTypes: true, recursive: true }).map(e => [e.parentPath, e.name, e.isDirectory()].join()).sort(),
  () => fs.copyFileSync("link", "copy"), () => fs.lstatSync("copy").isFile(), () => fs.copyFileSync("-", "copy", fs.constants.COPYFILE_EXCL),
  () => fs.copyFileSync("-", "link"), () => fs.readFileSync("a/f", "utf8"), () => fs.copyFileSync("none", "copy"), () => fs.copyFileSync("-", "a"),
  () => fs.renameSync("copy", "secret"), () => fs.renameSync("none", "q"), () => fs.renameSync("secret", "a"), () => fs.renameSync("a", "secret"),
  () => fs.renameSync("a", "a"), () => fs.mkdirSync("e"), () => fs.renameSync("e", "a"), () => fs.renameSync("a/b", "e"), tree,
  () => fs.unlinkSync("a"), () => fs.unlinkSync("link"), () => fs.unlinkSync("link"), () => fs.rmdirSync("e"), () => fs.rmdirSync("secret"),
  () => fs.rmSync("none"), () => fs.rmSync("none", { force: true }), () => fs.mkdtempSync("e/t-").length, () => fs.rmSync("e", { recursive: true }),
  () => fs.cpSync("a", "deep/a2", { recursive: true }), () => fs.cpSync("-", "deep/a2/f", { force: false }), () => fs.readFileSync("deep/a2/f", "utf8"),
  () => fs.cpSync("deep", "a", { recursive: true, filter: from => !from.endsWith("f") }), tree, () => fs.writeSync(1, "out\n"),
]) show(work);
for (const work of [
  () => fs.rmSync("a"), () => fs.cpSync("a", "q"), () => fs.cpSync("a", "a/in", { recursive: true }), () => fs.cpSync("-", "a"),
  () => fs.cpSync("-", "hard", { force: false, errorOnExist: true }), () => fs.realpathSync("none"), () => fs.readFile("-"),
  () => process.chdir("none"), () => process.chdir("a"), () => [path.basename(process.cwd()), fs.readdirSync(".")], () => process.chdir(".."),
]) show(work, false);

fs.readFile("-", "utf8", async (...outcome) => {
  console.log(outcome);
  await new Promise(done => fs.stat("none", error => done(console.log(error.code))));
  await fs.promises.writeFile("late", "x");
  console.log(await require("fs/promises").readFile("late"), await require("util").promisify(fs.readdir)("deep"));
  await fs.promises.unlink("none").catch(error => console.log(error.message));
});
console.log("before the callback");
