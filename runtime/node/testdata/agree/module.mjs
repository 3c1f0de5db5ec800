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
