import module, { builtinModules, createRequire, isBuiltin } from "node:module";

const require = createRequire(import.meta.url);
console.log(require("module") === module, require.resolve("./module.mjs") === import.meta.filename);
console.log(builtinModules.filter((name) => !name.startsWith("_")).join());
console.log(["fs", "node:fs", "fs/promises", "node:absent", "absent"].map((name) => isBuiltin(name)));
console.log(import.meta.resolve("fs"), import.meta.resolve("./module.mjs") === import.meta.url);
console.log((await import(import.meta.resolve("module"))).default === module);
console.log(await import("absent-package").catch((error) => error.code));
for (const attempt of [() => require("absent-package"), () => createRequire("relative.js"), () => createRequire()]) {
  try { attempt(); } catch (error) { console.log(error.code); }
}

const fs = require("fs"), path = require("path");
console.log(module._nodeModulePaths("/a/node_modules/b/c"), module._nodeModulePaths("/"));
fs.mkdirSync("app/node_modules/dep", { recursive: true });
for (const name of ["app/node_modules/dep/index.js", "app/near.js"]) fs.writeFileSync(name, "");
const app = fs.realpathSync("app"), parent = { id: "x", filename: path.join(app, "x.js"), paths: module._nodeModulePaths(app) };
for (const request of ["dep", "./near", path.join(app, "near"), "absent"]) {
  try { console.log(path.relative(app, module._resolveFilename(request, parent))); } catch (error) { console.log(error.code); }
}
console.log(module._resolveFilename("fs", parent));
