const path = require("path"), os = require("os");
for (const p of ["", ".", "/", "a", "a/b.tar.gz", "/a/.rc", "a/b/", "/a", "../x/./y//", "a.", "//a//b.c", "./a/..", "/a/a"]) {
  console.log(JSON.stringify([p, path.parse(p), path.format(path.parse(p)), path.normalize(p), path.isAbsolute(p), path.basename(p, ".gz"),
    path.basename(p + "a", "a"), path.join("x", p), path.resolve("/w", p), path.relative("q", p) === path.relative(path.resolve("q"), path.resolve(p))]));
}
console.log(path.format({ name: "a", ext: "js", dir: "d" }), path.posix === path, path.win32.sep, path.win32.isAbsolute("C:\\a"), require("path/posix") === path);
for (const wrong of [() => path.join("a", 1), () => path.resolve("a", undefined), () => path.dirname()]) {
  try { wrong(); } catch (e) { console.log(e.code, e.message); }
}
console.log(os.EOL, os.platform(), os.type(), os.arch(), os.tmpdir(), os.homedir(), os.hostname(), os.endianness(), os.constants.signals.SIGTERM);
console.log(process.platform, process.arch, process.versions.node.split(".")[0], typeof process.hrtime.bigint(), process.hrtime(process.hrtime())[0],
  Object.prototype.toString.call(process), process.stdout.isTTY, process.getuid());
for (const given of ["", "a", "/", "//", "//a", "//a/", "//a/b", "\\\\a\\b\\c.d", "//?/C:/a", "///a/b", "C:", "c:a.b", "C:\\a/b\\.c\\", "1:/a", "../a.b/.."]) {
  console.log(JSON.stringify(path.win32.parse(given)));
}
