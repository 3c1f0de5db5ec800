process.removeAllListeners("warning");
process.on("warning", ({ name, message, code, detail, stack }) =>
  console.log(name, message, code, detail, /\binner\b/.test(stack)));
function inner(...args) { process.emitWarning(...args); }
inner("a");
inner("b", "Kind");
inner("c", "Kind", "CODE");
inner("d", { type: "Kind", code: "CODE", detail: "more", ctor: inner });
inner("e", inner);
inner("f", "Kind", inner);
inner("g", "Kind", "CODE", inner);
inner(new RangeError("h"), "Kind");
for (const args of [[5], ["a", 5], ["a", "Kind", 5]]) {
  try { inner(...args); } catch (error) { console.log(error.code); }
}
require("util").deprecate(() => {}, "old", "DEP1")();
process.noDeprecation = true;
inner("hushed", "DeprecationWarning");
console.log("first", process.eventNames().includes("warning"), process.getMaxListeners());

let rounds = 0;
process.on("beforeExit", code => {
  console.log("beforeExit", code);
  if (++rounds < 3) setTimeout(() => console.log("more work"), 1);
});
process.on("exit", () => console.log("exit"));
