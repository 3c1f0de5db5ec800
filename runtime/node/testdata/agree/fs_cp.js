const fs = require("fs"),
  { promisify } = require("util");
const mode = path => (fs.lstatSync(path).mode & 0o7777).toString(8),
  read = path => fs.readFileSync(path, "utf8");
async function show(name, work) {
  try {
    console.log(name, await work());
  } catch (e) {
    console.log(name, "throws", e.code);
  }
}
const home = process.cwd(),
  recursive = true;
async function check(form, cp, copyFile) {
  fs.mkdirSync(`${home}/${form}`);
  process.chdir(`${home}/${form}`);
  for (const folder of ["src", "dst", "s", "d", "a", "shared", "shared/in"]) fs.mkdirSync(folder);
  fs.writeFileSync("dst/conf", "precious");
  fs.symlinkSync("../dst/conf", "src/conf");
  await show("a link onto its own target", () => cp("src", "dst", { recursive }));
  await show("which stays", () => read("dst/conf"));

  fs.writeFileSync("s/a", "new");
  fs.writeFileSync("other", "keep");
  fs.symlinkSync("../other", "d/a");
  await show("a file onto a link", async () => [await cp("s", "d", { recursive }), read("other"), read("d/a")]);

  fs.writeFileSync("secret", "secret", { mode: 0o600 });
  fs.writeFileSync("open", "");
  fs.linkSync("open", "twin");
  await show("a secret", async () => [await copyFile("secret", "open"), mode("open"), read("twin")]);
  fs.chmodSync("s/a", 0o777);
  await show("a program", async () => [
    await copyFile("s/a", "other"),
    mode("other"),
    await copyFile("s/a", "made"),
    mode("made"),
  ]);
  await show("one file", async () => [await copyFile("open", "twin"), read("twin"), fs.statSync("twin").nlink]);

  fs.writeFileSync("a/f", "x");
  fs.symlinkSync("a", "b");
  let asked = 0;
  await show("into itself", () => cp("a", "b/backup", { recursive, filter: () => ++asked < 200 }));
  console.log(asked, fs.readdirSync("a"));

  fs.chmodSync("shared", 0o775);
  fs.chmodSync("shared/in", 0o500);
  await show("modes", async () => [await cp("shared", "copy", { recursive }), mode("copy"), mode("copy/in")]);
  const seen = [];
  const filter = async (from, to) => {
    await new Promise(resolve => setTimeout(resolve, 1));
    return seen.push([from, to, fs.existsSync("picked")]) && !from.endsWith("in");
  };
  await show("an async filter", async () => [
    await cp("./shared/", "picked", { recursive, filter }),
    seen.join(),
    mode("picked"),
  ]);
  await show("a filter that throws", () =>
    cp("s", "t", {
      filter() {
        throw Object.assign(new TypeError(), { code: "MINE" });
      },
    }),
  );
  fs.utimesSync("secret", 1000, 2000);
  await show("times", async () => [
    await cp("secret", "x/y/old", { preserveTimestamps: true }),
    fs.statSync("x/y/old").mtimeMs,
  ]);
}
(async () => {
  await check("sync", fs.cpSync, fs.copyFileSync);
  await check("callback", promisify(fs.cp), promisify(fs.copyFile));
  await check("promise", fs.promises.cp, fs.promises.copyFile);
})();
