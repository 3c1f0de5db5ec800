const { fileURLToPath, pathToFileURL } = require("node:url");
for (const path of ["/", "/a/../b/", "//a/b", "/a b/%é#?\\\n\t[~]^|{}\"`'<>/", "/end "]) {
  console.log(pathToFileURL(path).href, JSON.stringify(fileURLToPath(pathToFileURL(path))));
}
console.log(fileURLToPath(pathToFileURL("a/./b")) === `${process.cwd()}/a/b`);
