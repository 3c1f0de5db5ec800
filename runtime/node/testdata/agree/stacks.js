const names = error => error.stack.split("\n").map(line => line.replace(/ \(.*/, ""));
function inner(above) {
  const target = { name: "Custom", message: "text" };
  Error.captureStackTrace(target, above);
  return target;
}
function middle(above) { return [inner(above)][0]; }
function outer(above) { return [middle(above)][0]; }
console.log(Error.stackTraceLimit, Object.keys(outer()));
Error.stackTraceLimit = 2;
console.log(names(outer()), names(outer(inner)));
Error.stackTraceLimit = 0;
console.log(outer().stack);
Error.stackTraceLimit = 1;
Error.prepareStackTrace = (_, sites) => sites.map(site => [site.getFunctionName(), site.getLineNumber(), site.isNative()]);
console.log(outer().stack);
try { Error.captureStackTrace(1); } catch (e) { console.log(e.name); }

Error.stackTraceLimit = 2;
Error.prepareStackTrace = (_, sites) => [typeof new Error().stack, ...sites.map(site => site.getFunctionName())];
class Own extends Error {}
class Deeper extends Own { constructor() { super("deep"); } }
function makeErrors() { return [new Error().stack, Error().stack, new Own().stack, new Deeper().stack]; }
function callMaker() { return [makeErrors()][0]; }
console.log(callMaker());
Error.prepareStackTrace = (_, sites) => sites;
const [site] = new Error().stack;
console.log(site.getFileName() === __filename, Object.hasOwn(Object.getPrototypeOf(site), "isToplevel"));

// A module finds its caller's file, and reloads itself as import-fresh does.
require("fs").writeFileSync("caller.js", "module.exports = () => new Error().stack.map(site => site.getFileName())");
const caller = require("fs").realpathSync("caller.js");
console.log(require(caller)().map(file => [caller, __filename].indexOf(file)));
console.log(require.cache[caller].parent.children.map(child => child.id === caller), require.cache[caller].children);
Error.prepareStackTrace = undefined;
console.log(typeof new Error().stack);
