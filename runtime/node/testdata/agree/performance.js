const before = performance.now();
console.log(require("perf_hooks").performance === performance, before > 0, performance.now() >= before);
console.log(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 5000);
performance.mark("b", { startTime: 5 });
performance.mark("a", { startTime: 2 });
console.log(performance.measure("m", "a", "b").duration, performance.measure("n", { end: "b", duration: 1 }).startTime);
performance.clearMarks("a");
console.log(performance.getEntries().map(entry => entry.name + " " + entry.entryType));
try { performance.measure("x", "a"); } catch (e) { console.log(e.name, e.message); }
