const { win32, posix } = require("path");
const paths = [
  "", ".", "/", "\\", "a", "a/b\\c.tar.gz", "..\\x/./y\\\\", "\\a\\..\\..", "C:", "c:a.b", "C:\\", "c:/A/b/../", "C:\\a\\B",
  "D:\\a", "//host/share", "\\\\host\\share\\a\\..\\..\\b", "\\\\HOST\\share\\b\\c", "\\\\host", "///a", "a/../C:/b",
  "\\\\?\\C:\\a\\..", "//./pipe/x",
];
const here = process.cwd().replaceAll("/", "\\");
for (const a of paths) {
  const names = ["normalize", "dirname", "basename", "extname", "isAbsolute", "resolve", "toNamespacedPath"];
  const results = names.map(name => String(win32[name](a)).replace(here, "HERE"));
  console.log(JSON.stringify([a, results, win32.format(win32.parse(a))]));
  for (const b of paths) console.log(JSON.stringify([win32.join(a, b), win32.resolve("C:\\w", a, b)]));
}
const resolved = paths.filter(path => /^([a-z]:.|[\\/]{2}host.s)/i.test(path) && win32.isAbsolute(path));
for (const a of resolved) console.log(JSON.stringify(resolved.map(b => win32.relative(a, b))));
console.log(win32.relative("a/b", "A/c"), win32.basename("C:\\a.js", ".js"), win32.format({ dir: "d", name: "a" }));
console.log(win32.win32 === win32, win32.posix === posix, require("path/win32") === win32);
