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
